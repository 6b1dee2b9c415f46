#include "simulator/device/memory/tensor_maps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpwise::device {

void check_tensor_map(Call& call, const TensorMap& map) {
  constexpr std::uint64_t kMostSize = std::uint64_t{1} << 32, kStrideLimit = std::uint64_t{1} << 40;
  constexpr std::uint64_t kMostBox = 256, kMostStep = 8, kGranule = 16;
  const std::uint64_t alignment = std::max<std::uint64_t>(kGranule, map.interleave_bytes);
  const auto require_count = [&](const char* array, int i, std::uint64_t count,
                                 std::uint64_t most) {
    call.require(count >= 1 && count <= most,
                 fmt::format("{}[{}] is not from 1 to {}", array, i, most));
  };

  call.require(map.interleave_bytes == 0 || map.rank >= 3,
               "an interleaved tensor needs at least 3 dimensions");
  call.require(map.address % alignment == 0,
               fmt::format("the tensor's address is not a multiple of {}", alignment));
  std::uint64_t tile_bytes = map.element_bytes;
  for (int i = 0; i < map.rank; ++i) {
    require_count("globalDim", i, map.sizes[i], kMostSize);
    require_count("boxDim", i, map.box[i], kMostBox);
    require_count("elementStrides", i, map.steps[i], kMostStep);
    tile_bytes *= map.box[i] / map.steps[i];
  }
  for (int i = 0; i + 1 < map.rank; ++i) {
    call.require(map.strides[i] % alignment == 0 && map.strides[i] < kStrideLimit,
                 fmt::format("globalStrides[{}] is {}, not a multiple of {} below 2^40. Strides "
                             "count bytes, and the first is that of dimension 1",
                             i, map.strides[i], alignment));
  }
  const std::uint64_t row_bytes = std::uint64_t{map.box[0]} * map.element_bytes;
  call.require(row_bytes % kGranule == 0,
               fmt::format("a tile's row has {} bytes, not a multiple of {}", row_bytes, kGranule));
  call.require(
      map.interleave_bytes != 0 || map.swizzle_bytes == 0 || row_bytes <= map.swizzle_bytes,
      fmt::format("a tile's row has {} bytes, more than the swizzle's {}", row_bytes,
                  map.swizzle_bytes));
  call.require(tile_bytes <= static_cast<std::uint64_t>(call.profile().shared_per_multiprocessor),
               fmt::format("a tile of {} bytes does not fit in shared memory", tile_bytes));
}

}  // namespace warpwise::device
