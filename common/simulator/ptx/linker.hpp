/// @file
/// Joins the modules of a program that was built with separate compilation (`-rdc=true`).
#pragma once

#include <vector>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {

/// Comes before the number that tells apart two units' own symbols of the same name.
inline constexpr char kUnitMark = '#';

/// One module with the first definition of each name. A declaration stays only if no unit defines
/// its name.
Module link(std::vector<Module> units);

}  // namespace warpwise::ptx
