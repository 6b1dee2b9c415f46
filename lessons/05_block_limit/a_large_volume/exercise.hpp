/// @file
/// The contract of practice problem 05a: copy a box out of a volume, however large they are.
#pragma once

/// The size of a volume: `depth` row-major slices, stored one after another. No side is over
/// 4,000,000.
struct VolumeSize {
  int width;   ///< The number of voxels in a row, along x.
  int height;  ///< The number of rows in a slice, along y.
  int depth;   ///< The number of slices, along z.
};

/// The position of one element of a volume.
struct Voxel {
  int x;  ///< Its column.
  int y;  ///< Its row.
  int z;  ///< Its slice.
};

/// Copies a box of `in` to `out` with kernels, and waits for the result.
///
/// Voxel (x, y, z) of `out` becomes voxel (corner.x + x, corner.y + y, corner.z + z) of `in`. The
/// box lies inside `in`. If one of its sides is 0, the function does nothing.
///
/// It makes at most 100 launches. At least 512 threads share the work on a box of 64 x 64 x 4. It
/// reads only the box, and its work does not grow with the size of `in`.
///
/// @param in  a volume in device memory, which stays unchanged
/// @param in_size  the size of `in`, which may have more than 2^32 voxels
/// @param out  device memory that receives the box; what it held before is ignored
/// @param out_size  the size of the box, which has fewer than 2^31 voxels
/// @param corner  where the box starts in `in`
/// @throws warpwise::CudaError if a launch is refused, or a kernel fails while it runs
void crop_volume(const float* in, VolumeSize in_size, float* out, VolumeSize out_size,
                 Voxel corner);
