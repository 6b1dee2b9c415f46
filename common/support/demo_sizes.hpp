/// @file
/// How the demos choose the size of their work.
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "support/cuda_check.hpp"

namespace warpwise {

/// Whether `device` is the simulator, which needs small inputs and whose times are modelled.
inline bool is_simulated(const cudaDeviceProp& device) {
  return std::string_view(device.name).ends_with(" (simulated)");
}

/// `most`, halved until that many elements take at most half of the current device's free memory.
/// It is never less than 1.
inline int length_that_fits(int most, std::size_t bytes_per_element) {
  std::size_t free = 0;
  std::size_t total = 0;
  CUDA_CHECK(cudaMemGetInfo(&free, &total));
  int length = most;
  while (length > 1 && bytes_per_element * length > free / 2) length /= 2;
  return length;
}

/// The program's only argument, a size from 1 to `largest`, or `usual` if there is no argument.
/// For anything else it says what is allowed on standard error, and returns 0.
inline int size_argument(int argc, const char* const* argv, int usual, int largest) {
  if (argc < 2) return usual;
  char* rest = nullptr;
  const long size = std::strtol(argv[1], &rest, 10);
  if (argc == 2 && *rest == '\0' && size >= 1 && size <= largest) return static_cast<int>(size);
  std::fprintf(stderr, "Give one size, from 1 to %d.\n", largest);
  return 0;
}

}  // namespace warpwise
