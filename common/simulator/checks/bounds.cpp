// Bad addresses, in memory and on surfaces.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/checks/host_pointer_wording.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

using events::BadAccess;
using events::BadImageAccess;

const char* usual_cause_of_overrun(const BadAccess& bad) {
  if (bad.offset < 0)
    return "The index is negative: look for a subtraction at the edge, or an int that overflowed.";
  switch (bad.buffer->kind) {
    case events::BufferKind::dynamic_shared:
      return "Its size is the launch's third argument, which counts bytes, not elements.";
    case events::BufferKind::shared:
      return "A shared array belongs to one block, so it is indexed by threadIdx, and needs an "
             "element for every thread that uses it.";
    case events::BufferKind::local:
      return "An index is past the end of an array that the kernel declares.";
    default:
      return "Usual causes: the grid has more threads than there are elements and no bounds check "
             "stops "
             "the rest; rows and columns are swapped in the index; the allocation counts too few "
             "bytes; a tile or a loop runs past the end of the data.";
  }
}

class BoundsCheck : public events::Listener {
 public:
  explicit BoundsCheck(FindingLog& log) : log_(log) {}

  void on_bad_access(const BadAccess& bad) override {
    const bool is_fatal = bad.fault != BadAccess::outside && bad.fault != BadAccess::freed;
    if (!is_fatal && !log_.is_first("bad access", bad.at.place)) return;
    Draft draft{.kind = "out-of-bounds", .places = {bad.at.place}, .buffer = bad.buffer};
    draft.message = fmt::format("{} {} {}", wording::in_kernel(log_.kernel(), bad.at, bad.lane),
                                wording::verb(bad.operation), describe(bad, draft));
    if (bad.buffer)
      draft.places.insert(draft.places.end(), {bad.buffer->freed, bad.buffer->allocated});
    if (bad.refusal) draft.places.push_back(bad.refusal->place);
    const bool is_sized_by_launch =
        bad.buffer && bad.buffer->kind == events::BufferKind::dynamic_shared;
    if (!bad.buffer || is_sized_by_launch) draft.places.push_back(log_.kernel().place);
    log_.add(std::move(draft));
  }

  void on_bad_image_access(const BadImageAccess& bad) override {
    Draft draft{.kind = "out-of-bounds", .places = {bad.at.place}};
    draft.message =
        wording::in_kernel(log_.kernel(), bad.at, bad.lane) + ' ' + describe(bad, draft);
    if (bad.buffer)
      draft.places.insert(draft.places.end(), {bad.buffer->freed, bad.buffer->allocated});
    log_.add(std::move(draft));
  }

 private:
  // Also sets the draft's kind, like its twin below.
  std::string describe(const BadAccess& bad, Draft& draft) const {
    switch (bad.fault) {
      case BadAccess::outside:
        if (bad.hits_neighbour) return describe_local_overrun(bad);
        if (bad.buffer->kind == events::BufferKind::local) {
          return fmt::format("outside its local memory.\n{}", usual_cause_of_overrun(bad));
        }
        return fmt::format("{}, which holds {} ({}).\n{}",
                           wording::element_name(*bad.buffer, last_offset(bad), bad.element_bytes),
                           wording::counted(bad.buffer->size / wording::element_size(
                                                                   *bad.buffer, bad.element_bytes),
                                            "element"),
                           wording::counted(bad.buffer->size, "byte"), usual_cause_of_overrun(bad));
      case BadAccess::freed:
        draft.kind = "use-after-free";
        return fmt::format(
            "{}, which was freed at {}.\nFree a buffer only after the last launch that uses it.",
            wording::element_name(*bad.buffer, bad.offset, bad.element_bytes),
            wording::line_name(bad.buffer->freed, bad.at.place));
      case BadAccess::misaligned:
        draft.kind = "misaligned";
        return fmt::format(
            "{0} bytes at once, starting at byte {1} of {2}, which is not a multiple of {0}.\nA "
            "pointer was probably cast to a wider type, such as float4, at an element where that "
            "type cannot start.",
            bad.lane_bytes, bad.offset, wording::buffer_name(*bad.buffer));
      case BadAccess::other_device:
        draft.kind = "wrong-device";
        if (bad.buffer->is_stream_ordered) {
          return fmt::format(
              "{}, which is on another device.\ncudaDeviceEnablePeerAccess does not apply to "
              "stream-ordered memory. Open its pool with cudaMemPoolSetAccess, or list the device "
              "in the accessDescs of its allocation node.",
              wording::buffer_name(*bad.buffer));
        }
        return fmt::format(
            "{}, which is on another device.\nA buffer belongs to the device that was current when "
            "it was allocated. Call cudaSetDevice before the launch, copy with cudaMemcpyPeer, or "
            "enable peer access.",
            wording::buffer_name(*bad.buffer));
      case BadAccess::host_pointer:
        draft.kind = "host-pointer";
        return describe_host_pointer(log_.kernel(), bad);
      case BadAccess::null_pointer:
        if (bad.refusal) return describe_full_heap(bad, *bad.refusal);
        return "through a null pointer.\nThe buffer was never allocated, or cudaMalloc failed and "
               "its result was not checked.";
      default:
        return "an address that is in no buffer.\nThe index is far out of range, perhaps after an "
               "overflow, or the pointer was never set.";
    }
  }

  static std::string describe_full_heap(const BadAccess& bad, const events::HeapRefusal& refusal) {
    return fmt::format(
        "through a null pointer. The allocation of {} at {} returned one, because the device's "
        "heap of {} had no room for it.\nIn a kernel, malloc and new take memory from that heap, "
        "and return a null pointer if they fail. Check the result, and free what is no longer "
        "needed. For a larger heap, call cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes) before "
        "the first launch.",
        wording::counted(refusal.bytes, "byte"), wording::line_name(refusal.place, bad.at.place),
        wording::counted(refusal.limit, "byte"));
  }

  // The PTX has neither the array's name nor its length, only the start of the next one.
  static std::string describe_local_overrun(const BadAccess& bad) {
    return fmt::format(
        "element {} of a local array that has room for at most {}.\n{} On a GPU, this access goes "
        "to another of the thread's variables, and no error is reported.",
        last_offset(bad) / bad.element_bytes,
        wording::counted(bad.buffer->size / bad.element_bytes, "element"),
        bad.offset < 0 ? usual_cause_of_overrun(bad)
                       : "Make the array large enough for the largest index, or limit the index.");
  }

  // A vector access may start inside the buffer and end outside it.
  static std::int64_t last_offset(const BadAccess& bad) {
    return bad.offset < 0 ? bad.offset
                          : std::max(bad.offset, static_cast<std::int64_t>(bad.buffer->size) /
                                                     bad.element_bytes * bad.element_bytes);
  }

  static std::string describe(const BadImageAccess& bad, Draft& draft) {
    const char* object = bad.kind == events::ImageAccess::texture_fetch ? "texture" : "surface";
    const char* action = bad.kind == events::ImageAccess::surface_store ? "writes" : "reads";
    const auto [x, y, z] = bad.coordinates;
    switch (bad.fault) {
      case BadImageAccess::unknown_object:
        draft.kind = "use-after-free";
        return fmt::format(
            "{} through a {} object that does not exist.\nIt was never created, its "
            "creation failed, or it was destroyed before this launch.",
            action, object);
      case BadImageAccess::freed:
        draft.kind = "use-after-free";
        return fmt::format(
            "{} a {} whose memory, {}, was freed at {}.\nFree it only after the last "
            "launch that uses it.",
            action, object, wording::buffer_name(*bad.buffer),
            wording::line_name(bad.buffer->freed, bad.at.place));
      case BadImageAccess::misaligned:
        draft.kind = "misaligned";
        return fmt::format(
            "{0} a surface at x = {1}, which is not a multiple of {2}.\nA surface's x "
            "counts bytes, not texels: multiply it by the texel's size, {2}.",
            action, x, bad.texel_bytes);
      default:
        return fmt::format(
            "{} texel ({}, {}, {}) of a surface of {} texels.\nThe grid probably has "
            "more threads than the surface has texels, and no bounds check stops the rest.",
            action, x / bad.texel_bytes, y, z, wording::shape(bad.extent));
    }
  }

  FindingLog& log_;
};

WARPWISE_CHECK(BoundsCheck, Runs::always);

}  // namespace
}  // namespace warpwise::checks
