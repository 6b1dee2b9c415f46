#include "simulator/checks/claims.hpp"

#include <bit>

namespace warpwise::checks {
namespace {

bool is_any(const Claims::Claim& /*claim*/) { return true; }

}  // namespace

Claims::Key Claims::key_of(const Claim& claim) {
  const auto [begin, end] = claim.range;
  return {claim.buffer, claim.use, static_cast<int>(std::bit_width(end - begin)),
          begin,        end,       claim.owner->stream};
}

Claims::Queue& Claims::queue_of(const Claim& claim) {
  Queues& queues = streams_[claim.owner->stream];
  return claim.is_guarded ? queues.guarded : queues.unguarded;
}

void Claims::insert(Queue::iterator before, const Claim& claim) {
  const auto [entry, is_new] = index_.try_emplace(key_of(claim));
  const Queue::iterator old = entry->second;
  if (!is_new && old->owner->number > claim.owner->number) return;
  entry->second = queue_of(claim).insert(before, claim);
  if (!is_new) queue_of(*old).erase(old);
}

void Claims::erase(Queue::iterator claim) {
  index_.erase(key_of(*claim));
  queue_of(*claim).erase(claim);
}

void Claims::note_change(const Claim& claim) {
  if (!claim.is_guarded || !claim.buffer->is_host_visible()) return;
  changes_.push_back(
      {claim.buffer->address + claim.range.begin, claim.buffer->address + claim.range.end});
}

const Claims::Claim* Claims::find(const events::Buffer& buffer, Use use, ByteRange range,
                                  const std::function<bool(const Claim&)>& is_wanted) const {
  auto entry = index_.lower_bound({&buffer, use});
  while (entry != index_.end() && entry->first.buffer == &buffer && entry->first.use == use) {
    const Key& key = entry->first;
    const std::uint64_t earliest =
        range.begin - std::min(range.begin, std::uint64_t{1} << key.length_bits);
    if (key.begin < earliest) {
      entry = index_.lower_bound({&buffer, use, key.length_bits, earliest});
    } else if (key.begin >= range.end) {
      entry = index_.lower_bound({&buffer, use, key.length_bits + 1});
    } else if (key.end > range.begin && is_wanted(*entry->second)) {
      return &*entry->second;
    } else {
      ++entry;
    }
  }
  return nullptr;
}

bool Claims::has_any_among(const events::Buffer& buffer, Use use,
                           std::span<const ByteRange> ranges) const {
  return !ranges.empty() && find(buffer, use, {ranges.front().begin, ranges.back().end}, is_any);
}

void Claims::clear_range(const events::Buffer& buffer, Use use, ByteRange range) {
  while (const Claim* found = find(buffer, use, range, is_any)) {
    const Queue::iterator old = index_.at(key_of(*found));
    for (const ByteRange outside :
         {ByteRange{old->range.begin, range.begin}, ByteRange{range.end, old->range.end}}) {
      if (outside.begin >= outside.end) continue;
      Claim rest = *old;
      rest.range = outside;
      insert(old, rest);
    }
    erase(old);
  }
}

void Claims::add(Claim claim, std::span<const ByteRange> ranges) {
  for (const Use earlier : {Use::read, Use::write, Use::atomic}) {
    if (claim.use != Use::write || !has_any_among(*claim.buffer, earlier, ranges)) continue;
    for (const ByteRange range : ranges) clear_range(*claim.buffer, earlier, range);
  }
  claim.is_guarded = claim.owner->number > told_[claim.owner->stream];
  for (const ByteRange range : ranges) {
    if (range.begin == range.end) continue;
    claim.range = range;
    insert(queue_of(claim).end(), claim);
    note_change(claim);
  }
}

void Claims::stop_guarding(const events::StreamClock& told) {
  told.for_each_ahead_of(told_, [&](std::size_t stream) {
    auto& [unguarded, guarded] = streams_[stream];
    while (!guarded.empty() && guarded.front().owner->number <= told[stream]) {
      note_change(guarded.front());
      guarded.front().is_guarded = false;
      unguarded.splice(unguarded.end(), guarded, guarded.begin());
    }
  });
  told_ = told;
}

void Claims::forget(const events::StreamClock& finished) {
  finished.for_each_ahead_of(finished_, [&](std::size_t stream) {
    Queues& queues = streams_[stream];
    for (Queue* queue : {&queues.unguarded, &queues.guarded}) {
      while (!queue->empty() && queue->front().owner->number <= finished[stream]) {
        note_change(queue->front());
        erase(queue->begin());
      }
    }
  });
  finished_ = finished;
}

void Claims::forget(const events::Buffer& buffer) {
  for (auto entry = index_.lower_bound({&buffer, Use::read});
       entry != index_.end() && entry->first.buffer == &buffer;) {
    const Queue::iterator claim = (entry++)->second;
    note_change(*claim);
    erase(claim);
  }
}

}  // namespace warpwise::checks
