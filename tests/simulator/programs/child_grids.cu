// flags: -rdc=true
// flags: -rdc=true -G
// Kernels that launch kernels. A child sees what its parent wrote, and neither races the other.
#include "checking.hpp"

constexpr int kCount = 256, kLeaf = 32;

template <int Factor>
__global__ void scale(int* values) {
  values[blockDim.x - 1 - threadIdx.x] *= Factor;
}

__global__ void fill_then_scale(int* values) {
  int* own = values + blockIdx.x * blockDim.x;
  own[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
  __syncthreads();
  if (threadIdx.x != 0) return;
  scale<2><<<1, blockDim.x>>>(own);
  scale<3><<<1, blockDim.x>>>(own);
}

struct Range {
  char depth;  // Padding follows.
  int* first;
  int count;
};

__global__ void add_halves(Range range) { range.first[0] += range.first[range.count / 2]; }

// Leaves the sum in the first element.
__global__ void sum(Range range) {
  if (range.count <= kLeaf) {
    for (int i = 1; i < range.count; ++i) range.first[0] += range.first[i];
    return;
  }
  for (int half = 0; half < 2; ++half) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    const int count = range.count / 2;
    sum<<<1, 1, 0, stream>>>(
        {static_cast<char>(range.depth + 1), range.first + half * count, count});
    cudaStreamDestroy(stream);
  }
  add_halves<<<1, 1, 0, cudaStreamTailLaunch>>>(range);
}

__global__ void release(int* scratch) { cudaFree(scratch); }

__global__ void clear_through_scratch(int* values) {
  int* scratch;
  if (cudaMalloc(&scratch, sizeof(int)) != cudaSuccess) return;
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(scratch);
  cudaMemsetAsync(scratch, 0, sizeof(int), nullptr);
  cudaMemcpyAsync(values, scratch, sizeof(int), cudaMemcpyDeviceToDevice, nullptr);
}

// Each of the two has most of a block's shared memory.
template <bool IsParent>
__global__ void use_much_shared_memory(int* values) {
  __shared__ int tile[10000];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[threadIdx.x ^ 1] + 1;
  __syncthreads();
  if (IsParent && threadIdx.x == 0) use_much_shared_memory<false><<<1, 2>>>(values);
}

int main() {
  const Managed<int> values(kCount);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  fill_then_scale<<<4, kCount / 4, 0, stream>>>(values);
  sum<<<1, 1, 0, stream>>>({0, values, kCount});
  REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
  REQUIRE(values[0] == 6 * kCount * (kCount - 1) / 2);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  clear_through_scratch<<<1, 1, 0, stream>>>(values);
  use_much_shared_memory<true><<<1, 2, 0, stream>>>(values);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int launch = 0; launch < 2; ++launch) cudaGraphLaunch(executable, stream);
  finish_kernels();
  REQUIRE(values[0] == 2 && values[1] == 6 + 4);
  std::puts("ok");
}
