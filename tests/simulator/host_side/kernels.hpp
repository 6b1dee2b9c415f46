/// @file
/// The two kernels of these tests.
#pragma once

#include <cuda_runtime.h>

/// Adds one to each of 32 values.
void launch_add(int* values, cudaStream_t stream = nullptr);
/// Computes 32 values, for long enough to be worth timing.
void launch_churn(int* values, cudaStream_t stream = nullptr);
