/// @file
/// Finds the PTX in the container that nvcc embeds in a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "simulator/ptx/decompression.hpp"

namespace warpwise::ptx {

/// PTX or machine code for one architecture.
struct FatbinPart {
  std::string_view content;
  std::uint32_t architecture = 0;
  bool is_ptx = false;
  Compression compression = Compression::none;
  std::uint64_t unpacked_bytes = 0;
};

/// The whole fatbin that begins at `start`, by the size in its header.
/// @throws ReadError if `start` is not a fatbin.
std::string_view fatbin_at(const void* start);

/// @throws ReadError if `fatbin` is damaged.
std::vector<FatbinPart> parts_of(std::string_view fatbin);

/// The newest PTX that a card of this `architecture` can run, or else the oldest.
/// @throws ReadError if there is no PTX, or it is damaged.
std::string ptx_for(const std::vector<FatbinPart>& parts, std::uint32_t architecture);

}  // namespace warpwise::ptx
