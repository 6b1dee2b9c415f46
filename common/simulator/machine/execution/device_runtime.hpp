/// @file
/// A kernel's calls of the CUDA runtime, which the machine passes on to whoever launched it.
#pragma once

#include <optional>
#include <string_view>

#include "simulator/events/events.hpp"

namespace warpwise::machine {

/// One thread's call.
class RuntimeCall {
 public:
  virtual ~RuntimeCall() = default;

  /// The symbol that the PTX calls.
  virtual std::string_view callee() const = 0;
  virtual events::WarpAt at() const = 0;
  virtual int lane() const = 0;

  virtual std::uint64_t argument(std::size_t index) const = 0;
  virtual events::Dim dim_argument(std::size_t index) const = 0;
  /// Writes the low `bytes` of `value` to a generic address. False if nothing is there.
  virtual bool store(std::uint64_t address, std::uint64_t value, std::uint64_t bytes) const = 0;
};

class DeviceRuntime {
 public:
  virtual ~DeviceRuntime() = default;

  /// What the function returns, or nothing if it is not implemented.
  virtual std::optional<std::uint64_t> serve(const RuntimeCall& call) = 0;
};

}  // namespace warpwise::machine
