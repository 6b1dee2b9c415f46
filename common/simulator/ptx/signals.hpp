/// @file
/// Tells which loads and stores with a cache hint may be signals between threads.
///
/// A hint such as `.cg` orders nothing. But before PTX had a memory model, libraries went past the
/// L1 cache to set and poll flags, and that still works on every card.
#pragma once

#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {

/// For each instruction, whether it goes past the L1 cache and may set or read a flag.
std::vector<bool> hinted_signals(const Function& function);

}  // namespace warpwise::ptx
