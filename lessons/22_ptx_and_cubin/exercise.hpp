/// @file
/// The contract of lesson 22: load kernels from a file, find one by its name, and launch it.
///
/// Whatever makes a CUDA call throws warpwise::CudaError if that call fails. No function leaves an
/// error behind for a later `cudaGetLastError`.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

/// Thrown for a name that does not pick out exactly one kernel.
struct NoSuchKernel {
  std::string name;                  ///< What was asked for.
  std::vector<std::string> entries;  ///< All the entries that the file does have, in any order.
};

/// The kernels of one PTX, cubin or fatbin file, loaded for as long as this object lives.
class KernelFile {
 public:
  /// Loads the file at `path`. That usually succeeds even if CUDA cannot use the code in it.
  explicit KernelFile(const char* path);
  /// Unloads it. The caller has waited for its kernels.
  ~KernelFile();

  KernelFile(const KernelFile&) = delete;
  KernelFile& operator=(const KernelFile&) = delete;

  /// The name of each entry as the file spells it, in any order.
  /// There may be none, and there are none if CUDA cannot use the code.
  std::vector<std::string> entries() const;

  /// The entry called exactly `name`. If there is none, the only entry that is a mangled form of
  /// `name`. Kernels in namespaces and templates need to be found only in the first way.
  ///
  /// @throws warpwise::CudaError with the reason, if CUDA cannot use the code
  /// @throws NoSuchKernel if it can, and no entry fits or several are mangled forms of `name`
  cudaKernel_t find(const std::string& name) const;

 private:
  cudaLibrary_t library_ = nullptr;
};

/// Launches `kernel` with a thread for each element. It may return before the kernel has finished.
///
/// @param kernel  has the parameters `(float* data, float amount, int n)`, and a bounds check
/// @param data    `n` floats in device memory
/// @param amount  handed on to the kernel
/// @param n       from 0 to 1,073,741,824 (2 to the power of 30)
void launch(cudaKernel_t kernel, float* data, float amount, int n);
