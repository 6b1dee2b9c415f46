#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"
#include "testing/test_state.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

constexpr float kOld = 1000;  // What y holds before the call.

// A handle with a stream of its own, so that work which goes elsewhere shows in the timeline.
struct Blas {
  Blas() {
    require_success(cudaStreamCreate(&stream), "create a stream");
    if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) fail("The test could not start cuBLAS.");
    cublasSetStream(handle, stream);
  }
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas() {
    cublasDestroy(handle);
    cudaStreamDestroy(stream);
  }

  cudaStream_t stream = nullptr;
  cublasHandle_t handle = nullptr;
};

// The layer as the contract has it, unless one of the last members describes a mistake.
struct Layer {
  int batch, inputs, outputs, y_stride;
  bool is_w_transposed = false, is_y_transposed = false, ignores_stride = false;
  float beta = 0;

  Shape y_shape() const { return {std::max(batch, 1), y_stride}; }

  Reference result(const Values& x, const Values& w) const {
    Reference y = exactly(Values(y_shape().size(), kOld));
    for (int i = 0; i < batch * outputs; ++i) {
      const int sample = i / outputs, out = i % outputs;
      const float *left = &x[sample * inputs], *right = &w[is_w_transposed ? out : out * inputs];
      double sum = beta * kOld, magnitude = sum;
      for (int in = 0; in < inputs; ++in, right += is_w_transposed ? outputs : 1) {
        sum += static_cast<double>(left[in]) * *right;
        magnitude += std::abs(static_cast<double>(left[in]) * *right);
      }
      const int step = ignores_stride ? outputs : y_stride;
      const std::size_t at = is_y_transposed ? out * batch + sample : sample * step + out;
      if (at >= y.values.size()) continue;
      y.values[at] = sum;
      y.tolerances[at] = rounding_bound(inputs + 1, magnitude);
    }
    return y;
  }
};

Trial check_layer(const Layer& layer, const Values& x_values, const Values& w_values) {
  const Blas blas;
  const Input<float> x("x", Shape{layer.y_shape().rows, layer.inputs}, x_values);
  const Input<float> w("w", Shape{layer.outputs, layer.inputs}, w_values);
  const Output<float> y("y", layer.y_shape(), Values(layer.y_shape().size(), kOld));
  std::optional<std::string> thrown;
  Trial trial = run_trial(fmt::format("batch = {}, inputs = {}, outputs = {}, y_stride = {}",
                                      layer.batch, layer.inputs, layer.outputs, layer.y_stride),
                          [&] {
                            try {
                              linear_layer(blas.handle, x.data(), w.data(), y.data(), layer.batch,
                                           layer.inputs, layer.outputs, layer.y_stride);
                            } catch (const std::exception& error) {
                              thrown = error.what();
                            }
                          });
  // The simulator knows which argument cuBLAS refused, and the exception does not.
  for (const report::Finding& finding : trial.findings) {
    if (finding.kind == "api-error") fail(finding.message, finding.locations);
  }
  if (thrown) fail("Your code threw an exception: " + *thrown);

  const auto mistaken = [&]<class Field>(Field Layer::* field) {
    return [&, field] {
      Layer other = layer;
      other.*field = 1;
      return other.result(x_values, w_values);
    };
  };
  expect_values(
      y, layer.result(x_values, w_values),
      {{"Nothing was stored: y still holds what it held before the call.",
        [&] { return exactly(Values(layer.y_shape().size(), kOld)); }},
       {"The results were added to what y held before. beta must be 0.", mistaken(&Layer::beta)},
       {"The rows of y follow each other without a gap. Its leading dimension must be y_stride.",
        mistaken(&Layer::ignores_stride)},
       {"y is stored column by column. cuBLAS must compute transpose(y), so exchange the two "
        "factors, and the sizes m and n.",
        mistaken(&Layer::is_y_transposed)},
       {"w was read as if it had a row for each input, but it has a row for each output. It needs "
        "CUBLAS_OP_T, and the length of its rows as the leading dimension.",
        mistaken(&Layer::is_w_transposed)}});

  cudaStream_t stream = nullptr;
  cublasGetStream(blas.handle, &stream);
  if (stream != blas.stream) fail("The handle's stream was changed. The caller has chosen it.");
  return trial;
}

Trial check_random(const Layer& layer) {
  return check_layer(layer, random_values<float>(layer.y_shape().rows * layer.inputs),
                     random_values<float>(layer.outputs * layer.inputs));
}

Trial check_example() {
  return check_layer({2, 4, 3, 5}, {1, 2, 3, 4, 5, 6, 7, 8}, {1, 0, 0, 0, 1, 1, 1, 1, 0, 1, 0, -1});
}

TEST(RowMajorProduct, ComputesTheExample) { check_example(); }

TEST(RowMajorProduct, TakesLayersOfAnyShape) {
  as_prerequisite(check_example);
  for (const auto [m, n, k] : product_shapes()) check_random({m, k, n, n + (m + k) % 3 * 2});
  check_random({0, 4, 3, 3});
}

TEST(RowMajorProduct, MakesOneCallWithTheGivenHandle) {
  require_simulator("see the calls of cuBLAS");
  const Trial trial = as_prerequisite([] { return check_random({5, 7, 3, 4}); });
  if (!trial.launches.empty()) {
    fail("This launches a kernel of your own. cuBLAS can do all the work, as the matrices are.",
         {trial.launches[0].location});
  }
  int calls = 0;
  for (const report::Span& span : trial.timeline) {
    if (span.activity != report::Activity::kernel && span.bytes == 0) continue;  // A wait.
    if (span.activity != report::Activity::kernel || ++calls > 1) {
      fail(fmt::format("This {} is more work than the goal allows: one call of cuBLAS. That call "
                       "can transpose a factor, skip the gaps in y and replace its old values.",
                       span.name),
           {span.location});
    }
    if (span.stream == 0) {
      fail(
          "This call runs in the default stream. Use the handle that you are given, which the "
          "caller has set to a stream.",
          {span.location});
    }
  }
  expect_no_leaks();
}

TEST(RowMajorProduct, ThrowsIfCublasFails) {
  require_simulator("make cuBLAS fail");
  as_prerequisite(check_example);
  const Blas blas;
  const Input<float> x("x", Shape{2, 4}), w("w", Shape{3, 4});
  const Output<float> y("y", Shape{2, 3});
  bool has_thrown = false;
  run_trial("a GPU that refuses the work",
            [&] {
              const Provoked provoked({.launches_until_refusal = 1});
              try {
                linear_layer(blas.handle, x.data(), w.data(), y.data(), 2, 4, 3, 3);
              } catch (const std::exception&) {
                has_thrown = true;
              }
            },
            {.cuda_error = true, .any_damage = true});
  if (!has_thrown) {
    fail(
        "The test made cuBLAS return an error, and your function returned as if all were "
        "well.\ncudaGetLastError does not report it. Compare the status that the call returns with "
        "CUBLAS_STATUS_SUCCESS, and throw if it differs.");
  }
}

}  // namespace
}  // namespace warpwise::testing
