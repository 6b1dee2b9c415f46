// Threads of one block: named barriers, masks, asynchronous copies, and helpers with shared memory.
// flags: --arch 80
#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>

#include <cuda/pipeline>

#include "../programs/checking.hpp"

#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif

constexpr int kThreads = 128;
constexpr unsigned kAll = 0xffffffff, kLower = 0xffff;

__device__ void sync_at(unsigned number, unsigned threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

__device__ void arrive_at(unsigned number, unsigned threads) {
  asm volatile("bar.arrive %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

// Each kernel gets two zeroed arrays.
__global__ void pairs_of_warps(const int* /*in*/, int* out) {
  __shared__ int tile[kThreads];
  tile[threadIdx.x] = 1;
  sync_at(1 + threadIdx.x / 64, 64);
  // error race: orders only the warps that meet there
  out[threadIdx.x] = tile[threadIdx.x ^ (kFixed ? 32 : 64)];
}

__global__ void consumer_only_arrives(const int* in, int* out) {
  __shared__ int box;
  if (threadIdx.x == 0) box = *in;
  const bool produces = threadIdx.x < 32;
  produces == kFixed ? arrive_at(1, kThreads) : sync_at(1, kThreads);
  // error race: a warp that only arrives waits for nobody
  if (threadIdx.x == 32) *out = box;
}

__global__ void write_follows_arrival(const int* in, int* out) {
  __shared__ int box;
  if (threadIdx.x < 32) {
    if (kFixed && threadIdx.x == 0) box = *in;
    arrive_at(1, kThreads);
    // error race: orders only the warps that meet there
    if (!kFixed && threadIdx.x == 0) box = *in;
  } else {
    sync_at(1, kThreads);
    out[threadIdx.x] = box;
  }
}

__global__ void count_is_not_in_warps(const int* /*in*/, int* /*out*/) {
  // error barrier-divergence: must be a multiple of 32
  asm volatile("bar.sync 1, %0;" ::"r"(kFixed ? blockDim.x : blockDim.x - 8));
}

__global__ void vote_omits_caller(const int* in, int* out) {
  // error barrier-divergence: must name every lane that makes the call
  out[threadIdx.x] = __any_sync(kFixed ? kAll : kLower, in[threadIdx.x]);
}

__global__ void match_omits_caller(const int* in, int* out) {
  // error barrier-divergence: must name every lane that makes the call
  out[threadIdx.x] = __match_any_sync(kFixed ? kAll : kLower, in[threadIdx.x]);
}

__global__ void reduction_omits_caller(const int* in, int* out) {
#if __CUDA_ARCH__ >= 800
  // error barrier-divergence: must name every lane that makes the call
  out[threadIdx.x] = __reduce_add_sync(kFixed ? kAll : kLower, in[threadIdx.x]);
#else
  out[threadIdx.x] = in[threadIdx.x];
#endif
}

__global__ void masks_differ(const int* /*in*/, int* /*out*/) {
  const unsigned of_upper = kFixed ? ~kLower : kAll;
  // error barrier-divergence: must pass the same mask
  __syncwarp(threadIdx.x % 32 < 16 ? kLower : of_upper);
}

__global__ void functions_differ(const int* in, int* out) {
  int value = in[threadIdx.x];
  // error barrier-divergence: must call the same function
  if (threadIdx.x % 32 < 16) value = __shfl_xor_sync(kFixed ? kLower : kAll, value, 1);
  __syncwarp();
  out[threadIdx.x] = value;
}

__global__ void source_is_outside_mask(const int* in, int* out) {
  const unsigned own_half = threadIdx.x % 32 < 16 ? kLower : ~kLower;
  // error uninitialized: is missing from the mask
  out[threadIdx.x] = __shfl_sync(own_half, in[threadIdx.x], 0, kFixed ? 16 : 32);
}

__global__ void width_is_odd(const int* in, int* out) {
  // warning barrier-divergence: a shuffle whose width
  out[threadIdx.x] = __shfl_down_sync(kAll, in[threadIdx.x], 1, kFixed ? 8 : 10);
}

__global__ void volatile_for_lockstep(const int* in, int* out) {
  __shared__ volatile int tile[kThreads];
  tile[threadIdx.x] = in[threadIdx.x];
  if (kFixed) __syncwarp();
  // error race: `volatile` does not make the threads of a warp run in step
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void copy_is_not_committed(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  if (kFixed) __pipeline_commit();
  __pipeline_wait_prior(0);
  // error uninitialized: must commit it and wait for it
  out[threadIdx.x] = tile[threadIdx.x];
}

__global__ void barrier_precedes_wait(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  if (kFixed) __syncthreads();
  // error race: a __syncthreads() after that wait
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void stage_is_refilled_early(const int* in, int* out) {
  __shared__ int tile[kThreads];
  for (int round = 0; round < 2; ++round) {
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    // error race: missing after the read, before the next write
    out[threadIdx.x] += tile[threadIdx.x ^ 32];
    if (kFixed) __syncthreads();
  }
}

__global__ void pipeline_is_not_awaited(const int* in, int* out) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 1>;
  alignas(State) __shared__ char state[sizeof(State)];  // clang allows no constructor here.
  __shared__ int tile[kThreads];
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, reinterpret_cast<State*>(state));
  pipeline.producer_acquire();
  cuda::memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), pipeline);
  pipeline.producer_commit();
  kFixed ? pipeline.consumer_wait() : block.sync();
  // error uninitialized: asynchronous copy
  out[threadIdx.x] = tile[threadIdx.x ^ 32];
}

__device__ int broadcast(int value) {
  __shared__ int box;
  if (threadIdx.x == 0) box = value;
  __syncthreads();
  const int result = box;
  if (kFixed) __syncthreads();
  return result;
}

__global__ void helper_is_called_twice(const int* in, int* out) {
  const int first = broadcast(in[0]);
  // error race: The function is called again
  out[threadIdx.x] = first + broadcast(in[1]);
}

// error invalid-launch: cudaLaunchCooperativeKernel
__global__ void whole_grid_waits() { cooperative_groups::this_grid().sync(); }

int main() {
  for (const auto kernel :
       {pairs_of_warps, consumer_only_arrives, write_follows_arrival, count_is_not_in_warps,
        vote_omits_caller, match_omits_caller, reduction_omits_caller, masks_differ,
        functions_differ, source_is_outside_mask, width_is_odd, volatile_for_lockstep,
        copy_is_not_committed, barrier_precedes_wait, stage_is_refilled_early,
        pipeline_is_not_awaited, helper_is_called_twice}) {
    const Managed<int> in(kThreads), out(kThreads);
    kernel<<<1, kThreads>>>(in, out);
    finish_kernels();
  }
  if (kFixed) {
    cudaLaunchCooperativeKernel(whole_grid_waits, 2, kThreads, nullptr);
  } else {
    whole_grid_waits<<<2, kThreads>>>();
  }
  finish_kernels();
  std::puts("ok");
}
