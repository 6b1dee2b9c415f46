/// @file
/// Copies and memsets of up to three dimensions, which all the API's variants come down to.
#pragma once

#include <optional>

#include "simulator/device/call.hpp"
#include "simulator/device/streams/timeline.hpp"

namespace warpwise::device {

/// One end of a copy.
struct CopyEnd {
  std::uint64_t address = 0;
  std::uint64_t pitch = 0;        ///< Bytes from row to row.
  std::uint64_t slice_pitch = 0;  ///< Bytes from slice to slice.
};

struct CopySize {
  std::uint64_t width = 0;  ///< In bytes.
  std::uint64_t height = 1, depth = 1;
};

inline bool is_empty(CopySize size) {
  return size.width == 0 || size.height == 0 || size.depth == 0;
}

/// In the order of `cudaMemcpyKind`.
enum class Direction : int {
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  inferred
};

/// Byte `x` of row `y` of slice `z`.
struct Position {
  std::uint64_t x = 0, y = 0, z = 0;
};

/// The stream of an asynchronous call; nothing for a synchronous one.
using AsyncStream = std::optional<Handle>;

/// What the runtime checks about a copy before it looks at the stream or the memory.
void require_plausible_copy(Call& call, CopyEnd to, CopyEnd from, CopySize size,
                            Direction direction);
/// For a copy that always has the device as its destination, or else as its source.
void require_direction(Call& call, Direction direction, bool is_to_device);

/// Fails unless these bytes lie within one buffer. `role` is "source" or "destination".
void require_within_buffer(Call& call, CopyEnd at, CopySize size, const char* role);

/// The work of a copy, checked but not issued. It does nothing if `size` is empty.
Job copy_job(Call& call, CopyEnd to, CopyEnd from, CopySize size, Direction direction);
/// The same for a memset that repeats the low `value_bytes` of `value`.
Job fill_job(Call& call, CopyEnd to, unsigned value, unsigned value_bytes, CopySize size);

void copy(Call& call, CopyEnd to, CopyEnd from, CopySize size, Direction direction,
          AsyncStream stream);
void fill(Call& call, CopyEnd to, int value, CopySize size, AsyncStream stream,
          unsigned value_bytes = 1);

/// A copy that is ordered against all work on both devices.
void copy_between_devices(Call& call, CopyEnd to, int to_device, CopyEnd from, int from_device,
                          CopySize size);

/// The end of a copy that lies in an array.
CopyEnd in_array(Call& call, const void* array, Position position, CopySize size);

}  // namespace warpwise::device
