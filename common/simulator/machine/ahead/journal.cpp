#include "simulator/machine/ahead/journal.hpp"

#include <cstring>

namespace warpwise::machine {
namespace {

// Calls `visit(address, bytes)` for each stretch of bytes that the lanes use, until it returns
// true.
template <class Visit>
bool any_stretch(const events::Access& access, Visit visit) {
  const u64 start = access.buffer->address, bytes = access.lane_bytes;
  const events::Offsets& offsets = access.offsets;
  if (const events::Pattern* pattern = offsets.pattern; pattern && pattern->widest_step <= bytes) {
    return visit(start + offsets.base + pattern->lowest,
                 pattern->highest - pattern->lowest + bytes);
  }
  for (const int lane : Lanes{access.lanes}) {
    if (visit(start + offsets[lane], bytes)) return true;
  }
  return false;
}

}  // namespace

Journal::Journal() : room_(kRoomBytes) {}

void Journal::start(const Storages& inputs) {
  inputs_ = &inputs;
  entries_.clear();
  writes_.clear();
  room_used_ = 0;
  read_.clear();
  written_.clear();
  sites_ = {};
}

Journal::Site Journal::enter(const Op& op, const Storage& storage, events::Operation operation) {
  const bool reads = operation == events::Operation::load, is_input = inputs_->contains(&storage);
  if (is_input && !reads) throw events::OutOfTurn();
  (reads ? read_ : written_).insert(&storage);
  return {&op, &storage, !is_input || op.strength != events::Strength::plain};
}

const void* Journal::keep(const void* bytes, std::size_t size) {
  if (room_used_ + size > kRoomBytes) throw events::OutOfTurn();
  room_used_ += size;
  return std::memcpy(room_.data() + room_used_ - size, bytes, size);
}

const PerLane<u64>* Journal::keep(const PerLane<u64>& offsets) {
  return static_cast<const PerLane<u64>*>(keep(&offsets, sizeof offsets));
}

void Journal::defer(Write write, const Op& op, const Columns& operands, int operand_count) {
  KeptWrite& kept = writes_.emplace_back(KeptWrite{write, &op, entries_.size(), {}});
  for (int i = 0; i < operand_count; ++i)
    kept.operands[i] = keep(operands[i].values, sizeof(Slot) * (operands[i].wide ? 2 : 1));
}

void Journal::add(const events::Access& access, Storage& storage) {
  append(KeptAccess{access, &storage});
  if (!access.offsets.pattern) {
    std::get<KeptAccess>(entries_.back()).access.offsets.from_base =
        keep(*access.offsets.from_base);
  }
}

void Journal::add(const events::ImageAccess& access, const Storage& storage) {
  KeptImageAccess kept{access, &storage};
  kept.access.offsets = keep(*access.offsets);
  append(kept);
  read_.insert(&storage);
}

bool Journal::has_stale_read(const Storages& watched, WrittenBytes& earlier) const {
  for (const Entry& entry : entries_) {
    // A filtered fetch reads more texels than it names.
    if (const auto* image = std::get_if<KeptImageAccess>(&entry)) {
      if (watched.contains(image->storage)) return true;
    }
    const auto* kept = std::get_if<KeptAccess>(&entry);
    if (!kept || !watched.contains(kept->storage)) continue;
    const bool is_stale = any_stretch(kept->access, [&](u64 address, u64 bytes) {
      if (kept->access.operation == events::Operation::load)
        return earlier.has_any_of(address, bytes);
      earlier.add(address, bytes);
      return false;
    });
    if (is_stale) return true;
  }
  return false;
}

void Journal::perform_writes() {
  for (const KeptWrite& kept : writes_) {
    auto& [access, storage] = std::get<KeptAccess>(entries_[kept.entry]);
    Columns operands;
    for (std::size_t i = 0; i < operands.size(); ++i)
      operands[i] = {kept.operands[i], kept.op->in[1 + i].wide};
    access.changed = kept.write(*kept.op, {storage, access.lanes, access.offsets}, operands);
  }
}

void Journal::replay(events::Audience& audience) const {
  const auto announce = [&]<class Event>(const Event& event) {
    if constexpr (std::is_same_v<Event, KeptAccess>) {
      audience.announce(event.access, true);
    } else if constexpr (std::is_same_v<Event, KeptImageAccess>) {
      audience.announce(event.access);
    } else {
      audience.announce(event);
    }
  };
  for (const Entry& entry : entries_) std::visit(announce, entry);
}

}  // namespace warpwise::machine
