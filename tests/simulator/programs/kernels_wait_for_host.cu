// Kernels and the host that wait for each other's flags in pinned memory.
// tier: quick
#include <algorithm>
#include <atomic>
#include <vector>

#include "checking.hpp"

struct Mailbox {
  volatile int to_device, to_host;
  int question, answer;
};

// The limit is for a real card, which must never be left with a kernel that does not end.
__device__ bool wait_for(const volatile int& flag, int value) {
  constexpr long long kMostCycles = 4'000'000'000;
  for (const long long start = clock64(); flag != value;) {
    if (clock64() - start > kMostCycles) return false;
  }
  return true;
}

__global__ void hold(const Mailbox* box, int* out) {
  __shared__ int kept[64];
  __shared__ bool is_released;
  kept[threadIdx.x] = static_cast<int>(threadIdx.x);
  if (threadIdx.x == 0) is_released = wait_for(box->to_device, 1);
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = is_released ? kept[63 - threadIdx.x] : -1;
}

__global__ void add(int* values, const int* more) { values[threadIdx.x] += more[threadIdx.x]; }

__global__ void serve(Mailbox* box, int rounds) {
  for (int round = 1; round <= rounds && wait_for(box->to_device, round); ++round) {
    __threadfence_system();
    box->answer = 2 * *static_cast<volatile int*>(&box->question);
    __threadfence_system();
    box->to_host = round;
  }
}

__global__ void publish(Mailbox* box) {
  box->answer = 7;
  __threadfence_system();
  box->to_host = 1;
}

__global__ void look_once(Mailbox* box) { box->answer = box->to_device + 1; }

void check_queued_work(Mailbox* box, int* out, int* more, cudaStream_t held, cudaStream_t other) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  hold<<<3, 64, 0, held>>>(box, out);
  cudaEventRecord(start, held);
  std::vector<int> values(64, 100);
  cudaMemcpyAsync(more, values.data(), 64 * sizeof(int), cudaMemcpyHostToDevice, held);
  std::fill(values.begin(), values.end(), 0);
  add<<<1, 64, 0, held>>>(out, more);
  cudaEventRecord(stop, held);

  // A stream that does not depend on it goes on.
  cudaMemsetAsync(more + 64, 0, 64 * sizeof(int), other);
  add<<<1, 64, 0, other>>>(more + 64, more + 64);
  REQUIRE(cudaStreamSynchronize(other) == cudaSuccess);
  for (int i = 0; i < 100; ++i) REQUIRE(cudaStreamQuery(held) == cudaErrorNotReady);

  box->to_device = 1;
  REQUIRE(cudaEventSynchronize(stop) == cudaSuccess);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  REQUIRE(milliseconds > 0.001F);
  values.resize(3 * 64);
  cudaMemcpy(values.data(), out, values.size() * sizeof(int), cudaMemcpyDeviceToHost);
  REQUIRE(values[0] == 163 && values[63] == 100 && values[128] == 63);
}

void check_release_by_host_function(Mailbox* box, int* out, cudaStream_t held, cudaStream_t other) {
  hold<<<1, 64, 0, held>>>(box, out);
  cudaLaunchHostFunc(other, [](void* same) { static_cast<Mailbox*>(same)->to_device = 1; }, box);
  cudaDeviceSynchronize();
  int first = 0;
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  REQUIRE(first == 63);
}

// The host makes no call between the launch and the last answer.
void check_conversation(Mailbox* box) {
  constexpr int kRounds = 20;
  serve<<<1, 1>>>(box, kRounds);
  for (int round = 1; round <= kRounds; ++round) {
    box->question = round;
    std::atomic_thread_fence(std::memory_order_seq_cst);
    box->to_device = round;
    while (box->to_host != round) {
    }
    std::atomic_thread_fence(std::memory_order_seq_cst);
    REQUIRE(box->answer == 2 * round);
  }
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

void check_flag_in_place_of_wait(Mailbox* box) {
  publish<<<1, 1>>>(box);
  while (box->to_host == 0) {
  }
  std::atomic_thread_fence(std::memory_order_seq_cst);
  REQUIRE(box->answer == 7);
}

// The kernel may or may not see the flag, and has written beside it.
void check_flag_for_kernel_that_does_not_wait(Mailbox* box) {
  look_once<<<1, 1>>>(box);
  box->to_device = 1;
  cudaDeviceSynchronize();
  REQUIRE(box->answer == 1 || box->answer == 2);
}

int main() {
  Mailbox* boxes;
  int *out, *more;
  cudaStream_t held, other;
  cudaMallocHost(&boxes, 5 * sizeof(Mailbox));
  for (int i = 0; i < 5; ++i) {
    boxes[i].to_device = 0;
    boxes[i].to_host = 0;
  }
  cudaMalloc(&out, 3 * 64 * sizeof(int));
  cudaMalloc(&more, 2 * 64 * sizeof(int));
  cudaStreamCreate(&held);
  cudaStreamCreate(&other);
  // A card loads a kernel when it is first used, and for that it waits for the running ones.
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, add);

  check_queued_work(boxes, out, more, held, other);
  check_release_by_host_function(boxes + 1, out, held, other);
  check_conversation(boxes + 2);
  check_flag_in_place_of_wait(boxes + 3);
  check_flag_for_kernel_that_does_not_wait(boxes + 4);

  cudaFree(out);
  cudaFree(more);
  cudaFreeHost(boxes);
  finish_kernels();
  std::puts("ok");
}
