/// @file
/// Work that was meant for a capture, but went to another stream and so ran at once.
///
/// A program may well use other streams during a capture. So such work is reported only if the
/// graph turns out to be empty, or to use the same memory.
#pragma once

#include <string>
#include <vector>

#include "simulator/checks/stream_races.hpp"
#include "simulator/device/call.hpp"
#include "simulator/device/streams/timeline.hpp"

namespace warpwise::device {

struct Escape {
  std::string name;
  const events::Place* place = nullptr;
  bool is_in_default_stream = false;
  std::vector<checks::UsedRange> uses;
};

/// What the thread that made one capture issued to other streams meanwhile.
struct Escapes {
  const events::Place* capture_begun = nullptr;
  std::vector<Escape> work;
};

/// `job` has just run in a stream that is not capturing.
void note_possible_escape(Call& call, const Stream& stream, const Job& job);
/// A capture has ended without a node.
void report_escapes_from_empty_graph(System& system, Escapes& escapes);
/// A node of that capture, `job`, has just run.
void report_escapes_beside(System& system, Escapes& escapes, const Job& job);

}  // namespace warpwise::device
