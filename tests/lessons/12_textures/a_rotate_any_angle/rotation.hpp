/// @file
/// Rotates an image on the CPU: by the contract, or with one of the usual mistakes.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "testing/reference.hpp"
#include "testing/shapes.hpp"

namespace warpwise::testing {

/// The point that the image turns about.
enum class Pivot { middle, rounded_down, corner };

/// The defaults are the contract.
struct Rotation {
  double angle_factor = 1;
  Pivot pivot = Pivot::middle;
  double before = 0.5;  ///< Added to the column and the row.
  double after = 0;     ///< Added to the rotated point.
  bool blends = true;
  bool clamps_x = false;
  bool clamps_y = false;
  bool cuts_edges = false;  ///< A point outside the source gives 0.
};

/// What a texture of `pixels` returns at a point.
inline double fetch(const float* pixels, Shape shape, double x, double y, const Rotation& method) {
  const auto texel = [&](int col, int row) -> double {
    if (method.clamps_x) col = std::clamp(col, 0, shape.cols - 1);
    if (method.clamps_y) row = std::clamp(row, 0, shape.rows - 1);
    const bool is_inside = col >= 0 && col < shape.cols && row >= 0 && row < shape.rows;
    return is_inside ? pixels[row * shape.cols + col] : 0;
  };
  if (method.cuts_edges && (x < 0 || x >= shape.cols || y < 0 || y >= shape.rows)) return 0;
  if (!method.blends) return texel(std::floor(x), std::floor(y));
  const int left = std::floor(x - 0.5);
  const int top = std::floor(y - 0.5);
  const double right = x - 0.5 - left;
  const double below = y - 0.5 - top;
  return (1 - below) * ((1 - right) * texel(left, top) + right * texel(left + 1, top)) +
         below * ((1 - right) * texel(left, top + 1) + right * texel(left + 1, top + 1));
}

/// The image after a clockwise rotation by `angle`.
inline Reference rotated(const std::vector<float>& pixels, Shape shape, double angle,
                         const Rotation& method = {}) {
  // The hardware rounds the position on two axes, and then four weights, each by at most 1/512. The
  // second term allows for 16 roundings of a float coordinate, which grow with the image.
  const double tolerance = 3.0 / 256 + 1e-6 * (shape.rows + shape.cols);
  const auto pivot_of = [&](int side) {
    if (method.pivot == Pivot::corner) return 0.0;
    return method.pivot == Pivot::middle ? side / 2.0 : std::floor(side / 2.0);
  };
  const double pivot_x = pivot_of(shape.cols);
  const double pivot_y = pivot_of(shape.rows);
  const double cosine = std::cos(angle * method.angle_factor);
  const double sine = std::sin(angle * method.angle_factor);
  Reference image;
  for (int row = 0; row < shape.rows; ++row) {
    for (int col = 0; col < shape.cols; ++col) {
      const double u = col + method.before - pivot_x;
      const double v = row + method.before - pivot_y;
      const double x = pivot_x + u * cosine + v * sine + method.after;
      const double y = pivot_y - u * sine + v * cosine + method.after;
      image.push_back(fetch(pixels.data(), shape, x, y, method), tolerance);
    }
  }
  return image;
}

}  // namespace warpwise::testing
