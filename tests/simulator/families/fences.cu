// Values that pass between blocks: fences on both sides, scopes, and barriers for the whole grid.
// flags: --device t4 --budget 3000000
#include <cuda/atomic>

#include "../programs/checking.hpp"

#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif

constexpr int kBlocks = 4, kThreads = 64;

template <cuda::thread_scope Scope = cuda::thread_scope_device>
using Flag = cuda::atomic_ref<int, Scope>;

__device__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
}

__device__ bool is_last(int* tickets) { return atomicAdd(tickets, 1) == gridDim.x - 1; }

// Each kernel gets a zeroed flag and zeroed data.
__global__ void writer_has_no_fence(int* flag, int* data) {
  // error race: then a fence is missing
  data[blockIdx.x] = 1;
  if (kFixed) __threadfence();
  if (is_last(flag)) data[kBlocks] = data[0];
}

__global__ void fence_follows_the_flag(int* flag, int* data) {
  // error race: does not cover this write
  data[blockIdx.x] = 1;
  if (kFixed) __threadfence();
  const bool last = is_last(flag);
  __threadfence();
  if (last) data[kBlocks] = data[0];
}

__global__ void fence_is_for_the_block(int* flag, int* data) {
  // error race: is too narrow
  data[blockIdx.x] = 1;
  kFixed ? __threadfence() : __threadfence_block();
  if (is_last(flag)) data[kBlocks] = data[0];
}

__global__ void ticket_overtakes_other_warp(int* flag, int* data) {
  // error race: a __syncthreads() must come before that
  if (threadIdx.x == kThreads - 1) data[blockIdx.x] = 1;
  __threadfence();
  if (kFixed) __syncthreads();
  if (threadIdx.x == 0 && is_last(flag)) data[kBlocks] = data[0];
}

__global__ void reader_has_no_fence(volatile int* flag, int* data) {
  if (blockIdx.x == 1) {
    data[0] = 1;
    __threadfence();
    *flag = 1;
  } else if (blockIdx.x == 0) {
    wait_for(flag);
    if (kFixed) __threadfence();
    // error race: a fence is needed on its side too
    data[1] = data[0];
  }
}

__global__ void reader_watches_another_flag(volatile int* flag, int* data) {
  if (blockIdx.x == 0) {
    flag[1] = 1;
    data[0] = 1;
    __threadfence();
    flag[0] = 1;
  } else if (blockIdx.x == 1) {
    wait_for(kFixed ? &flag[0] : &flag[1]);
    __threadfence();
    // error race: the very flag that the reader reads
    data[1] = data[0];
  }
}

__global__ void lock_is_taken_without_fence(int* flag, int* data) {
  while (atomicExch(flag, 1) != 0) {
  }
  if (kFixed) __threadfence();
  // error race: a fence is needed on its side too
  *data += 1;
  __threadfence();
  atomicExch(flag, 0);
}

__global__ void chain_has_one_fence(int* flag, int* data) {
  while (atomicAdd(flag, 0) != blockIdx.x) {
  }
  if (kFixed) __threadfence();
  // warning race: a fence is needed on its side too
  data[blockIdx.x + 1] = data[blockIdx.x] + 1;
  __threadfence();
  atomicAdd(flag, 1);
}

__global__ void volatile_instead_of_fence(int* flag, volatile int* data) {
  // warning race: `volatile` does not order two writes
  data[blockIdx.x] = 1;
  if (kFixed) __threadfence();
  if (is_last(flag)) data[kBlocks] = data[0];
}

__global__ void relaxed_store(int* flag, int* data) {
  if (blockIdx.x == 0) {
    // error race: then a fence is missing
    data[0] = 1;
    Flag<>(*flag).store(1, kFixed ? cuda::memory_order_release : cuda::memory_order_relaxed);
  } else if (blockIdx.x == 1 && Flag<>(*flag).load(cuda::memory_order_acquire) != 0) {
    data[1] = data[0];
  }
}

__global__ void relaxed_load(int* flag, int* data) {
  constexpr auto kOrder = kFixed ? cuda::memory_order_acquire : cuda::memory_order_relaxed;
  if (blockIdx.x == 0) {
    data[0] = 1;
    Flag<>(*flag).store(1, cuda::memory_order_release);
  } else if (blockIdx.x == 1 && Flag<>(*flag).load(kOrder) != 0) {
    // error race: cuda::memory_order_acquire
    data[1] = data[0];
  }
}

__global__ void atomic_is_for_the_block(int* /*flag*/, int* data) {
  // error race: atomic only among the threads of that block
  atomicAdd_block(kFixed ? &data[blockIdx.x] : data, 1);
}

__global__ void flag_is_for_the_block(int* flag, int* /*data*/) {
  constexpr auto kScope = kFixed ? cuda::thread_scope_device : cuda::thread_scope_block;
  // error race: cuda::thread_scope_device
  Flag<kScope>(*flag).store(1, cuda::memory_order_relaxed);
}

__global__ void total_is_read_too_early(int* /*flag*/, int* data) {
  atomicAdd(kFixed ? &data[kBlocks + 1 + blockIdx.x] : &data[kBlocks], 1);
  __syncthreads();
  // error race: Read the result in a second kernel
  if (threadIdx.x == 0) data[blockIdx.x] = data[kBlocks];
}

__global__ void fence_as_barrier(int* /*flag*/, int* data) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = 1;
  kFixed ? __syncthreads() : __threadfence_block();
  // error race: is no barrier
  atomicAdd(data, tile[threadIdx.x ^ 1]);
}

__global__ void grid_barrier_has_no_fence(int* flag, int* data) {
  if (threadIdx.x == 1) data[blockIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    if (kFixed) __threadfence();
    atomicAdd(flag, 1);
    while (atomicAdd(flag, 0) != gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  // error race: then a fence is missing
  if (threadIdx.x == 1) data[kBlocks + blockIdx.x] = data[blockIdx.x ^ 1];
}

__global__ void grid_does_not_fit(int* flag, int* /*data*/) {
  atomicAdd(flag, 1);
  // error timeout: blocks fit on the GPU at once
  while (atomicAdd(flag, 0) != gridDim.x) {
  }
}

template <class Kernel>
void run(Kernel kernel, int blocks = kBlocks, int threads = 1) {
  const Managed<int> flag(2), data(2 * kBlocks + 1);
  kernel<<<blocks, threads>>>(flag, data);
  cudaDeviceSynchronize();
}

int main() {
  run(writer_has_no_fence);
  run(fence_follows_the_flag);
  run(fence_is_for_the_block);
  run(ticket_overtakes_other_warp, kBlocks, kThreads);
  run(reader_has_no_fence);
  run(reader_watches_another_flag);
  run(lock_is_taken_without_fence, kBlocks, 3);
  run(chain_has_one_fence);
  run(volatile_instead_of_fence);
  run(relaxed_store);
  run(relaxed_load);
  run(atomic_is_for_the_block, kBlocks, kThreads);
  run(flag_is_for_the_block);
  run(total_is_read_too_early, kBlocks, kThreads);
  run(fence_as_barrier, 1, kThreads);
  run(grid_barrier_has_no_fence, kBlocks, kThreads);
  run(grid_does_not_fit, kFixed ? 40 : 2000);
  finish_kernels();
  std::puts("ok");
}
