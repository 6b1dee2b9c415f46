/// @file
/// Unpacks the PTX that nvcc compresses by default.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpwise::ptx {

/// CUDA 13 uses zstd, and earlier toolkits LZ4.
enum class Compression : std::uint8_t { none, lz4, zstd };

/// @throws ReadError if `packed` does not hold exactly `bytes` bytes, or more than 512 MiB.
std::string decompress(Compression method, std::string_view packed, std::uint64_t bytes);

}  // namespace warpwise::ptx
