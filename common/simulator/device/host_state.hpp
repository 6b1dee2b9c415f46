/// @file
/// What the program around the GPUs can tell about its own memory and clocks.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "simulator/events/events.hpp"

namespace warpwise::device {

/// Ordinary host memory that no array reaches beyond.
struct HostObject {
  enum Kind {
    heap_block,
    variable,
    stack_frame,  ///< All of a function's local variables, where they cannot be told apart.
  };
  Kind kind = heap_block;
  std::uint64_t address = 0, size = 0;
  std::string name;  ///< Of a variable.
};

/// How a HostObject ceased to exist.
struct HostEnding {
  enum Cause { freed, out_of_scope };
  Cause cause = freed;
  const events::Place* place = nullptr;  ///< Where it was freed.
  std::string name;                      ///< Of a variable, if it is known.
  bool is_allocated_again = false;       ///< Another heap block starts at the same address.
};

/// Follows a HostObject for as long as someone keeps the watch.
class HostWatch {
 public:
  virtual ~HostWatch() = default;
  /// Nothing while the object may still exist.
  virtual std::optional<HostEnding> ending() const = 0;

  /// Called with the line that has freed a heap block, before the program's next call does
  /// anything.
  std::function<void(const events::Place*)> on_free;
};

/// The times that a thread has read a clock since its last call.
struct ClockReadings {
  std::uint64_t count = 0;
  const events::Place *first = nullptr, *last = nullptr;  ///< Null if unknown.
};

}  // namespace warpwise::device
