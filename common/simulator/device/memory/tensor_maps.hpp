/// @file
/// Tensor maps, which describe to a bulk copy how a tensor is cut into tiles.
#pragma once

#include <array>

#include "simulator/device/call.hpp"

namespace warpwise::device {

inline constexpr unsigned kMostTensorDimensions = 5;

/// The simulator keeps this in a `CUtensorMap`, whose bytes are opaque. Dimension 0 is innermost.
struct TensorMap {
  std::uint64_t address = 0;
  std::array<std::uint64_t, kMostTensorDimensions> sizes{};        ///< In elements.
  std::array<std::uint64_t, kMostTensorDimensions - 1> strides{};  ///< In bytes, from dimension 1.
  std::array<std::uint32_t, kMostTensorDimensions> box{};          ///< A tile's size, in elements.
  std::array<std::uint8_t, kMostTensorDimensions> steps{};         ///< Through a tile, in elements.
  std::uint8_t rank = 0;
  std::uint8_t element_bytes = 0;
  std::uint8_t element_type = 0;      ///< A `CUtensorMapDataType`.
  std::uint8_t interleave_bytes = 0;  ///< 0 for none, like `swizzle_bytes`.
  std::uint8_t swizzle_bytes = 0;
  bool fills_with_nan = false;
};

/// Fails with the rule that `map` breaks, if it does.
void check_tensor_map(Call& call, const TensorMap& map);

}  // namespace warpwise::device
