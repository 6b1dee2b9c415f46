#include "simulator/process/host_objects.hpp"

#include <map>
#include <thread>
#include <vector>

#include "simulator/process/heap_blocks.hpp"
#include "simulator/process/host_places.hpp"
#include "simulator/process/stack_frames.hpp"
#include "simulator/process/static_variables.hpp"

namespace warpwise::process {
namespace {

using device::HostEnding;
using device::HostObject;

struct HeapWatch final : device::HostWatch {
  std::uint64_t address = 0;
  const events::Place* freed_at = nullptr;

  std::optional<HostEnding> ending() const override {
    if (!freed_at) return std::nullopt;
    const std::optional<HeapBlock> now = heap_block_holding(address);
    return HostEnding{.place = freed_at, .is_allocated_again = now && now->address == address};
  }
};

// By the address of their block.
std::map<std::uint64_t, std::vector<std::weak_ptr<HeapWatch>>>& heap_watches() {
  static auto& watches = *new std::map<std::uint64_t, std::vector<std::weak_ptr<HeapWatch>>>;
  return watches;
}

std::shared_ptr<HeapWatch> watch_block(const HeapBlock& block) {
  // Another thread may have freed an earlier block at this address since the call began.
  tell_watches_of_frees();
  if (!watch_heap_block(block)) return nullptr;
  const auto watch = std::make_shared<HeapWatch>();
  watch->address = block.address;
  auto& of_block = heap_watches()[block.address];
  if (of_block.size() == of_block.capacity()) {
    std::erase_if(of_block, [](const auto& earlier) { return earlier.expired(); });
    of_block.reserve(2 * of_block.size());
  }
  of_block.push_back(watch);
  return watch;
}

class StackWatch final : public device::HostWatch {
 public:
  StackWatch(std::uint64_t address, const StackFrame& frame)
      : address_(address), frame_(frame), variable_(local_variable_holding(frame, address)) {}

  std::optional<HostEnding> ending() const override {
    if (thread_ != std::this_thread::get_id()) return std::nullopt;
    const std::optional<StackFrame> now = stack_frame_holding(address_);
    if (!now) return std::nullopt;
    if (now->may_be(frame_) && (!variable_ || local_variable_holding(*now, address_)))
      return std::nullopt;
    return HostEnding{.cause = HostEnding::out_of_scope, .name = variable_ ? variable_->name : ""};
  }

 private:
  std::uint64_t address_;
  StackFrame frame_;
  std::optional<HostObject> variable_;
  std::thread::id thread_ = std::this_thread::get_id();
};

}  // namespace

std::optional<HostObject> host_object_holding(std::uint64_t address) {
  if (const auto block = heap_block_holding(address))
    return HostObject{HostObject::heap_block, block->address, block->size};
  const std::optional<StackFrame> frame = stack_frame_holding(address);
  if (!frame) return static_variable_holding(address);
  if (!frame->function) return std::nullopt;
  return local_variable_holding(*frame, address)
      .value_or(HostObject{HostObject::stack_frame, frame->begin, frame->end - frame->begin});
}

std::shared_ptr<device::HostWatch> watch_host_object(std::uint64_t address) {
  if (const auto block = heap_block_holding(address)) return watch_block(*block);
  const std::optional<StackFrame> frame = stack_frame_holding(address);
  return frame && frame->function ? std::make_shared<StackWatch>(address, *frame) : nullptr;
}

void tell_watches_of_frees() {
  for (const FreedBlock& freed : take_freed_blocks()) {
    const auto of_block = heap_watches().extract(freed.address);
    if (!of_block) continue;
    for (const std::weak_ptr<HeapWatch>& weak : of_block.mapped()) {
      const std::shared_ptr<HeapWatch> watch = weak.lock();
      if (!watch) continue;
      watch->freed_at = place_of_stack(freed.stack);
      if (watch->on_free) watch->on_free(watch->freed_at);
    }
  }
}

}  // namespace warpwise::process
