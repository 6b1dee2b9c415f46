/// @file
/// Puts the inputs of a library call on the device.
#pragma once

#include <cuda_runtime.h>

#include <vector>

template <class Value>
Value* upload(const std::vector<Value>& values) {
  Value* device = nullptr;
  cudaMalloc(&device, values.size() * sizeof(Value));
  cudaMemcpy(device, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice);
  return device;
}
