/// @file
/// The contract of practice problem 21a: simulate heat in a plate that is divided among devices.
#pragma once

/// The most strips that spread_heat() is ever asked to use.
inline constexpr int kMostStrips = 16;

/// The temperatures of a grid of cells.
struct HeatPlate {
  float* cells;  ///< Row-major, in pinned host memory. Each value is from 0 to 100.
  int rows;      ///< From 1 to 16,384.
  int cols;      ///< From 1 to 16,384.
};

/// Advances a plate by `steps` steps, in place, and returns when the result is there.
///
/// In one step, every cell becomes the mean of five values from before the step: its own, and
/// those above, below, left and right of it. A neighbour outside the plate counts as 0. The
/// precision of `float` is enough.
///
/// The plate is divided into `strips` strips of whole rows, and strip `s` is computed on device
/// `devices[s]`. The calling thread makes all the CUDA calls.
///
/// - The strips have about the same number of rows. With 97 rows and 256 columns, each device does
///   at least two thirds of the work that equal strips would give it, and a launch has at least 128
///   threads that share the work. A device that is not in the list does none.
/// - The strips stay on their devices. At most `4 * rows + 8 * strips * steps` rows are copied in
///   all, counting those that kernels read or write in `plate.cells` directly.
/// - With a large plate on two devices, both run a kernel for at least a third of the modelled time
///   in which at least one of them does.
///
/// Afterwards, even after an exception, the device that was current is current again. When the
/// function returns, it has freed all the memory that it allocated.
///
/// @param plate    holds the temperatures at the start, and receives those at the end
/// @param steps    0 or more
/// @param devices  `strips` numbers of devices, in host memory; a number may occur several times
/// @param strips   from 1 to #kMostStrips, and at most `plate.rows`
/// @throws warpwise::CudaError if a CUDA call or a kernel fails on any of those devices
void spread_heat(HeatPlate plate, int steps, const int* devices, int strips);
