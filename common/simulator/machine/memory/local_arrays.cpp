#include "simulator/machine/memory/local_arrays.hpp"

#include "simulator/machine/memory/addresses.hpp"
#include "simulator/machine/memory/request.hpp"

namespace warpwise::machine {
namespace {

// Like any access just outside a buffer, such a store changes nothing and such a load gives zero.
void access_local_array(Warp& warp, const Op& op, LaneMask lanes) {
  const Frame& frame = warp.frame();
  const LocalAccess& access = frame.routine->local_accesses[op.target];
  const u64 frame_address = frame.local.base + (op.space == ptx::Space::generic ? kLocalTag : 0);
  const int bytes = op.modifiers.type.bytes() * op.count;
  const auto offset_of = [&](int lane) {
    return warp.get(op.in[0], lane) + op.offset - frame_address;
  };
  // An address that leaves the frame, or that is undefined, is reported by the access itself.
  LaneMask strays = 0;
  for (const int lane : Lanes{lanes & ~warp.taint(op.in[0]).lanes}) {
    const u64 offset = offset_of(lane);
    if (offset < frame.local.size &&
        (offset < access.start || offset + bytes > access.start + access.array.size)) {
      strays |= lane_bit(lane);
    }
  }
  if (strays == 0) return access.step(warp, op, lanes);
  const int first = first_lane(strays);
  warp.grid().audience.announce(
      &events::Listener::on_bad_access,
      events::BadAccess{.at = warp.at(op),
                        .lane = first,
                        .operation = access.operation,
                        .lane_bytes = bytes,
                        .element_bytes = op.modifiers.type.bytes(),
                        .buffer = &access.array,
                        .offset = static_cast<i64>(offset_of(first) - access.start),
                        .hits_neighbour = true});
  if (lanes != strays) access.step(warp, op, lanes & ~strays);
  if (access.operation != events::Operation::load) return;
  for (int element = 0; element < op.count; ++element) {
    for (const int lane : Lanes{strays}) warp.set(op.out[element], lane, 0);
    warp.written(op.out[element], strays);
  }
}

}  // namespace

void separate_local_arrays(Routine& routine, const ptx::AddressBases& bases,
                           std::span<const BoundAddress> addresses, std::span<const Field> fields) {
  const std::set<u64>& starts = bases.local_starts();
  if (starts.size() < 2) return;
  for (Op& op : routine.ops) {
    const std::string_view opcode = op.instruction ? op.instruction->opcode() : "";
    const bool is_store = opcode == "st";
    if ((opcode != "ld" && !is_store) || op.step != step_of_access(op, is_store)) continue;
    const ptx::Base base = bases.of(*addresses[op.site - addresses[0].site].operand);
    if (base.kind != ptx::Base::local_object) continue;
    const Field& frame = fields[base.index];
    const auto next = starts.upper_bound(base.offset);
    const u64 end = next == starts.end() ? frame.bytes : std::min(*next, frame.bytes);
    if (end <= base.offset) continue;
    op.target = static_cast<u32>(routine.local_accesses.size());
    routine.local_accesses.push_back(
        {.step = std::exchange(op.step, access_local_array),
         .operation = is_store ? events::Operation::store : events::Operation::load,
         .start = frame.offset + base.offset,
         .array = {.kind = events::BufferKind::local, .size = end - base.offset}});
  }
}

}  // namespace warpwise::machine
