// Right ways to pass values between threads, which resemble the mistakes of families/.
// flags:
// flags: --arch 90
// flags: --arch 90 -G
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "checking.hpp"

namespace cg = cooperative_groups;

constexpr int kBlocks = 6, kThreads = 128, kAll = kBlocks * kThreads, kRounds = 5;

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

// Each kernel gets zeroed flags and data, and ones in `in`. It adds its result to `*sum`.
struct Arrays {
  int *flags, *data, *sum;
  const int* in;
};

__global__ void search_stops_early(Arrays a) {
  __shared__ volatile int found;
  if (threadIdx.x == 0) found = 0;
  __syncthreads();
  volatile int* anywhere = a.flags;
  for (unsigned i = threadIdx.x; i < 1000 && found == 0; i += kThreads) {
    if (i == 700 + blockIdx.x) atomicAdd(a.sum, 1), found = 1, *anywhere = 1;
    if (*anywhere == 2) return;
  }
}

// Each warp has a flag, and lanes look at all of them.
__global__ void warps_watch_each_other(Arrays a) {
  __shared__ volatile int done[kThreads / 32];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (lane == 0) done[warp] = 0;
  __syncthreads();
  if (lane == 31) done[warp] = 1;
  while (lane < kThreads / 32 && done[lane] == 0) {
  }
  atomicAdd(a.sum, 1);
}

// As in NVIDIA's threadFenceReduction, the last block has no fence of its own.
__global__ void last_block_adds_up(Arrays a) {
  __shared__ bool is_last;
  a.data[blockIdx.x * kThreads + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(a.flags, 1) == kBlocks - 1;
  __syncthreads();
  for (unsigned i = threadIdx.x; is_last && i < kAll; i += kThreads) atomicAdd(a.sum, a.data[i]);
}

__global__ void one_thread_locks_for_its_block(Arrays a) {
  if (threadIdx.x == 0) {
    while (atomicCAS(a.flags, 0, 1) != 0) {
    }
    __threadfence();
  }
  __syncthreads();
  if (threadIdx.x == 40 + blockIdx.x) *a.sum += 1;
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  atomicExch(a.flags, 0);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);

__global__ void semaphore_guards_sum(Arrays a) {
  if (threadIdx.x % 20 != 0) return;
  semaphore.acquire();
  *a.sum += 1;
  semaphore.release();
}

__global__ void lock_of_a_block(Arrays a) {
  __shared__ int lock, count;
  if (threadIdx.x == 0) lock = count = 0;
  __syncthreads();
  while (atomicCAS_block(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  ++count;
  __threadfence_block();
  atomicExch_block(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(a.sum, count);
}

// The first block learns of the last one's value only through those between them.
__global__ void relay(Arrays a) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x == kBlocks - 1) {
    *a.data = 7;
  } else {
    Flag(a.flags[blockIdx.x + 1]).wait(0, cuda::memory_order_acquire);
  }
  if (blockIdx.x == 0) *a.sum = *a.data;
  Flag(a.flags[blockIdx.x]).store(1, cuda::memory_order_release);
}

// A load that goes past the L1 cache cannot find an old value there.
__global__ void reader_avoids_cache(Arrays a) {
  if (threadIdx.x == 0 && blockIdx.x == 1) {
    a.data[0] = 7;
    __threadfence();
    atomicExch(a.flags, 1);
  } else if (threadIdx.x == 0 && blockIdx.x == 0) {
    while (atomicAdd(a.flags, 0) == 0) {
    }
    *a.sum = __ldcg(a.data);
  }
}

// Decoupled look-back. A word holds both the state and the value, so no fence is needed.
__global__ void look_back(Arrays a) {
  constexpr int kOwn = 1 << 16, kPrefix = 2 << 16;
  volatile int* words = a.flags;
  if (threadIdx.x != 0) return;
  words[blockIdx.x] = kOwn | 1;
  int total = 1, word = 0;
  for (int block = static_cast<int>(blockIdx.x) - 1; block >= 0 && word < kPrefix; --block) {
    while ((word = words[block]) == 0) {
    }
    total += word % kOwn;
  }
  words[blockIdx.x] = kPrefix | total;
  atomicMax(a.sum, total);
}

__global__ void grid_barrier_by_hand(Arrays a) {
  int goal = 0;
  const auto wait_for_grid = [&] {
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(a.flags, 1);
      for (goal += kBlocks; *static_cast<volatile int*>(a.flags) < goal;) {
      }
      __threadfence();
    }
    __syncthreads();
  };
  const unsigned self = blockIdx.x * kThreads + threadIdx.x;
  int value = 0;
  for (int round = 0; round < kRounds; ++round) {
    a.data[self] = value + 1;
    wait_for_grid();
    value = a.data[(self + 200) % kAll];
    wait_for_grid();
  }
  atomicAdd(a.sum, value);
}

// Warp 0 fills two boxes in turn for warp 1, and the other warps have left.
__global__ void producer_and_consumer(Arrays a) {
  __shared__ int boxes[2][32];
  const unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int round = 0; warp < 2 && round < kRounds; ++round) {
    const int box = round % 2, full = 1 + box, empty = 3 + box;
    if (warp == 0) {
      if (round >= 2) asm volatile("bar.sync %0, 64;" ::"r"(empty) : "memory");
      boxes[box][lane] = 1;
      asm volatile("bar.arrive %0, 64;" ::"r"(full) : "memory");
    } else {
      asm volatile("bar.sync %0, 64;" ::"r"(full) : "memory");
      atomicAdd(a.sum, boxes[box][31 - lane]);
      if (round + 2 < kRounds) asm volatile("bar.arrive %0, 64;" ::"r"(empty) : "memory");
    }
  }
}

__global__ void groups_of_every_size(Arrays a) {
  __shared__ cg::block_tile_memory<kThreads> room;
  __shared__ int tile[kThreads];
  const auto pair_of_warps = cg::tiled_partition<64>(cg::this_thread_block(room));
  tile[threadIdx.x] = 1;
  pair_of_warps.sync();
  int value = cg::reduce(pair_of_warps, tile[threadIdx.x ^ 32], cg::plus<int>()) / 64;
  value = cg::reduce(cg::tiled_partition<8>(pair_of_warps), value, cg::plus<int>()) / 8;
  if (threadIdx.x % 3 == 0) {
    const auto present = cg::coalesced_threads();
    value = cg::reduce(present, value, cg::plus<int>()) / static_cast<int>(present.size());
  }
  atomicAdd(a.sum, value);
}

// One half of the warp makes a call of its own first, and the halves then meet on different lines.
__global__ void halves_meet(Arrays a) {
  int value = a.in[threadIdx.x];
  if (threadIdx.x % 32 < 16) {
    value = __shfl_xor_sync(0xffffffff, value, 16);
  } else {
    value = __all_sync(0xffff0000, value);
    value = 2 - __shfl_xor_sync(0xffffffff, value, 16);
  }
  atomicAdd(a.sum, value);
}

template <class Pipeline, class Meet>
__device__ void stream_tiles(const Arrays& a, Pipeline pipeline, Meet meet) {
  __shared__ int tiles[2][kThreads];
  for (int round = 0, fetched = 0; round < kRounds; ++round) {
    for (; fetched < kRounds && fetched < round + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&tiles[fetched % 2][threadIdx.x], &a.in[threadIdx.x],
                         cuda::aligned_size_t<4>(4), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    meet();
    atomicAdd(a.sum, tiles[round % 2][threadIdx.x ^ 64]);
    meet();
    pipeline.consumer_release();
  }
}

__global__ void pipeline_of_a_thread(Arrays a) {
  stream_tiles(a, cuda::make_pipeline(), [] { __syncthreads(); });
}

__global__ void pipeline_of_a_block(Arrays a) {
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;
  alignas(State) __shared__ char state[sizeof(State)];  // clang allows no constructor here.
  stream_tiles(a, cuda::make_pipeline(cg::this_thread_block(), reinterpret_cast<State*>(state)),
               [] {});
}

// Several threads set the barrier up alike, as in NVIDIA's globalToShmemAsyncCopy.
__global__ void copy_signals_barrier(Arrays a) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char bytes[sizeof(Barrier)];
  Barrier& barrier = *reinterpret_cast<Barrier*>(bytes);
  __shared__ int tile[kThreads];
  if (threadIdx.x % 16 == 0) init(&barrier, kThreads);
  __syncthreads();
  cuda::memcpy_async(&tile[threadIdx.x], &a.in[threadIdx.x], cuda::aligned_size_t<4>(4), barrier);
  barrier.arrive_and_wait();
  atomicAdd(a.sum, tile[threadIdx.x ^ 64]);
}

__global__ void copy_of_a_group(Arrays a) {
  __shared__ int tile[kThreads];
  const auto block = cg::this_thread_block();
  cg::memcpy_async(block, tile, a.in, sizeof tile);
  cg::wait(block);
  atomicAdd(a.sum, tile[threadIdx.x ^ 64]);
}

int sum_of(void (*kernel)(Arrays)) {
  const Managed<int> flags(kBlocks), data(kAll), sum(1), in(kThreads);
  finish_kernels();
  for (int i = 0; i < kThreads; ++i) in[i] = 1;
  kernel<<<kBlocks, kThreads>>>({flags, data, sum, in});
  finish_kernels();
  return sum[0];
}

int main() {
  REQUIRE(sum_of(search_stops_early) == kBlocks);
  REQUIRE(sum_of(warps_watch_each_other) == kAll);
  REQUIRE(sum_of(last_block_adds_up) == kAll);
  REQUIRE(sum_of(one_thread_locks_for_its_block) == kBlocks);
  REQUIRE(sum_of(semaphore_guards_sum) == 7 * kBlocks);
  REQUIRE(sum_of(lock_of_a_block) == kAll);
  REQUIRE(sum_of(relay) == 7);
  REQUIRE(sum_of(reader_avoids_cache) == 7);
  REQUIRE(sum_of(look_back) == kBlocks);
  REQUIRE(sum_of(grid_barrier_by_hand) == kRounds * kAll);
  REQUIRE(sum_of(producer_and_consumer) == kRounds * kBlocks * 32);
  REQUIRE(sum_of(groups_of_every_size) == kAll);
  REQUIRE(sum_of(halves_meet) == kAll);
  REQUIRE(sum_of(pipeline_of_a_thread) == kRounds * kAll);
  REQUIRE(sum_of(pipeline_of_a_block) == kRounds * kAll);
  REQUIRE(sum_of(copy_signals_barrier) == kAll);
  REQUIRE(sum_of(copy_of_a_group) == kAll);
  std::puts("ok");
}
