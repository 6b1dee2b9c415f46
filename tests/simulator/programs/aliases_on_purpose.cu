// Right code that looks like aliased __restrict__ pointers, overlapping shared arrays or an overrun
// from one local array into the next.
// flags:
// flags: -G
#include "checking.hpp"

constexpr int kThreads = 32;

__global__ void add(const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ sum,
                    int step) {
  const unsigned i = threadIdx.x * step;
  sum[i] = a[i] + b[i];
}

__global__ void copy_even_bytes(const char* __restrict__ from, char* __restrict__ to) {
  to[2 * threadIdx.x] = from[2 * threadIdx.x];
}

__global__ void double_with_ldg(const int* in, int* out) {
  out[threadIdx.x] = 2 * __ldg(&in[threadIdx.x]);
}

__global__ void read_as_another_type(int* out) {
  extern __shared__ float reals[];
  extern __shared__ int bits[];
  reals[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = bits[threadIdx.x ^ 1] * static_cast<int>(reals[threadIdx.x ^ 1]);
}

__global__ void carve_with_offsets(int* out) {
  extern __shared__ int front[];
  extern __shared__ int back[];
  front[threadIdx.x] = 1;
  back[kThreads + threadIdx.x] = 2;
  __syncthreads();
  out[threadIdx.x] = front[threadIdx.x ^ 1] + back[kThreads + (threadIdx.x ^ 1)];
}

__global__ void use_in_turns(int* out) {
  extern __shared__ int front[];
  extern __shared__ int back[];
  int total = 0;
  for (int turn = 1; turn <= 2; ++turn) {
    front[threadIdx.x] = turn;
    __syncthreads();
    total += front[0];
    __syncthreads();
    back[threadIdx.x] = 10 * turn;
    __syncthreads();
    total += back[0];
    __syncthreads();
  }
  out[threadIdx.x] = total;
}

__global__ void use_in_turns_of_a_warp(int* out) {
  extern __shared__ int front[];
  extern __shared__ int back[];
  front[threadIdx.x] = 3;
  __syncwarp();
  const int first = front[threadIdx.x ^ 1];
  __syncwarp();
  back[threadIdx.x] = 4;
  __syncwarp();
  out[threadIdx.x] = first + back[threadIdx.x ^ 2];
}

__device__ void scan_in_place() {
  extern __shared__ int back[];
  for (unsigned distance = 1; distance < kThreads; distance *= 2) {
    const int before = threadIdx.x >= distance ? back[threadIdx.x - distance] : 0;
    __syncthreads();
    back[threadIdx.x] += before;
    __syncthreads();
  }
}

__global__ void hand_to_function(int* out) {
  extern __shared__ int front[];
  front[threadIdx.x] = 1;
  __syncthreads();
  scan_in_place();
  out[threadIdx.x] = front[threadIdx.x] - static_cast<int>(threadIdx.x);
}

__global__ void clear_and_copy_as_vectors(int* out) {
  extern __shared__ int4 vectors[];
  extern __shared__ int front[];
  if (threadIdx.x < kThreads / 4) vectors[threadIdx.x] = {0, 0, 0, 0};
  __syncthreads();
  front[threadIdx.x] = 5;
  __syncthreads();
  if (threadIdx.x < kThreads / 4 && front[0] != 0)
    reinterpret_cast<int4*>(out)[threadIdx.x] = vectors[threadIdx.x];
}

struct Halves {
  int low[4], high[4];
};

__global__ void use_local_arrays(int* out, int count) {
  int one[8], other[8];
  Halves halves;
  for (int i = 0; i < count; ++i) one[i] = 1, halves.low[i % 4] = halves.high[i % 4] = 1;
  int *from = one, *to = other;
  for (int round = 0; round < count / 2; ++round) {
    for (int i = 0; i < count; ++i) to[i] = from[i] + from[(i + 1) % count];
    int* const old = from;
    from = to, to = old;
  }
  int* const choices[] = {one, other};
  int total = choices[count % 2][count - 1] + (threadIdx.x % 2 != 0 ? one : from)[count - 1];
  for (const int* at = one + count; at != one;) total += *--at;
  for (int i = 1; i <= count; ++i) total += other[i - 1] - 8;
  const char* bytes = reinterpret_cast<const char*>(&halves);
  for (int i = 0; i < 4 * count; ++i) total += bytes[i];
  out[threadIdx.x] = total;
}

int main() {
  const Managed<int> numbers(4 * kThreads);
  const auto expect_all = [&](int value) {
    finish_kernels();
    for (int i = 0; i < kThreads; ++i) REQUIRE(numbers[i] == value);
  };
  constexpr std::size_t kShared = 2 * sizeof(int) * kThreads;
  read_as_another_type<<<1, kThreads, kShared>>>(numbers);
  expect_all(0x3f800000);
  use_in_turns<<<1, kThreads, kShared>>>(numbers);
  expect_all(33);
  use_in_turns_of_a_warp<<<1, kThreads, kShared>>>(numbers);
  expect_all(7);
  hand_to_function<<<1, kThreads, kShared>>>(numbers);
  expect_all(1);
  clear_and_copy_as_vectors<<<1, kThreads, kShared>>>(numbers);
  expect_all(5);
  use_local_arrays<<<1, kThreads>>>(numbers, 8);
  expect_all(10 * 16 + 8);
  carve_with_offsets<<<1, kThreads, kShared>>>(numbers);
  double_with_ldg<<<1, kThreads>>>(numbers, numbers);
  expect_all(6);

  // Both inputs may be one array, and the output may lie beside it or between its elements.
  add<<<1, kThreads>>>(numbers, numbers, numbers + kThreads, 1);
  add<<<1, kThreads>>>(numbers + kThreads, numbers + kThreads, numbers, 1);
  expect_all(24);
  add<<<1, kThreads>>>(numbers, numbers, numbers + 1, 2);
  char* const bytes = reinterpret_cast<char*>(static_cast<int*>(numbers));
  copy_even_bytes<<<1, kThreads>>>(bytes, bytes + 1);
  finish_kernels();
  REQUIRE(numbers[0] == 24 * 257 && numbers[1] == 48 * 257);
  std::puts("ok");
}
