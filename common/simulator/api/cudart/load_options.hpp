/// @file
/// The options with which device code is loaded. The driver API gives them the same numbers.
#pragma once

#include <string>
#include <vector>

#include "simulator/device/call.hpp"

namespace warpwise::cudart {

/// JIT options or library options.
struct LoadOptions {
  LoadOptions() = default;
  template <class Option>
  LoadOptions(const Option* first, void** their_values, unsigned count)
      : names(first, first ? first + count : first),
        values(their_values),
        lacks_names(count != 0 && !first) {}

  std::vector<int> names;
  void** values = nullptr;
  bool lacks_names = false;
};

void require_known_options(device::Call& call, const LoadOptions& jit,
                           const LoadOptions& loading = {});
/// For a thread. 0 if `jit` sets no limit.
unsigned most_registers(const LoadOptions& jit);
/// Fills the buffers that `jit` gives for the compiler's logs.
void write_jit_logs(const LoadOptions& jit, const std::string& errors);

}  // namespace warpwise::cudart
