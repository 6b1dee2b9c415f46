/// @file
/// Turns the format and the arguments of a kernel's `printf` into text, and finds the conversions
/// that a card gets wrong.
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

  /// Whether the call has any argument after the format.
  virtual bool has_list() const = 0;
  /// The bytes at `offset` in the list of arguments; nothing if the caller did not put them there.
  virtual std::optional<std::uint64_t> listed(std::uint64_t offset, std::uint64_t bytes) const = 0;
  /// Nothing if the kernel cannot reach `address`.
  virtual std::optional<std::string> string_at(std::uint64_t address) const = 0;
  virtual bool is_on_host(std::uint64_t address) const = 0;
};

struct Formatted {
  std::string text;
  int arguments = 0;                         ///< How many were used, which `printf` returns.
  std::optional<events::FormatFault> fault;  ///< The first one.
};

/// Where a card prints garbage, the text has the conversion itself.
Formatted format_on_device(std::uint64_t format_address, const PrintfMemory& memory);

}  // namespace warpwise::machine
