/// @file
/// Through which argument or array each memory instruction of a kernel goes. Two names for the same
/// bytes give the same addresses, so only this tells them apart.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace warpwise::events {

struct AddressOrigin {
  int argument = 0;                  ///< Counts from 1; 0 if it is none, or not known.
  std::uint64_t pointer_offset = 0;  ///< Of that pointer, among the bytes of all arguments.
  std::uint8_t shared_array = 0;     ///< Counts AddressOrigins::shared_arrays from 1, or is 0.
  bool writes = false;
  bool is_read_only = false;   ///< A load that assumes that the kernel never writes these bytes.
  bool is_restricted = false;  ///< The compiler assumed so for `__restrict__`; it is no `__ldg`.
};

struct AddressOrigins {
  /// An array that is declared `extern __shared__`.
  struct SharedArray {
    std::string name;
    bool is_read = false, is_written = false;
  };

  /// Nothing is known about the instructions of the functions that the kernel calls.
  AddressOrigin of(std::uint32_t site) const {
    return site - first_site < sites.size() ? sites[site - first_site] : AddressOrigin{};
  }

  std::uint32_t first_site = 0;
  std::vector<AddressOrigin> sites;
  std::vector<SharedArray> shared_arrays;
  /// Whether the value of a load may be used after a store. It is slow.
  std::function<bool(std::uint32_t load, std::uint32_t store)> is_used_after;
};

}  // namespace warpwise::events
