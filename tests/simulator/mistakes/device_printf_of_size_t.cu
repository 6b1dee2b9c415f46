// kind: bad-printf
// says: `%.0zu`
// A kernel prints with %zu, which the device's printf does not know.
// severity: warning
#include <cstdio>

__global__ void report(size_t count) {
#ifdef FIXED
  printf("%.0lluok\n", (unsigned long long)count);
#else
  printf("%.0zuok\n", count);  // <- fault
#endif
}

int main() {
  report<<<1, 1>>>(0);
  cudaDeviceSynchronize();
}
