// kind: host-pointer
// An object with virtual functions is built on the host and copied over, so its table of functions
// is the host's.
// says: virtual function from a table in host memory
#include <cuda_runtime.h>
#include <cstdio>
#include <new>

struct Shape {
  __host__ __device__ virtual int area() const { return 0; }
};
struct Square : Shape {
  int side;
  __host__ __device__ explicit Square(int s) : side(s) {}
  __host__ __device__ int area() const override { return side * side; }
};

__global__ void build(Square* place, int side) { new (place) Square(side); }

__global__ void measure(const Shape* shape, int* out) {
  *out = shape->area();  // <- fault
}

int main() {
  Square* square;
  int *out, result = 0;
  cudaMalloc(&square, sizeof(Square));
  cudaMalloc(&out, sizeof(int));
#ifdef FIXED
  build<<<1, 1>>>(square, 6);
#else
  Square mine(6);
  cudaMemcpy(square, &mine, sizeof mine, cudaMemcpyHostToDevice);
#endif
  measure<<<1, 1>>>(square, out);
  cudaMemcpy(&result, out, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(square);
  cudaFree(out);
  std::puts(result == 36 ? "ok" : "wrong");
  return result == 36 ? 0 : 1;
}
