// Two `extern __shared__` arrays that are used as if each had its own memory.
//
// A kernel may give that memory two names on purpose: to read it as another type, to use it again
// in a later step, or to hand it to a function. So a byte is suspect only if both arrays have put a
// value there, and the first array is read again although its value is gone.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

// Arrays are numbered as in events::AddressOrigin.
struct SharedByte {
  struct Write {
    const events::Place* place = nullptr;
    std::uint8_t array = 0;
    bool has_changed = false;  // Clearing memory through a wider type leaves no value to lose.
    bool is_read = false;
  };

  Write latest, displaced;  // The second is the last one through another array.
  std::uint64_t step = 0;   // Of the latest access.
  std::uint8_t reader = 0;  // The array through which that access read, if it did.
};

class SharedAliasCheck : public events::Listener {
 public:
  explicit SharedAliasCheck(FindingLog& log) : log_(log) {}

  bool wants_accesses() const override { return true; }
  bool wants_accesses_now() const override { return origins_ != nullptr; }
  bool wants_loads_of(const events::Buffer& /*buffer*/) const override { return false; }

  void on_kernel_start(const events::KernelStart& kernel) override {
    const bool has_two = kernel.origins && kernel.origins->shared_arrays.size() > 1;
    origins_ = has_two ? kernel.origins : nullptr;
    blocks_.clear();
  }

  void on_block_start(const events::WarpAt& at) override {
    if (!origins_) return;
    if (std::ssize(blocks_) <= at.slot) blocks_.resize(at.slot + 1);
    blocks_[at.slot].first_step = ++blocks_[at.slot].step;
  }

  void on_barrier(const events::Barrier& barrier) override {
    if (origins_) ++blocks_[barrier.at.slot].step;
  }

  void on_access(const events::Access& access) override {
    if (access.buffer->kind != events::BufferKind::dynamic_shared) return;
    ResidentBlock& block = blocks_[access.at.slot];
    block.bytes.resize(access.buffer->size);
    const std::uint8_t array = origins_->of(access.site).shared_array;
    for (const int lane : events::Lanes{access.lanes}) {
      for (int i = 0; i < access.lane_bytes; ++i) {
        SharedByte& byte = block.bytes[access.offsets[lane] + i];
        if (byte.step < block.first_step) byte = {};
        if (byte.step != block.step) byte.reader = 0;
        byte.step = block.step;
        if (access.operation != events::Operation::store) {
          if (misses_own_value(byte, array)) report(access, lane, byte);
          byte.latest.is_read = true;
          byte.reader = array;
        }
        if (access.operation == events::Operation::load) continue;
        if (byte.latest.array != array) byte.displaced = std::exchange(byte.latest, {});
        byte.latest = {access.at.place, array,
                       byte.latest.has_changed || (access.changed & events::lane_bit(lane)) != 0};
        byte.reader = 0;
      }
    }
  }

 private:
  // A step is the time between two barriers.
  struct ResidentBlock {
    std::vector<SharedByte> bytes;
    std::uint64_t first_step = 0, step = 0;
  };

  bool misses_own_value(const SharedByte& byte, std::uint8_t array) const {
    const std::uint8_t first = byte.displaced.array, second = byte.latest.array;
    if (first == 0 || second == 0 || !byte.displaced.has_changed || !byte.latest.has_changed)
      return false;
    const bool both_read_it =
        (array == first && byte.reader == second) || (array == second && byte.reader == first);
    return both_read_it || (array == first && !byte.displaced.is_read &&
                            origins_->shared_arrays[second - 1].is_read);
  }

  void report(const events::Access& access, int lane, const SharedByte& byte) {
    if (!log_.is_first("shared alias", byte.latest.place)) return;
    log_.add(
        {.kind = "shared-alias",
         .severity = report::Severity::warning,
         .message = fmt::format(
             "{0} reads a value of `{1}` that a write to `{2}` has replaced, at byte {3} of "
             "dynamic shared memory.\nAll `extern __shared__` arrays begin at the same address, so "
             "`{1}` "
             "and `{2}` are the same memory. Declare only `{1}`, and make `{2}` a pointer to the "
             "first byte after its elements. The launch must ask for the bytes of both.",
             wording::in_kernel(log_.kernel(), access.at, lane),
             origins_->shared_arrays[byte.displaced.array - 1].name,
             origins_->shared_arrays[byte.latest.array - 1].name, access.offsets[lane]),
         .places = {byte.latest.place, byte.displaced.place, access.at.place}});
  }

  FindingLog& log_;
  const events::AddressOrigins* origins_ = nullptr;  // Null unless the kernel has two arrays.
  std::vector<ResidentBlock> blocks_;                // By slot.
};

WARPWISE_CHECK(SharedAliasCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
