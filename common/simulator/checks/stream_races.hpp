/// @file
/// Work in two streams, or a stream and the host, that use the same bytes without a wait between.
#pragma once

#include <map>

#include "simulator/checks/claims.hpp"
#include "simulator/checks/finding_log.hpp"

namespace warpwise::checks {

/// From the first to the last address of a buffer that one line has used.
struct UsedRange {
  ByteRange addresses;
  bool writes = false;
};

/// Remembers what each piece of work touched until the host has waited for it.
/// The device holds this check itself, because it also asks it which pages to protect.
class StreamRaceCheck : public events::Listener {
 public:
  explicit StreamRaceCheck(FindingLog& log) : log_(log) {}

  Claims& claims() { return claims_; }
  /// What the latest work used. A kernel is watched only once a second stream exists.
  const std::vector<UsedRange>& latest_uses() const { return latest_uses_; }

  /// The host touches a byte. If that is a race, reports it and stops watching the buffer.
  bool check_host_access(const events::Buffer& buffer, std::uint64_t offset, bool writes,
                         const std::function<const events::Place*()>& place);

  bool wants_accesses() const override { return true; }
  bool wants_loads_of(const events::Buffer& buffer) const override { return is_exposed(buffer); }
  void on_work_start(const events::Work& work) override;
  void on_access(const events::Access& access) override;
  void on_image_access(const events::ImageAccess& access) override;
  void on_transfer(const events::Transfer& transfer) override;
  void on_work_end() override;
  void on_host_wait(const events::StreamClock& finished) override;
  void on_free(const events::Buffer& buffer) override;

 private:
  using Claim = Claims::Claim;
  /// What one line of the current work has touched.
  struct Footprint {
    std::vector<ByteRange> ranges;
    std::size_t compact_at = 1024;
  };

  /// Whether anything else could use `buffer` while the current work does.
  bool is_exposed(const events::Buffer& buffer) const {
    return work_.has_company || buffer.is_host_visible() || buffer.is_stream_ordered;
  }
  void touch(const events::Buffer& buffer, Use use, const events::Place* place,
             events::LaneMask lanes, const events::Offsets& offsets, std::uint64_t bytes);
  /// A claim that conflicts with `use` of `ranges`, and for which `is_unfinished` holds.
  const Claim* conflict(const events::Buffer& buffer, std::span<const ByteRange> ranges, Use use,
                        const std::function<bool(const Claim&)>& is_unfinished) const;
  void report(const Claim& other, Use use, const events::Place* place);
  void report_staged(const Claim& upload, Use use, const events::Place* place);

  FindingLog& log_;
  events::Work work_;
  std::map<std::tuple<const events::Buffer*, Use, const events::Place*>, Footprint> current_;
  Claims claims_;
  std::vector<UsedRange> latest_uses_;
  bool has_staged_ = false;
};

}  // namespace warpwise::checks
