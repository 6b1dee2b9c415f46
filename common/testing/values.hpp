/// @file
/// Compares what an answer computed with the reference.
#pragma once

#include <string>
#include <vector>

#include "testing/arrays.hpp"
#include "testing/mismatch.hpp"
#include "testing/reference.hpp"

namespace warpwise::testing {

/// Fails the test with describe_mismatch() unless every element is right.
void expect_values(Observed observed, const Reference& reference,
                   const std::vector<Suspect>& suspects = {});

/// The same for numbers that the test has fetched itself, which messages call `name`.
template <typename T>
void expect_values(const std::string& name, Shape shape, const std::vector<T>& values,
                   const Reference& reference, const std::vector<Suspect>& suspects = {}) {
  Observed observed{name, shape, std::vector<double>(values.begin(), values.end()),
                    std::vector<char>(values.size())};
  for (std::size_t i = 0; i < values.size(); ++i) {
    // A byte has so few values that a right one may look like the mark.
    const bool is_right_byte =
        sizeof(T) == 1 && i < reference.values.size() && observed.values[i] == reference.values[i];
    observed.written[i] = is_right_byte || !is_poison(&values[i], sizeof(T));
  }
  expect_values(std::move(observed), reference, suspects);
}

/// The same for an Output of numbers.
template <typename T>
void expect_values(const Output<T>& output, const Reference& reference,
                   const std::vector<Suspect>& suspects = {}) {
  expect_values(output.name(), output.shape(), output.values(), reference, suspects);
}

}  // namespace warpwise::testing
