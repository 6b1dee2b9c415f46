/// @file
/// What the calls of a sequence work on. No handle is used after it was destroyed, and no work uses
/// memory that a sequence can free, because either may crash a real driver.
#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "script.hpp"

constexpr size_t kBufferBytes = 4096, kPageableBytes = 1 << 16, kTooMuch = size_t{1} << 50;

// NOLINTBEGIN(misc-definitions-in-headers): one file includes this.
__device__ char variable[256];
__device__ int kernels_run;

__device__ void count_kernel() {
  if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z == 0)
    atomicAdd(&kernels_run, 1);
}

__global__ void plain() { count_kernel(); }
__global__ void __launch_bounds__(128) bounded() { count_kernel(); }
__global__ void with_tile() {
  __shared__ volatile char tile[8192];
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) tile[blockIdx.x] = 1;
  count_kernel();
}
// NOLINTEND(misc-definitions-in-headers)

inline std::atomic<int> host_functions_run;
inline void count_host_function(void* /*data*/) { ++host_functions_run; }

using Pointer = Named<void*>;
using Kernel = Named<const void*>;

/// These last as long as the process.
struct Buffers {
  char *first = nullptr, *second = nullptr, *pinned = nullptr;
  alignas(4096) char pageable[kPageableBytes] = {};
  alignas(4096) char to_register[kPageableBytes] = {};
};
inline Buffers buffers;

struct Node {
  Named<cudaGraphNode_t> handle;
  cudaGraph_t graph = nullptr;
};

/// These last for one sequence. A slot is null while it holds nothing.
struct Objects {
  std::array<Named<cudaStream_t>, 3> streams{
      {{nullptr, "stream0"}, {nullptr, "stream1"}, {nullptr, "non_blocking"}}};
  std::array<Named<cudaEvent_t>, 3> events{
      {{nullptr, "event0"}, {nullptr, "event1"}, {nullptr, "untimed"}}};
  std::array<Named<cudaGraph_t>, 2> graphs{{{nullptr, "graph0"}, {nullptr, "graph1"}}};
  std::array<Named<cudaGraphExec_t>, 2> executables{{{nullptr, "exec0"}, {nullptr, "exec1"}}};
  std::array<Node, 3> nodes{{{{nullptr, "node0"}}, {{nullptr, "node1"}}, {{nullptr, "node2"}}}};
  std::array<Pointer, 2> allocations{{{nullptr, "memory0"}, {nullptr, "memory1"}}};
  /// What was in a slot when something else took its place.
  std::vector<void*> old_allocations;
  std::vector<cudaGraph_t> old_graphs;
  std::vector<cudaGraphExec_t> old_executables;
  bool has_set_limit = false;
};
inline Objects objects;

/// The first of a kind is chosen most often, so that calls meet.
template <class Slots>
auto& slot_in(Slots& slots) {
  return one_in(2) ? slots[0] : any_of(slots);
}

template <class T>
void replace(Named<T>& slot, T fresh, std::vector<T>& old) {
  if (slot.value) old.push_back(slot.value);
  slot.value = fresh;
}

inline Named<cudaStream_t> a_stream() {
  if (!one_in(5)) return slot_in(objects.streams);
  return any<Named<cudaStream_t>>(
      {{nullptr, ""}, {cudaStreamLegacy, "legacy"}, {cudaStreamPerThread, "per_thread"}});
}

inline Named<cudaEvent_t> an_event() {
  return one_in(24) ? Named<cudaEvent_t>{} : slot_in(objects.events);
}

inline Pointer device_memory() {
  return mostly<Pointer>({{buffers.first, "first"}, {buffers.second, "second"}},
                         {{buffers.first + 4000, "first+4000"}, {buffers.first + 1, "first+1"}});
}

inline Pointer host_memory() {
  return mostly<Pointer>({{buffers.pinned, "pinned"}, {buffers.pageable, "pageable"}},
                         {{buffers.pinned + 4000, "pinned+4000"}, {nullptr, ""}});
}

inline Pointer any_memory() { return one_in(2) ? device_memory() : host_memory(); }

inline int a_device() { return mostly({0}, {-1, 1, 99}); }

// The runtime takes any other address for a kernel's handle, and may crash as it reads there.
inline Kernel a_kernel() {
  if (one_in(32)) return {};
  return any<Kernel>({{reinterpret_cast<void*>(plain), "plain"},
                      {reinterpret_cast<void*>(bounded), "bounded"},
                      {reinterpret_cast<void*>(with_tile), "with_tile"}});
}

inline dim3 a_grid() {
  return mostly<dim3>({1, {2, 2}}, {0, 265, {1, 65536}, {1, 1, 0}, 1U << 31});
}
inline dim3 a_block() {
  return mostly<dim3>({1, 32, {8, 8}}, {0, 129, 1024, 1025, {1, 1, 65}, {33, 32}});
}
inline unsigned shared_bytes() {
  return mostly({0U, 0U, 1024U}, {40U << 10, 48U << 10, 49153U, 100000U, 1U << 20});
}

/// One or a few calls that belong together.
using Step = void (*)();
using Steps = std::vector<Step>;
