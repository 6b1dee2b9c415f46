// The generators whose numbers the simulator takes from the real library's generator for the CPU.
// flags: -lcurand
#include <cuda_runtime.h>
#include <curand.h>

#include <cstdio>
#include <initializer_list>

int main() {
  constexpr int kCount = 30000;
  float* numbers = nullptr;
  static float host[kCount];
  cudaMalloc(&numbers, sizeof host);
  for (const curandRngType_t type :
       {CURAND_RNG_PSEUDO_MTGP32, CURAND_RNG_PSEUDO_MT19937, CURAND_RNG_QUASI_SOBOL32,
        CURAND_RNG_QUASI_SCRAMBLED_SOBOL64}) {
    curandGenerator_t generator;
    curandCreateGenerator(&generator, type);
    if (type < CURAND_RNG_QUASI_DEFAULT) {
      curandSetPseudoRandomGeneratorSeed(generator, 777);
    } else {
      curandSetQuasiRandomGeneratorDimensions(generator, 3);
    }
    for (int call = 0; call < 2; ++call) {
      const curandStatus_t status = curandGenerateUniform(generator, numbers, kCount);
      cudaMemcpy(host, numbers, sizeof host, cudaMemcpyDeviceToHost);
      std::printf("type %d: %d %.6f %.6f %.6f\n", type, status, host[1], host[kCount / 2],
                  host[kCount - 1]);
    }
    curandDestroyGenerator(generator);
  }
  curandDirectionVectors32_t* vectors = nullptr;
  const curandStatus_t status =
      curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  std::printf("vectors: %d %x\n", status, vectors[5][7]);
}
