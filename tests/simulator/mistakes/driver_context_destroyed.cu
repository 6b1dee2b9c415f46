// kind: use-after-free
// says: The source of cuMemcpyDtoH is
// flags: -lcuda
// tier: quick
// A context takes its memory with it.
#include <cuda.h>

#include <cstdio>

int main() {
  cuInit(0);
  CUcontext outer, inner;
  cuCtxCreate_v4(&outer, nullptr, 0, 0);
  cuCtxCreate_v4(&inner, nullptr, 0, 0);
  CUdeviceptr data;
  cuMemAlloc(&data, sizeof(int));
  cuMemsetD32(data, 42, 1);
#ifndef FIXED
  cuCtxDestroy(inner);
#endif
  int value = 0;
  cuMemcpyDtoH(&value, data, sizeof value);  // <- fault
#ifdef FIXED
  cuCtxDestroy(inner);
#endif
  cuCtxDestroy(outer);
  std::puts(value == 42 ? "ok" : "wrong");
}
