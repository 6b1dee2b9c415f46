/// @file
/// How cuRAND turns an engine's bits into uniform and normal numbers.
#pragma once

#include <cmath>
#include <numbers>
#include <type_traits>

#include "simulator/api/curand/engines.hpp"

namespace warpwise::curand {

/// Above 0, and at most 1.
template <class Real, class Engine>
Real uniform(Engine& engine) {
  if constexpr (std::is_same_v<Engine, Mrg32k3a>) {
    return static_cast<Real>(engine.next_residue() * 2.3283065498378288e-10);
  } else if constexpr (std::is_same_v<Real, float>) {
    return static_cast<float>(engine.next()) * 0x1p-32F + 0x1p-33F;
  } else {
    const std::uint64_t low = engine.next(), high = engine.next();
    return static_cast<double>(low ^ high << 21) * 0x1p-53 + 0x1p-54;
  }
}

/// Two independent numbers with mean 0 and deviation 1, by the method of Box and Muller.
template <class Real, class Engine>
std::array<Real, 2> normal_pair(Engine& engine) {
  const Real radius = std::sqrt(-2 * std::log(uniform<Real>(engine)));
  const Real angle = 2 * std::numbers::pi_v<Real> * uniform<Real>(engine);
  return {radius * std::sin(angle), radius * std::cos(angle)};
}

}  // namespace warpwise::curand
