/// @file
/// Finds registers that can share their storage.
#pragma once

#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {

/// For each register, the one whose storage it uses: itself, or another of the same width that is
/// never in use at the same time.
///
/// nvcc names a new register for nearly every result, and storage for all of them outgrows the
/// CPU's cache. Only registers that are set and used in one stretch without a label are shared.
std::vector<int> share_registers(const Function& function);

/// How a function uses a register.
enum class RegisterUse {
  long_lived,
  short_lived,  ///< It is set and used in one stretch without a label.
  named_once,   ///< So it is never set, or never read.
};

std::vector<RegisterUse> register_uses(const Function& function);

}  // namespace warpwise::ptx
