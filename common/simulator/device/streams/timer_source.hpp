/// @file
/// What the source lines around two readings of a clock suggest about their purpose.
///
/// The simulator sees that a clock is read, but not what becomes of the value. These guesses keep
/// it from taking every two readings for a timer.
#pragma once

#include <vector>

#include "simulator/events/events.hpp"

namespace warpwise::device {

/// The lines of two call stacks, from where they part inwards.
struct PartedLines {
  std::vector<events::SourceLine> earlier, later;
};
PartedLines part_lines(const events::Place& earlier, const events::Place& later);

/// Every entry of a log comes with a text, while a timer has one at its start or its stop at most.
bool has_text(const std::vector<events::SourceLine>& reading);
/// As in `auto start = now()` or `timer.start()`.
bool starts_timer(const std::vector<events::SourceLine>& reading);
/// Whether a loop or a call, other than of CUDA or for printing, lies between the two.
bool has_host_work_between(const PartedLines& lines);

}  // namespace warpwise::device
