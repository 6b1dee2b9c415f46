/// @file
/// Spreads heat on the CPU, and recognises the results of the usual mistakes.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "testing/mismatch.hpp"
#include "testing/reference.hpp"

namespace warpwise::testing {

/// The temperatures after `steps` steps. Only the rows of `shape` take part; any others stay.
inline Reference after_steps(const std::vector<float>& start, Shape shape, int steps) {
  std::vector<double> cells(start.begin(), start.end());
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> before = cells;
    for (int row = 0; row < shape.rows; ++row) {
      for (int col = 0; col < shape.cols; ++col) {
        const double* cell = &before[row * shape.cols + col];
        double sum = *cell;
        if (row > 0) sum += cell[-shape.cols];
        if (row < shape.rows - 1) sum += cell[shape.cols];
        if (col > 0) sum += cell[-1];
        if (col < shape.cols - 1) sum += cell[1];
        cells[row * shape.cols + col] = sum / 5;
      }
    }
  }
  // A mean does not enlarge earlier errors, so each step only adds its own roundings.
  return {cells, std::vector<double>(cells.size(), rounding_bound(8 * steps, 100))};
}

/// The same, but a cell may hold any number if another strip can have reached it in `steps` steps.
inline Reference right_away_from_borders(const std::vector<float>& start, Shape shape, int steps,
                                         int strips) {
  Reference cells = after_steps(start, shape, steps);
  for (int strip = 1; strip < strips; ++strip) {
    const int border = shape.rows / strips * strip;
    std::fill_n(&cells.tolerances[(border - steps) * shape.cols], 2 * steps * shape.cols, INFINITY);
  }
  return cells;
}

/// `start` must outlive the suspects.
inline std::vector<Suspect> usual_mistakes(const std::vector<float>& start, Shape shape, int steps,
                                           int strips) {
  std::vector<Suspect> suspects;
  const auto add = [&](const char* explanation, int rows, int made) {
    suspects.push_back(
        {explanation, [=, &start] { return after_steps(start, {rows, shape.cols}, made); }});
  };
  add("The plate is unchanged. The result must be copied back from the array that the last step "
      "wrote.",
      shape.rows, 0);
  if (steps > 1) {
    add("This is the plate after one step. Each step must read what the step before it wrote.",
        shape.rows, 1);
    add("This is the plate one step too early. Copy back the array that the last step wrote.",
        shape.rows, steps - 1);
  }
  if (shape.rows % strips != 0) {
    add("The last rows belong to no strip. If the division leaves a remainder, some strips need "
        "one more row.",
        shape.rows / strips * strips, steps);
  } else if (strips > 1 && shape.rows / strips > steps) {
    suspects.push_back(
        {steps == 1 ? "Only the rows next to another strip are wrong. Before the first step, each "
                      "halo needs the nearest row that the neighbouring strip owns."
                    : "Only the rows near another strip are wrong, so the halos are out of date. "
                      "Exchange them before every step, between the arrays that this step reads.",
         [=, &start] { return right_away_from_borders(start, shape, steps, strips); }});
  }
  return suspects;
}

}  // namespace warpwise::testing
