// Thrust's algorithms, and through them CUB's, over several blocks. For sm_90, CUB also uses
// programmatic dependent launch.
// flags: -arch=sm_90
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "checking.hpp"

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

struct Equal {
  __host__ __device__ bool operator()(int a, int b) const { return a == b; }
};
struct Greater {
  __host__ __device__ bool operator()(int a, int b) const { return a > b; }
};
struct Least {
  __host__ __device__ int operator()(int a, int b) const { return a < b ? a : b; }
};

std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

int main() {
  std::vector<int> values(30011), expected(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<int>(i * 7919 % 10007) - 5000;
  thrust::device_vector<int> in(values.begin(), values.end()), out(values.size());

  REQUIRE(thrust::reduce(in.begin(), in.end()) == std::accumulate(values.begin(), values.end(), 0));

  thrust::inclusive_scan(in.begin(), in.end(), out.begin());
  std::partial_sum(values.begin(), values.end(), expected.begin());
  REQUIRE(on_host(out) == expected);

  out.resize(thrust::copy_if(in.begin(), in.end(), out.begin(), IsOdd()) - out.begin());
  expected.erase(std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd()),
                 expected.end());
  REQUIRE(on_host(out) == expected);

  std::vector<int> keys(values.size());
  expected = values;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = static_cast<int>(i / 5);
    if (i % 5 != 0) expected[i] = std::min(expected[i], expected[i - 1]);
  }
  out = keys;
  thrust::inclusive_scan_by_key(out.begin(), out.end(), in.begin(), out.begin(), Equal(), Least());
  REQUIRE(on_host(out) == expected);

  thrust::sort(out.begin(), out.end(), Greater());  // With a comparison of its own, it merges.
  std::sort(expected.begin(), expected.end(), Greater());
  REQUIRE(on_host(out) == expected);

  thrust::sort(in.begin(), in.end());
  std::sort(values.begin(), values.end());
  REQUIRE(on_host(in) == values);

  in = keys;  // In place, each block writes where an earlier one has read.
  in.erase(thrust::unique(in.begin(), in.end()), in.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  REQUIRE(on_host(in) == keys);
  std::puts("ok");
}
