/// @file
/// Inverts a batch on the CPU: by the contract, or with one of the usual mistakes.
#pragma once

#include <cmath>
#include <vector>

#include "testing/random.hpp"
#include "testing/reference.hpp"

namespace warpwise::testing {

/// A way to go wrong.
enum class Slip {
  none,
  first_matrix_only,
  left_half,
  transposed,
  rows_below_only,
  factor_overwritten
};

/// Random matrices whose diagonals, of either sign, are as large as the contract promises.
inline std::vector<float> dominant_matrices(int n, int count) {
  std::vector<float> values = random_values(static_cast<std::size_t>(count) * n * n);
  for (int row = 0; row < count * n; ++row) {
    float sum = 0;
    for (int col = 0; col < n; ++col) sum += std::abs(values[row * n + col]);
    float& diagonal = values[row * n + row % n];
    diagonal = std::copysign(1 + 2 * sum, diagonal);
  }
  return values;
}

/// Gauss-Jordan elimination on `n` rows of `2 * n` values.
inline void eliminate(double* augmented, int n, Slip slip) {
  const int width = 2 * n;
  for (int p = 0; p < n; ++p) {
    double* pivot_row = augmented + p * width;
    const double pivot = pivot_row[p];
    for (int col = 0; col < width; ++col) pivot_row[col] /= pivot;
    for (int r = slip == Slip::rows_below_only ? p : 0; r < n; ++r) {
      if (r == p) continue;
      double* row = augmented + r * width;
      const double factor = row[p];
      for (int col = 0; col < width; ++col) {
        row[col] -= (slip == Slip::factor_overwritten ? row[p] : factor) * pivot_row[col];
      }
    }
  }
}

/// The inverses, one after another.
inline Reference inverses_of(const std::vector<float>& matrices, int n, Slip slip = Slip::none) {
  // The contract's. Elimination errs by about n roundings times the condition number, which is
  // under 10 for the large random matrices: at most 32 * 6e-8 * 10 = 2e-5.
  constexpr double kTolerance = 1e-4;
  Reference inverses;
  std::vector<double> augmented(2 * n * n);
  const auto at = [&](int row, int col) -> double& { return augmented[row * 2 * n + col]; };
  for (std::size_t first = 0; first < matrices.size(); first += n * n) {
    for (int i = 0; i < n * n; ++i) {
      at(i / n, i % n) = matrices[(slip == Slip::first_matrix_only ? 0 : first) + i];
      at(i / n, n + i % n) = i / n == i % n ? 1 : 0;
    }
    eliminate(augmented.data(), n, slip);
    double largest = 0;
    for (int i = 0; i < n * n; ++i) largest = std::fmax(largest, std::fabs(at(i / n, n + i % n)));
    const int half = slip == Slip::left_half ? 0 : n;
    for (int i = 0; i < n * n; ++i) {
      inverses.push_back(slip == Slip::transposed ? at(i % n, n + i / n) : at(i / n, half + i % n),
                         kTolerance * largest);
    }
  }
  return inverses;
}

}  // namespace warpwise::testing
