/// @file
/// The contract of practice problem 08a: a matrix product whose caller chooses the tile.
#pragma once

/// Computes the matrix product `c = a * b` through square tiles in shared memory.
///
/// All three matrices are row-major and already in device memory. No size is over 65,535, and each
/// matrix has fewer than 2^31 elements. The function may return before the kernel has finished. If
/// `m` or `n` is 0 it does nothing.
///
/// - A block has at most `32 * tile * tile` bytes of shared memory: four times what two tiles need.
/// - If all three sizes are multiples of `tile`, at most `3 * m * n * k / tile` floats are loaded
///   from global memory.
/// - Many threads share the work: at least 128 for `m` = `k` = 48, `n` = 72 and `tile` = 24. They
///   read the tiles from shared memory.
///
/// @param a     the left factor, `m` rows by `k` columns, which stays unchanged
/// @param b     the right factor, `k` rows by `n` columns, which stays unchanged
/// @param c     receives the product, `m` rows by `n` columns; what it held before is ignored
/// @param m, n  the size of `c`, which need not be a multiple of `tile`
/// @param k     the number of terms in each sum; if it is 0, every element of `c` becomes 0
/// @param tile  the side of a tile: any number from 1 to 32
/// @throws warpwise::CudaError if the launch fails
void multiply_with_tile(const float* a, const float* b, float* c, int m, int n, int k, int tile);
