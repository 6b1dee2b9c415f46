// The kernel takes more steps than the default budget, and comes to an end.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

// With one thread, as in many a first homework.
__global__ void add_all(const int* numbers, int count, long long* sum) {
  long long total = 0;
#pragma unroll 1
  for (int i = 0; i < count; ++i) total += numbers[i];
  *sum = total;
}

int main() {
  constexpr int kCount = 1 << 25;
  const std::vector<int> threes(kCount, 3);
  int* numbers;
  long long* sum;
  cudaMalloc(&numbers, kCount * sizeof(int));
  cudaMallocManaged(&sum, sizeof *sum);
  cudaMemcpy(numbers, threes.data(), kCount * sizeof(int), cudaMemcpyHostToDevice);
  add_all<<<1, 1>>>(numbers, kCount, sum);
  cudaDeviceSynchronize();
  std::puts(*sum == 3LL * kCount ? "ok" : "wrong");
  cudaFree(numbers);
  cudaFree(sum);
}
