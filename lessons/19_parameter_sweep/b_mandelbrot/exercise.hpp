/// @file
/// The contract of practice problem 19b: draw the Mandelbrot set, with few inactive lanes.
#pragma once

/// A rectangle of the plane, divided into pixels. The pixel in row `row` and column `col` stands
/// for the point with `cx = left + col * step` and `cy = top - row * step`.
struct MandelbrotView {
  float left;  ///< `cx` in column 0.
  float top;   ///< `cy` in row 0.
  float step;  ///< The distance between neighbouring pixels, above 0.
  int width;   ///< The number of columns, from 0 to 65,535.
  int height;  ///< The number of rows, from 0 to 65,535. There are fewer than 2^31 pixels.
};

/// The view on which the goals of escape_counts() are measured, with a `limit` of 256.
constexpr MandelbrotView kMeasuredView{-0.375F, 1.125F, 1.0F / 128, 64, 64};

/// Computes the escape count of every pixel, in `float` or `double` arithmetic.
///
/// Start with `x = 0` and `y = 0`. One iteration replaces the pair by `x * x - y * y + cx` and
/// `2 * x * y + cy`. The escape count is the number of iterations after which `x * x + y * y` is
/// first greater than 4, or `limit` if that is less. Any count that rounding can explain is right.
///
/// On #kMeasuredView, a launch has at least 1,024 threads that share the work, and on average at
/// least 45% of a warp's 32 lanes are active in an instruction. The function frees any memory that
/// it allocates, and may return before its kernels have finished.
///
/// @param counts  `view.height` rows of `view.width` elements, row-major, in device memory; what it
///                held before is ignored
/// @param view    the pixels; if there are none, the function does nothing
/// @param limit   the most iterations for one pixel, from 1 to 65,536
/// @throws warpwise::CudaError if a launch fails
void escape_counts(int* counts, MandelbrotView view, int limit);
