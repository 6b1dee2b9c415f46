#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using report::Counters;
using Values = std::vector<float>;

constexpr ProductShape kSmallShape{5, 7, 4};
constexpr ProductShape kMeasuredShape{256, 256, 128};

enum class Mistake { none, no_bias, no_relu, relu_first, bias_of_row, weights_as_b };

Values transposed(const Values& matrix, Shape shape) {
  Values result(matrix.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    result[i % shape.cols * shape.rows + i / shape.cols] = matrix[i];
  }
  return result;
}

// ReLU makes no error larger. The bias may be the first term of a sum, and share all its roundings.
Reference layer_of(const Values& x, const Values& weights, const Values& bias, ProductShape shape,
                   Mistake mistake) {
  Reference y = product_of(
      x, mistake == Mistake::weights_as_b ? weights : transposed(weights, {shape.n, shape.k}),
      shape);
  for (std::size_t i = 0; i < y.values.size(); ++i) {
    const std::size_t index = (mistake == Mistake::bias_of_row ? i / shape.n : i) % shape.n;
    const double added = mistake == Mistake::no_bias ? 0 : bias[index];
    double& value = y.values[i];
    y.tolerances[i] +=
        rounding_bound(shape.k + 1, std::abs(added)) + rounding_bound(1, std::abs(value));
    if (mistake == Mistake::relu_first) value = std::max(value, 0.0);
    value += added;
    if (mistake != Mistake::relu_first && mistake != Mistake::no_relu) value = std::max(value, 0.0);
  }
  return y;
}

Trial check_layer(ProductShape shape) {
  // Values around 0, so that ReLU changes about half of the results.
  const auto input = [](const char* name, Shape size) {
    return Input<float>(name, size, random_values(size.size(), -1, 1));
  };
  const Input<float> x = input("x", shape.a());
  const Input<float> weights = input("weights", {shape.n, shape.k});
  const Input<float> bias = input("bias", {1, shape.n});
  const Output<float> y("y", shape.c());
  Trial trial = run_trial(to_string(shape), [&] {
    dense_relu_layer(x.data(), weights.data(), bias.data(), y.data(), shape.m, shape.n, shape.k);
  });
  const auto result = [&](Mistake mistake) {
    return layer_of(x.values(), weights.values(), bias.values(), shape, mistake);
  };
  const auto suspect = [&](Mistake mistake, const char* explanation) {
    return Suspect{explanation, [&, mistake] { return result(mistake); }};
  };
  expect_values(
      y, result(Mistake::none),
      {suspect(Mistake::no_bias, "The bias is not added."),
       suspect(Mistake::no_relu, "Negative results are stored. ReLU replaces them by 0."),
       suspect(Mistake::relu_first, "ReLU is applied before the bias is added. It must come last."),
       suspect(Mistake::bias_of_row,
               "The bias is chosen by the row of y. It belongs to the column."),
       suspect(Mistake::weights_as_b,
               "weights is read as a matrix of k rows and n columns, like b in lesson 25. It has n "
               "rows and k columns, so a term of column col is weights[col * k + term].")});
  expect_computed_by_kernels(trial);
  return trial;
}

// All tests of counters judge the same call, so it is made once.
const Trial& measured_trial() {
  require_simulator("count loads and stores");
  static const Trial trial = as_prerequisite([] {
    check_layer(kSmallShape);  // A wrong answer then fails without the long wait.
    return check_layer(kMeasuredShape);
  });
  return trial;
}

void expect_loads(Counter counter, const char* memory, double goal, const char* advice) {
  const Trial& trial = measured_trial();
  const double bytes = static_cast<double>(total(trial, counter)) /
                       static_cast<double>(kMeasuredShape.c().size() * kMeasuredShape.k);
  if (bytes > goal) {
    fail(fmt::format("For each multiply-add, threads load {:.3g} bytes from {} memory; the goal is "
                     "at most {}.\n{}",
                     bytes, memory, goal, advice),
         {trial.launches.back().location});
  }
  set_detail(fmt::format("{:.2f} bytes for each multiply-add", bytes));
}

TEST(DenseLayer, ComputesASmallLayer) { check_layer(kSmallShape); }

TEST(DenseLayer, ComputesLayersOfAnySize) {
  as_prerequisite([] { check_layer(kSmallShape); });
  for (const ProductShape shape : product_shapes()) check_layer(shape);
  for (const ProductShape shape : {ProductShape{131, 261, 10}, {261, 131, 9}}) check_layer(shape);
  for (const ProductShape shape : {ProductShape{3, 20, 0}, {0, 5, 4}, {5, 0, 4}})
    check_layer(shape);
}

TEST(DenseLayer, WritesEachResultOnce) {
  constexpr double kMostBytes = 6;
  const Trial& trial = measured_trial();
  const double bytes = static_cast<double>(total(trial, &Counters::global_store_bytes) +
                                           4 * total(trial, &Counters::global_atomics)) /
                       static_cast<double>(kMeasuredShape.c().size());
  if (bytes > kMostBytes) {
    fail(fmt::format("Kernels write {:.3g} bytes to global memory for each element of y; the goal "
                     "is at most {}.\nKeep each sum in a register until it is complete. Add the "
                     "bias and apply ReLU there, in the same kernel, and store only the result.",
                     bytes, kMostBytes),
         {trial.launches.back().location});
  }
  set_detail(fmt::format("{:.3g} bytes for each element", bytes));
}

TEST(DenseLayer, LoadsLittleFromSharedMemory) {
  expect_loads(
      &Counters::shared_load_bytes, "shared", 2.5,
      "A thread tile of P x P needs 8 / P bytes, if the thread reads its values for a term "
      "once and then multiplies every pair.");
}

TEST(DenseLayer, LoadsLittleFromGlobalMemory) {
  expect_loads(&Counters::global_load_bytes, "global", 0.25,
               "A block tile of T x T needs 8 / T bytes, if the block copies its parts of x and "
               "weights to shared memory. The loads of the bias come on top of that.");
}

TEST(DenseLayer, SharesTheWorkAmongThreads) {
  expect_threads_at_least(measured_trial(), 256, "Give each thread a small tile of y.");
}

TEST(DenseLayer, FreesItsMemoryAndThrowsIfALaunchIsRefused) {
  require_simulator("find leaks and make a launch fail");
  as_prerequisite([] { check_layer(kSmallShape); });
  expect_no_leaks();
  const Input<float> x("x", Shape{4, 4});
  const Input<float> weights("weights", Shape{4, 4});
  const Input<float> bias("bias", Shape{1, 4});
  const Output<float> y("y", Shape{4, 4});
  expect_refused_launch_is_thrown(
      [&] { dense_relu_layer(x.data(), weights.data(), bias.data(), y.data(), 4, 4, 4); });
}

}  // namespace
}  // namespace warpwise::testing
