/// @file
/// The contract of practice problem 12a: rotate an image by any angle.
#pragma once

/// Rotates a grey image about its middle, and returns when the result is there.
///
/// Both images are row-major, with the top row first, and in ordinary host memory. The middle is
/// the point `(width / 2.0, height / 2.0)`, where the centre of a pixel is at its column and row
/// plus 0.5. Each pixel of the target is the source's value at the point that the rotation moves
/// to the pixel's centre. That value is interpolated bilinearly, and pixels outside the source
/// count as 0. The texture unit's precision is enough: a pixel may be wrong by
/// `3.0 / 256 + 1e-6 * (width + height)`.
///
/// The threads read the source through a texture. For an image of 96 x 64 pixels or more, at least
/// 256 threads share the work. When the function returns, it has freed all the memory that it
/// allocated. If `width` or `height` is 0 it does nothing.
///
/// @param source         values from 0 to 1, which stay unchanged
/// @param target         receives the rotated image; what it held before is ignored
/// @param width, height  the size of both images, each at most 16,384
/// @param angle          in radians, from -100 to 100; a positive angle turns the image clockwise
/// @throws warpwise::CudaError if a CUDA call or the kernel fails
void rotate_by_angle(const float* source, float* target, int width, int height, float angle);
