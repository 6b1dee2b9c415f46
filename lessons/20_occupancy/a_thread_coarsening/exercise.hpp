/// @file
/// The contract of practice problem 20a: a map of electric potential, with few loads.
#pragma once

/// A charged atom above the plane of the map. `alignas(16)` makes its address a multiple of 16, so
/// that one instruction can load all of its 16 bytes.
struct alignas(16) ChargedAtom {
  float x;       ///< The position along a row of the map.
  float y;       ///< The position along a column of the map.
  float z;       ///< The height above the map, at least 0.5.
  float charge;  ///< It may be negative.
};

/// Computes the potential at every point of a map.
///
/// The point in row `row` and column `col` is at `x = col`, `y = row` and `z = 0`. Its potential is
/// the sum, over all atoms, of the atom's charge divided by its distance from the point. The result
/// may have the rounding errors of `float` arithmetic and of `rsqrtf`.
///
/// These goals are measured with 64 rows, 1,024 columns and 256 atoms:
/// - For each pair of a point and an atom, threads load at most 5 bytes from global and shared
///   memory together.
/// - A launch has at least 2,048 threads that share the work.
/// - The stores to `potential` touch at most 1.25 times the sectors that they need.
///
/// The function frees any memory that it allocates, and may return before its kernels have
/// finished.
///
/// @param atoms      `count` atoms in device memory, which stay unchanged
/// @param count      from 0 to 65,535; with no atoms, every potential is 0
/// @param potential  `rows` by `cols` elements, row-major, in device memory from `cudaMalloc`; what
///                   it held before is ignored
/// @param rows, cols  each from 0 to 65,535, with fewer than 2^31 points; if either is 0, the
///                    function does nothing
/// @throws warpwise::CudaError if a launch fails
void potential_map(const ChargedAtom* atoms, int count, float* potential, int rows, int cols);
