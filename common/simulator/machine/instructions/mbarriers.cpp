// mbarrier: the barriers in shared memory behind cuda::barrier. Arriving releases and testing
// acquires, so the race check sees them as it sees a flag and a fence.
#include <cstring>

#include "simulator/machine/instructions/ordering.hpp"
#include "simulator/machine/memory/request.hpp"

namespace warpwise::machine {
namespace {

// The layout is the implementation's choice. A token is a copy of it from before the arrival.
struct BarrierObject {
  u64 expected : 21;
  u64 pending : 21;
  u64 transactions : 21;  // Modulo its range: bytes may complete before they are expected.
  u64 phase : 1;
};

BarrierObject barrier_in(u64 bits) { return std::bit_cast<BarrierObject>(bits); }

u64 settled(BarrierObject barrier) {
  if (barrier.pending == 0 && barrier.transactions == 0) {
    barrier.pending = barrier.expected;
    barrier.phase ^= 1;
  }
  return std::bit_cast<u64>(barrier);
}

// In these, `a` is the object, `b` counts arrivals and `c` transactions.
u64 after_init(const Modifiers& /*modifiers*/, const Inputs& in) {
  return std::bit_cast<u64>(BarrierObject{in.b, in.b, 0, 0});
}

u64 after_arrival(const Modifiers& /*modifiers*/, const Inputs& in) {
  BarrierObject barrier = barrier_in(in.a);
  barrier.pending -= in.b;
  barrier.transactions += in.c;
  return settled(barrier);
}

u64 after_drop(const Modifiers& modifiers, const Inputs& in) {
  BarrierObject barrier = barrier_in(in.a);
  barrier.expected -= in.b;
  return after_arrival(modifiers, {std::bit_cast<u64>(barrier), in.b, in.c});
}

u64 after_completion(const Modifiers& modifiers, const Inputs& in) {
  return after_arrival(modifiers, {in.a, 0, -in.c});
}

// Op::variant: what the result is. `in[1]` holds the token or the parity of a test.
enum BarrierAnswer : u32 { kToken, kTokenIsOld, kParityIsOld };

void attach_copies(Warp& warp, const Op& op, LaneMask lanes) {
  for (const int lane : Lanes{lanes}) {
    const u64 sum = warp.get(op.in[0], lane) + op.offset;
    const u64 address = op.in[0].wide ? sum : static_cast<u32>(sum);
    const auto [storage, base] = locate(warp, op.space, address);
    if (storage && storage->holds(address - base, sizeof(u64)))
      warp.copies_in_flight().attach(lane, storage->data + (address - base));
  }
}

// Without `op.lane`, only reads.
void access_barrier(Warp& warp, const Op& op, LaneMask lanes) {
  const bool initialises = op.lane == after_init;
  const events::Operation operation = initialises ? events::Operation::store
                                      : op.lane   ? events::Operation::atomic
                                                  : events::Operation::load;
  for (Request request(warp, op, lanes, operation); request.next();) {
    Storage& storage = *request.storage;
    if (!storage.buffer->is_private()) warp.grid().require_turn();
    LaneMask changed = 0;
    const void* completed = nullptr;
    for (const int lane : Lanes{request.lanes}) {
      const u64 position = request.position(lane), operand = warp.get(op.in[1], lane);
      if (!initialises && !storage.any_defined(position, sizeof(u64))) {
        const u32 origin = warp.grid().remember(
            {events::Origin::memory, warp.at(op).place, storage.buffer, request.offsets[lane], 8});
        warp.announce_undefined(op, {lane_bit(lane), origin}, events::UndefinedUse::atomic);
      }
      u64 old = 0;
      std::memcpy(&old, storage.data + position, sizeof old);
      if (op.lane) {
        const u64 value = op.lane(op.modifiers, {old, operand, warp.get(op.in[2], lane)});
        std::memcpy(storage.data + position, &value, sizeof value);
        storage.mark(position, sizeof value, kDefined);
        if (initialises && value != old) changed |= lane_bit(lane);
        if (!initialises && barrier_in(value).phase != barrier_in(old).phase) {
          changed |= lane_bit(lane);
          for (const auto& any : warp.block().warps())
            any->copies_in_flight().end_phase(storage.data + position);
        }
      }
      const u64 awaited = op.variant == kTokenIsOld ? barrier_in(operand).phase : operand & 1;
      const bool is_over = op.variant != kToken && barrier_in(old).phase != awaited;
      warp.set(op.out[0], lane, op.variant == kToken ? old : is_over);
      if (!is_over || completed == storage.data + position) continue;
      completed = storage.data + position;
      for (const auto& any : warp.block().warps())
        any->copies_in_flight().complete_phase(completed);
    }
    warp.written(op.out[0], request.lanes);
    request.announce(changed);
  }
}

void read_pending_count(Warp& warp, const Op& op, LaneMask lanes) {
  for (const int lane : Lanes{lanes})
    warp.set(op.out[0], lane, barrier_in(warp.get(op.in[0], lane)).pending);
  warp.written(op.out[0], lanes);
}

}  // namespace

bool bind_mbarrier(Binder& binder) {
  Mnemonic& mnemonic = binder.mnemonic();
  const bool follows_copies = mnemonic.opcode() == "cp" && mnemonic.take("mbarrier");
  if (!follows_copies && mnemonic.opcode() != "mbarrier") return false;
  Op op{.step = access_barrier,
        .lane = after_arrival,
        .space = mnemonic.take_space(),
        .strength = events::Strength::mbarrier,
        .modifiers = {kU64}};
  const auto number = [&](std::size_t index) { return binder.source(binder.operand(index), kU32); };
  const bool arrives = mnemonic.take("arrive"), drops = mnemonic.take("arrive_drop");
  // An arrival releases and a test acquires, unless it says `.relaxed`.
  Ordering ordering = take_ordering(mnemonic);
  const bool is_relaxed = ordering.is_strong && !ordering.releases && !ordering.acquires;
  ordering = {.releases = !is_relaxed && (arrives || drops), .scope = events::Scope::block};
  std::size_t address = 0;
  if (follows_copies) {
    // The copies arrive at once. Without .noinc, the barrier first expects one more arrival.
    mnemonic.require_one_of({"async"});
    op.in[1] = binder.constant(mnemonic.take("noinc") ? 1 : 0);
  } else if (arrives || drops) {
    mnemonic.take("noComplete");
    if (drops) op.lane = after_drop;
    op.out[0] = binder.destination(binder.operand(address++));
    op.in[1] = binder.constant(1);
    if (binder.operand_count() > 2) op.in[mnemonic.take("expect_tx") ? 2 : 1] = number(2);
  } else if (mnemonic.take_one_of({"test_wait", "try_wait"}) >= 0) {
    op.lane = nullptr;
    ordering.acquires = !is_relaxed;
    op.variant = mnemonic.take("parity") ? kParityIsOld : kTokenIsOld;
    op.out[0] = binder.destination(binder.operand(address++));
    op.in[1] = binder.source(binder.operand(2), op.variant == kTokenIsOld ? kU64 : kU32);
  } else if (mnemonic.take("init")) {
    op.lane = after_init;
    op.strength = events::Strength::plain;
    op.in[1] = number(1);
  } else if (mnemonic.take("pending_count")) {
    op.step = read_pending_count;
    op.out[0] = binder.destination(binder.operand(0));
    op.in[0] = binder.source(binder.operand(1), kU64);
    binder.emit(op);
    return true;
  } else if (mnemonic.take("inval")) {
    return true;  // It only allows the memory another use.
  } else {
    if (mnemonic.require_one_of({"expect_tx", "complete_tx"}) == 1) op.lane = after_completion;
    op.in[2] = number(1);
  }
  op.in[0] = binder.address(binder.operand(address), op);
  if (follows_copies) {
    Op attach = op;
    attach.step = attach_copies;
    binder.emit(attach);
  }
  bind_release(binder, ordering);
  binder.emit(op);
  bind_acquire(binder, ordering);
  return true;
}

}  // namespace warpwise::machine
