// kind: timeout
// says: after 101 kernels that each launched the next
// flags: -rdc=true --budget 100000
// Each grid launches another, with no base case.
#include "../programs/checking.hpp"

__global__ void descend(int left) {
#ifdef FIXED
  if (left == 0) return;
#endif
  descend<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);  // <- fault
}

int main() {
  descend<<<1, 1>>>(100);
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
