/// @file
/// Routines: work that a library such as cuBLAS does on the device. Its stand-in computes on the
/// host, and the checks treat the work like a kernel.
#pragma once

#include <functional>
#include <string>

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// Memory that a routine uses: `runs` runs of `length` elements, which start `step` elements apart.
struct Operand {
  std::string name;  ///< That of the parameter.
  std::uint64_t address = 0;
  std::uint64_t element_bytes = 0;
  std::uint64_t length = 1, runs = 1, step = 0;
  std::uint64_t access_bytes = 0;  ///< If it uses several elements at once, and so must be aligned.
  std::string extent_advice;  ///< How the arguments gave it this size, in case it does not fit.
  std::string host_advice;    ///< In place of the usual advice, in case it is in host memory.
  std::string read_advice;    ///< Why it is read, in case nothing has written it.
};

enum class Use { reads, writes, updates };

/// A routine whose turn in its stream has come.
class RunningRoutine {
 public:
  /// The operand's first byte, or null if this or an earlier operand cannot be used. Reach the
  /// inputs first: an output counts as written from here on.
  virtual std::uint8_t* reach(const Operand& operand, Use use) = 0;
  /// Reports an error at the routine's line.
  virtual void report(std::string kind, std::string message) = 0;
  /// Adds to the modelled time.
  virtual void count_operations(std::uint64_t multiply_adds) = 0;

 protected:
  ~RunningRoutine() = default;
};

/// A graph may keep it and run it many times, so it must own what it uses.
using RoutineBody = std::function<void(RunningRoutine&)>;

void launch_routine(Call& call, Handle stream, RoutineBody body);

/// Waits for the work in `stream`, as a library does before it gives the host a result.
void wait_for_routine(Call& call, Handle stream);

/// Who can follow a pointer.
enum class Reach { host, device, both };
Reach reach_of(Call& call, const void* pointer);

/// Fails, with `advice`, if the host would crash on following `pointer`, the argument `name`.
void require_host_pointer(Call& call, const void* pointer, const char* name, const char* advice);

}  // namespace warpwise::device
