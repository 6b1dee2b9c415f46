/// @file
/// Prints a call of the driver API with its result.
#pragma once

#include <cuda.h>

#include <cstdio>

inline void show(const char* what, CUresult result) {
  const char* name = "?";
  cuGetErrorName(result, &name);
  std::printf("%-72s %s\n", what, name);
}

#define SHOW(call) show(#call, call)
#define PRINT(value) std::printf("  %s = %lld\n", #value, static_cast<long long>(value))
