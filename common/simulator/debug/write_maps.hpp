/// @file
/// Records which block wrote which element, for the pictures of `course explain`.
#pragma once

#include <vector>

#include "report/report.hpp"
#include "simulator/events/listener.hpp"

namespace warpwise::debug {

class WriteMapper : public events::Listener {
 public:
  /// Of the last launch: at most 8 buffers, each of at most 2^22 elements.
  std::vector<report::WriteMap> maps() const;

  bool wants_accesses() const override { return true; }
  void on_kernel_start(const events::KernelStart& /*kernel*/) override { written_.clear(); }
  bool wants_loads_of(const events::Buffer& /*buffer*/) const override { return false; }
  void on_access(const events::Access& access) override;
  void on_image_access(const events::ImageAccess& access) override;

 private:
  struct Written {
    events::Buffer buffer;
    std::uint64_t element_bytes;
    std::vector<std::uint32_t> writers;  // The block's number plus 1; 0 for none.
  };

  std::vector<Written> written_;
};

}  // namespace warpwise::debug
