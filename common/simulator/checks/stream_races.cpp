#include "simulator/checks/stream_races.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

void append(std::vector<ByteRange>& ranges, ByteRange range) {
  if (!ranges.empty() && range.begin >= ranges.back().begin && range.begin <= ranges.back().end) {
    ranges.back().end = std::max(ranges.back().end, range.end);
  } else {
    ranges.push_back(range);
  }
}

void compact(std::vector<ByteRange>& ranges) {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  std::size_t kept = 0;
  for (const ByteRange range : ranges) {
    if (kept != 0 && range.begin <= ranges[kept - 1].end) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

const char* deed(events::Work::Role role, bool writes) {
  if (role == events::Work::uses) return writes ? "writes" : "reads";
  return role == events::Work::allocates ? "allocates" : "frees";
}

}  // namespace

void StreamRaceCheck::on_work_start(const events::Work& work) {
  work_ = work;
  if (work.subject) on_transfer({work.subject, 0, work.subject->size, true});
}

void StreamRaceCheck::touch(const events::Buffer& buffer, Use use, const events::Place* place,
                            events::LaneMask lanes, const events::Offsets& offsets,
                            std::uint64_t bytes) {
  if (!is_exposed(buffer)) return;
  Footprint& footprint = current_[{&buffer, use, place}];
  std::vector<ByteRange>& ranges = footprint.ranges;
  if (const events::Pattern* pattern = offsets.pattern; pattern && pattern->widest_step <= bytes) {
    append(ranges, {offsets.base + pattern->lowest, offsets.base + pattern->highest + bytes});
  } else {
    for (const int lane : events::Lanes{lanes})
      append(ranges, {offsets[lane], offsets[lane] + bytes});
  }
  if (ranges.size() < footprint.compact_at) return;
  compact(ranges);
  footprint.compact_at = std::max(footprint.compact_at, 2 * ranges.size());
}

void StreamRaceCheck::on_access(const events::Access& access) {
  if (access.buffer->is_shared()) return;
  const Use use = access.strength != events::Strength::plain    ? Use::atomic
                  : access.operation == events::Operation::load ? Use::read
                                                                : Use::write;
  touch(*access.buffer, use, access.at.place, access.lanes, access.offsets, access.lane_bytes);
}

void StreamRaceCheck::on_image_access(const events::ImageAccess& access) {
  touch(*access.buffer, access.kind == events::ImageAccess::surface_store ? Use::write : Use::read,
        access.at.place, access.lanes, {access.offsets}, access.lane_bytes);
}

void StreamRaceCheck::on_transfer(const events::Transfer& transfer) {
  current_[{transfer.buffer, transfer.writes ? Use::write : Use::read, work_.place}]
      .ranges.push_back({transfer.offset, transfer.offset + transfer.bytes});
}

const Claims::Claim* StreamRaceCheck::conflict(
    const events::Buffer& buffer, std::span<const ByteRange> ranges, Use use,
    const std::function<bool(const Claim&)>& is_unfinished) const {
  for (const Use earlier : {Use::read, Use::write, Use::atomic}) {
    if ((earlier == use && use != Use::write) || !claims_.has_any_among(buffer, earlier, ranges))
      continue;
    for (const ByteRange range : ranges) {
      if (const Claim* other = claims_.find(buffer, earlier, range, is_unfinished)) return other;
    }
  }
  return nullptr;
}

void StreamRaceCheck::report(const Claim& other, Use use, const events::Place* place) {
  const Claims::Owner& owner = *other.owner;
  const char* advice =
      owner.is_in_graph && work_.is_in_graph
          ? "Nodes of a graph with no path between them may run in any order or at once. Make the "
            "second depend on the first; in a capture, with an event."
      : owner.role != events::Work::uses || work_.role != events::Work::uses
          ? "Stream-ordered memory exists only between its allocation and its free. Make every "
            "use wait for the allocation, and the free wait for every use."
          : "Work in different streams may run in any order or at once. Give each stream its own "
            "memory, put both in one stream, or record an event after the first and make the "
            "second stream wait with cudaStreamWaitEvent.";
  log_.add({.kind = "stream-race",
            .message = fmt::format(
                "Nothing orders two uses of {}: {} {} it at {}, and {} {} it at {}.\n{}",
                wording::buffer_name(*other.buffer), owner.name,
                deed(owner.role, other.use != Use::read), wording::line_name(other.place, place),
                work_.name, deed(work_.role, use != Use::read), wording::line_name(place, place),
                advice),
            .places = {place, other.place, work_.place, owner.issued}});
}

// A warning, since the copy is mostly over in time, and much code in use relies on that.
void StreamRaceCheck::report_staged(const Claim& upload, Use use, const events::Place* place) {
  log_.add({.kind = "stream-race",
            .severity = report::Severity::warning,
            .message = fmt::format(
                "The data of {} may not have arrived in {} when {} {} it at {}.\nA copy from "
                "pageable host memory may return before it has finished, and a non-blocking or "
                "per-thread stream does not wait for it. Copy with cudaMemcpyAsync in the stream "
                "that uses the data, or call cudaDeviceSynchronize() after the copy.",
                upload.owner->name, wording::buffer_name(*upload.buffer), work_.name,
                deed(work_.role, use != Use::read), wording::line_name(place, upload.place)),
            .places = {upload.place, place, work_.place}});
}

void StreamRaceCheck::on_work_end() {
  const auto owner = std::make_shared<const Claims::Owner>(
      Claims::Owner{work_.name, work_.place, work_.stream, work_.clock[work_.stream], work_.role,
                    work_.is_in_graph, work_.is_staged, work_.device});
  const auto is_unordered = [&](const Claim& claim) {
    return !events::has_finished(work_.clock, claim.owner->stream, claim.owner->number);
  };
  const auto is_race = [&](const Claim& claim) {
    return !claim.owner->is_staged && is_unordered(claim);
  };
  const auto is_arriving = [&](const Claim& claim) {
    return claim.owner->is_staged && claim.owner->device == work_.device &&
           work_.role == events::Work::uses && is_unordered(claim);
  };
  const bool may_meet_upload = has_staged_ && work_.has_company;
  has_staged_ |= work_.is_staged;
  bool has_reported = false;
  latest_uses_.clear();
  for (auto& [key, footprint] : current_) {
    const auto [buffer, use, place] = key;
    compact(footprint.ranges);
    if (const Claim* other =
            has_reported ? nullptr : conflict(*buffer, footprint.ranges, use, is_race)) {
      report(*other, use, place);
      has_reported = true;
    } else if (const Claim* upload = may_meet_upload
                                         ? conflict(*buffer, footprint.ranges, use, is_arriving)
                                         : nullptr) {
      report_staged(*upload, use, place);
    }
    if (!footprint.ranges.empty()) {
      latest_uses_.push_back({{buffer->address + footprint.ranges.front().begin,
                               buffer->address + footprint.ranges.back().end},
                              use != Use::read});
    }
    claims_.add({buffer, use, {}, place, owner}, footprint.ranges);
  }
  current_.clear();
}

void StreamRaceCheck::on_host_wait(const events::StreamClock& finished) {
  claims_.forget(finished);
}

void StreamRaceCheck::on_free(const events::Buffer& buffer) {
  claims_.forget(buffer);
  std::erase_if(current_, [&](const auto& entry) { return std::get<0>(entry.first) == &buffer; });
}

bool StreamRaceCheck::check_host_access(const events::Buffer& buffer, std::uint64_t offset,
                                        bool writes,
                                        const std::function<const events::Place*()>& place) {
  const ByteRange byte{offset, offset + 1};
  // The host may set a flag that a kernel polls.
  const Claim* other =
      conflict(buffer, {&byte, 1}, writes ? Use::write : Use::read, [&](const Claim& claim) {
        return claim.is_guarded && !(writes && claim.use == Use::atomic);
      });
  if (!other) return false;
  const events::Place* here = place();
  log_.add(
      {.kind = "stream-race",
       .message = fmt::format(
           "The host {} {} while {} may still be {} it ({}).\nThat work was only queued. Wait "
           "for it first, with cudaStreamSynchronize, cudaEventSynchronize or "
           "cudaDeviceSynchronize.",
           writes ? "writes" : "reads", wording::buffer_name(buffer), other->owner->name,
           other->use == Use::read ? "reading" : "writing", wording::line_name(other->place, here)),
       .places = {here, other->place, other->owner->issued}});
  claims_.forget(buffer);
  return true;
}

}  // namespace warpwise::checks
