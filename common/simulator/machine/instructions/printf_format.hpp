/// @file
/// Turns the format and the arguments of a kernel's `printf` into text, with the faults of an H100.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "simulator/events/events.hpp"

namespace warpwise::machine {

/// The memory that one thread's `printf` reads.
class PrintfMemory {
 public:
  virtual ~PrintfMemory() = default;

  /// The bytes at `offset` in the list of arguments; nothing if the caller did not put them there.
  virtual std::optional<std::uint64_t> listed(std::uint64_t offset, std::uint64_t bytes) const = 0;
  virtual std::string string_at(std::uint64_t address) const = 0;
};

struct Formatted {
  std::string text;
  int arguments = 0;                         ///< How many were used, which `printf` returns.
  std::optional<events::FormatFault> fault;  ///< The first one.
};

Formatted format_on_device(std::string_view format, const PrintfMemory& memory);

}  // namespace warpwise::machine
