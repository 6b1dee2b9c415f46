// Bytes that a kernel writes although it reads them as read-only, for __restrict__ or with __ldg.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "simulator/checks/argument_ranges.hpp"
#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

// The latest instruction that used a word, and the bytes of the word that any has used.
struct WordUse {
  std::uint32_t site : 28 = 0;
  std::uint32_t bytes : 4 = 0;
};

class WordUses {
 public:
  struct Word {
    // The first read may be one that the compiler has moved out of a loop.
    WordUse first_read, latest_read, write;
  };

  Word& at(std::uint64_t word) {
    if (!recent_ || word / kPageWords != recent_number_) {
      recent_number_ = word / kPageWords;
      recent_ = &pages_[recent_number_];
    }
    return (*recent_)[word % kPageWords];
  }

 private:
  static constexpr std::uint64_t kPageWords = 256;

  std::unordered_map<std::uint64_t, std::array<Word, kPageWords>> pages_;
  std::array<Word, kPageWords>* recent_ = nullptr;
  std::uint64_t recent_number_ = 0;
};

class RestrictCheck : public events::Listener {
 public:
  explicit RestrictCheck(FindingLog& log) : log_(log) {}

  bool wants_accesses() const override { return true; }
  bool wants_accesses_now() const override { return !watched_.empty(); }
  bool wants_loads_of(const events::Buffer& buffer) const override {
    return watched_.contains(&buffer);
  }

  void on_kernel_start(const events::KernelStart& kernel) override {
    origins_ = kernel.origins;
    watched_.clear();
    for (const events::Buffer* buffer : kernel.read_only_yet_written) watched_[buffer];
  }

  void on_kernel_end(std::uint64_t /*warp_instructions*/) override { watched_.clear(); }

  void on_access(const events::Access& access) override {
    const auto watched = watched_.find(access.buffer);
    if (watched == watched_.end()) return;
    const events::AddressOrigin origin = origins_->of(access.site);
    if (access.operation == events::Operation::load && !origin.is_read_only) return;
    Watched& buffer = watched->second;
    if (buffer.ranges.have_met()) return enter_lanes(access, buffer.words);
    buffer.ranges.add(access, origin.argument == 0 ? kUnknownPointer : origin.pointer_offset);
    if (buffer.ranges.have_met())
      buffer.ranges.replay([&](const events::Access& kept) { enter_lanes(kept, buffer.words); });
  }

 private:
  static constexpr std::uint64_t kUnknownPointer = ~std::uint64_t{0};

  struct Watched {
    ArgumentRanges ranges;
    WordUses words;
  };

  void enter_lanes(const events::Access& access, WordUses& uses) {
    const bool writes = access.operation != events::Operation::load;
    const events::AddressOrigin origin = origins_->of(access.site);
    if (places_.size() <= access.site) places_.resize(access.site + 1);
    places_[access.site] = access.at.place;
    const std::uint64_t words = std::max(access.lane_bytes / 4, 1);
    std::uint32_t reported = ~0U;
    // A store of the value that is there cannot make any copy of it wrong.
    for (const int lane : events::Lanes{writes ? access.changed : access.lanes}) {
      const std::uint64_t offset = access.offsets[lane];
      const std::uint32_t bytes = ((1U << std::min(access.lane_bytes, 4)) - 1) << offset % 4;
      for (std::uint64_t i = 0; i < words; ++i) {
        WordUses::Word& word = uses.at(offset / 4 + i);
        const auto compare_with = [&](WordUse other) {
          if ((other.bytes & bytes) != 0 && other.site != reported)
            report(access, lane, reported = other.site);
        };
        const auto enter = [&](WordUse& use) { use = {access.site, use.bytes | bytes}; };
        if (writes) {
          compare_with(word.first_read);
          compare_with(word.latest_read);
          enter(word.write);
        } else {
          compare_with(word.write);
          if (origin.is_restricted)
            enter(word.first_read.bytes == 0 ? word.first_read : word.latest_read);
        }
      }
    }
  }

  void report(const events::Access& access, int lane, std::uint32_t earlier) {
    const bool writes = access.operation != events::Operation::load;
    const std::uint32_t load = writes ? earlier : access.site,
                        store = writes ? access.site : earlier;
    if (!log_.is_first(writes ? "write after read-only" : "read-only after write",
                       reinterpret_cast<const void*>(std::uintptr_t{load}),
                       reinterpret_cast<const void*>(std::uintptr_t{store}))) {
      return;
    }
    // One statement uses a value only before it stores its result. If the value lives longer, the
    // compiler has kept it in place of a later read.
    const bool is_stale =
        !writes || (places_[load] == places_[store] && origins_->is_used_after(load, store));
    if (!log_.is_first(is_stale ? "stale read" : "broken promise", access.at.place)) return;
    const events::AddressOrigin reader = origins_->of(load);
    const std::string element = wording::element_name(
        *access.buffer, static_cast<std::int64_t>(access.offsets[lane]), access.element_bytes);
    const std::string other_line = wording::line_name(places_[earlier], access.at.place);
    const std::string what =
        !writes    ? fmt::format("reads {} as read-only data, after the kernel wrote it at {}",
                                 element, other_line)
        : is_stale ? fmt::format(
                         "writes {}, but the compiled kernel goes on using the old value, "
                         "which it read at {}",
                         element, other_line)
                   : fmt::format("writes {}, which the kernel read as read-only data at {}",
                                 element, other_line);
    log_.add(
        {.kind = "restrict-alias",
         .severity = is_stale ? report::Severity::error : report::Severity::warning,
         .message = fmt::format("{} {}.\n{}", wording::in_kernel(log_.kernel(), access.at, lane),
                                what, cause(reader, origins_->of(store), is_stale)),
         .places = {access.at.place, places_[earlier], log_.kernel().place},
         .buffer = access.buffer});
  }

  static std::string cause(const events::AddressOrigin& reader, const events::AddressOrigin& writer,
                           bool is_stale) {
    if (!reader.is_restricted) {
      return "__ldg is only for memory that the kernel never writes, and may return the old value. "
             "Read this element without __ldg.";
    }
    return fmt::format(
        "{} point to the same memory. __restrict__ promises that they do not, so the compiler may "
        "keep old values in registers, and move reads before writes. {}Remove __restrict__ from a "
        "kernel that works in place, or give the output its own buffer.",
        writer.argument == 0 || writer.argument == reader.argument
            ? fmt::format("Argument {} and another pointer", reader.argument)
            : fmt::format("Arguments {} and {}", std::min(reader.argument, writer.argument),
                          std::max(reader.argument, writer.argument)),
        is_stale ? "" : "The result may be right, but C++ does not guarantee it. ");
  }

  FindingLog& log_;
  const events::AddressOrigins* origins_ = nullptr;
  std::unordered_map<const events::Buffer*, Watched> watched_;
  std::vector<const events::Place*> places_;  // By site.
};

WARPWISE_CHECK(RestrictCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
