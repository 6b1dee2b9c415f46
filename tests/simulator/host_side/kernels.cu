#include "kernels.hpp"

__global__ void add(int* values) { values[threadIdx.x] += 1; }

__global__ void churn(int* values, int rounds) {
  unsigned x = threadIdx.x;
  for (int round = 0; round < rounds; ++round) x = (x ^ (x >> 7)) * 2654435761U + 1;
  values[threadIdx.x] = static_cast<int>(x);
}

void launch_add(int* values, cudaStream_t stream) { add<<<1, 32, 0, stream>>>(values); }

void launch_churn(int* values, cudaStream_t stream) { churn<<<1, 32, 0, stream>>>(values, 1000); }
