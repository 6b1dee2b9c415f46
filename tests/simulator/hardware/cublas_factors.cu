// cuBLAS's LU factors, solutions and inverses, printed with too few digits to show rounding.
// flags: -lcublas
// allows: leak
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <vector>

#include "upload.hpp"

constexpr int kSize = 3, kStep = 4, kElements = kSize * kStep;

template <class Value>
void show(const char* what, const Value* device, int count) {
  std::vector<Value> values(count);
  cudaMemcpy(values.data(), device, count * sizeof(Value), cudaMemcpyDeviceToHost);
  std::printf("  %-10s", what);
  for (const Value value : values) std::printf(" %g", std::round(value * 1000.0) / 1000 + 0.0);
  std::printf("\n");
}

// Each column is followed by a 9, which is not part of the matrix. The third matrix is singular.
template <class Value>
struct Batch {
  Value* elements = upload<Value>({1, 4,  2, 9, 2, 1, 7, 9, 3, -2, 1, 9,  //
                                   5, -1, 2, 9, 1, 1, 6, 9, 0, 3,  1, 9,  //
                                   1, 2,  4, 9, 2, 4, 8, 9, 1, 0,  3, 9});
  Value** list = upload<Value*>({elements, elements + kElements, elements + 2 * kElements});
};

template <class Value>
void try_all(auto getrf, auto getrs, auto getri) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  int* info = upload(std::vector<int>(3, 77));
  for (int* pivots : {upload(std::vector<int>(3 * kSize)), static_cast<int*>(nullptr)}) {
    const Batch<Value> a, inverse;
    std::printf("getrf %d\n", getrf(blas, kSize, a.list, kStep, pivots, info, 3));
    show("factors", a.elements, 2 * kElements);
    if (pivots) show("pivots", pivots, 2 * kSize);
    show("info", info, 3);
    for (const cublasOperation_t operation : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      const Batch<Value> b;
      int status = 77;
      std::printf("getrs %d", getrs(blas, operation, kSize, 2, a.list, kStep, pivots, b.list, kStep,
                                    &status, 2));
      std::printf(" %d\n", status);
      show("solutions", b.elements, 2 * kElements);
    }
    std::printf("getri %d\n",
                getri(blas, kSize, a.list, kStep, pivots, inverse.list, kStep, info, 2));
    show("inverses", inverse.elements, 2 * kElements);
    show("info", info, 2);
  }
  const Batch<Value> a;
  std::printf("empty batch %d\n", getrf(blas, kSize, a.list, kStep, nullptr, info, 0));
  cublasDestroy(blas);
}

int main() {
  try_all<float>(cublasSgetrfBatched, cublasSgetrsBatched, cublasSgetriBatched);
  try_all<double>(cublasDgetrfBatched, cublasDgetrsBatched, cublasDgetriBatched);
}
