// Nothing gives a struct's padding a value, yet nvcc may store it with the members.
#include "checking.hpp"

struct Mean {
  double sum;
  int count;
};

// nvcc writes this for `*out = {sum, count}` after some reductions, so it is spelled out here.
__device__ void store_with_padding(Mean* out, double sum, int count) {
  out->sum = sum;
  out->count = count;
  asm volatile("{ .reg .b16 a, b, c, d; st.v4.u8 [%0 + 12], {a, b, c, d}; }" ::"l"(out) : "memory");
}

__global__ void start(Mean* means) { store_with_padding(&means[threadIdx.x], 2.5, 2); }

__global__ void copy(Mean* means) { means[threadIdx.x + 2] = means[threadIdx.x]; }

// Setting a bit-field reads the word that holds it.
struct Cell {
  unsigned colour : 3, age : 9, unused : 16, kind : 4;
};

__global__ void set_fields(Cell* cells) {
  __shared__ Cell own[32];
  own[threadIdx.x].kind = threadIdx.x % 16;
  cells[threadIdx.x].colour = 0;
  __syncthreads();
  cells[threadIdx.x].age = own[31 - threadIdx.x].kind;
}

int main() {
  Cell *cells = nullptr, first{};
  cudaMalloc(&cells, 32 * sizeof(Cell));
  set_fields<<<1, 32>>>(cells);
  cudaMemcpy(&first, cells, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(cells);
  REQUIRE(first.colour == 0 && first.age == 15);

  Mean* means = nullptr;
  cudaMalloc(&means, 4 * sizeof(Mean));
  start<<<1, 2>>>(means);
  copy<<<1, 2>>>(means);
  Mean last{};
  cudaMemcpy(&last, means + 3, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(means);
  REQUIRE(last.sum == 2.5 && last.count == 2);
  std::puts("ok");
}
