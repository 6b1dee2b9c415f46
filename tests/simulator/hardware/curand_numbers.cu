// The numbers of cuRAND's generators, and its statuses. Whole numbers and uniform ones are compared
// bit for bit. Normal ones are rounded, because their last bits depend on the device's logarithm.
// flags: -lcurand
// allows: api-error
#include <cuda_runtime.h>
#include <curand.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr std::size_t kMany = 300002;  // More than any generator has sequences.
void* buffer;

template <class Value>
std::vector<Value> download(std::size_t count) {
  std::vector<Value> values(count);
  cudaMemcpy(values.data(), buffer, count * sizeof(Value), cudaMemcpyDeviceToHost);
  return values;
}

template <class Value>
void show_bits(const char* what, curandStatus_t (*generate)(curandGenerator_t, Value*, std::size_t),
               curandGenerator_t generator, std::size_t count) {
  const curandStatus_t status = generate(generator, static_cast<Value*>(buffer), count);
  const std::vector<Value> values = download<Value>(count);
  std::uint64_t hash = 0;
  for (const Value value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    hash = hash * 1000003 + bits;
  }
  std::printf("  %-16s %d %.10g %.10g %016lx\n", what, status, double(values[0]),
              double(values.back()), hash);
}

template <class Value>
void show_rounded(const char* what,
                  curandStatus_t (*generate)(curandGenerator_t, Value*, std::size_t, Value, Value),
                  curandGenerator_t generator, std::size_t count) {
  const curandStatus_t status = generate(generator, static_cast<Value*>(buffer), count, 1, 0.5);
  const std::vector<Value> values = download<Value>(count);
  std::printf("  %-16s %d", what, status);
  for (const std::size_t i : {0ul, 1ul, 2ul, 3ul, count / 2, count - 1})
    std::printf(" %.3f", values[i]);
  std::printf("\n");
}

void show_generator(curandRngType_t type, curandOrdering_t ordering) {
  curandGenerator_t generator;
  const auto renew = [&](bool is_first = false) {
    if (!is_first) curandDestroyGenerator(generator);
    curandCreateGenerator(&generator, type);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    return curandSetGeneratorOrdering(generator, ordering);
  };
  const curandStatus_t status = renew(true);
  std::printf("type %d, ordering %d: %d\n", type, ordering, status);
  show_bits("bits", curandGenerate, generator, kMany);
  show_bits("more bits", curandGenerate, generator, 7);
  show_bits("then uniform", curandGenerateUniform, generator, 5001);
  show_rounded("then normal", curandGenerateNormal, generator, 10000);
  show_bits("then double", curandGenerateUniformDouble, generator, 5001);
  show_bits("then bits", curandGenerate, generator, kMany);
  curandSetPseudoRandomGeneratorSeed(generator, 1ull << 40);
  show_bits("another seed", curandGenerate, generator, 100);
  curandSetGeneratorOffset(generator, 1000003);
  show_bits("offset", curandGenerate, generator, kMany);
  renew();
  show_bits("uniform", curandGenerateUniform, generator, kMany);
  renew();
  show_bits("double", curandGenerateUniformDouble, generator, kMany);
  renew();
  show_rounded("normal", curandGenerateNormal, generator, kMany);
  show_rounded("more normal", curandGenerateNormal, generator, 100);
  renew();
  show_rounded("normal double", curandGenerateNormalDouble, generator, kMany);
  show_rounded("log-normal", curandGenerateLogNormal, generator, 100);
  show_rounded("and double", curandGenerateLogNormalDouble, generator, 100);
  curandDestroyGenerator(generator);
}

#define SHOW(...) std::printf("%s: %d\n", #__VA_ARGS__, __VA_ARGS__)

void show_statuses() {
  curandGenerator_t generator;
  auto* floats = static_cast<float*>(buffer);
  SHOW(curandCreateGenerator(&generator, curandRngType_t(5)));
  SHOW(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  show_bits("no seed", curandGenerate, generator, 100);
  SHOW(curandGenerateUniform(nullptr, floats, 4));
  SHOW(curandGenerateUniform(generator, floats, 0));
  SHOW(curandGenerateNormal(generator, floats, 3, 0, 1));
  SHOW(curandGenerateLogNormalDouble(generator, static_cast<double*>(buffer), 3, 0, 1));
  SHOW(curandGenerateLongLong(generator, static_cast<unsigned long long*>(buffer), 4));
  SHOW(curandSetGeneratorOrdering(generator, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetQuasiRandomGeneratorDimensions(generator, 2));
  SHOW(curandGenerateSeeds(generator));
  SHOW(curandDestroyGenerator(generator));
  SHOW(curandDestroyGenerator(nullptr));
}

int main() {
  cudaMalloc(&buffer, kMany * sizeof(double));
  for (const curandRngType_t type :
       {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    show_generator(type, CURAND_ORDERING_PSEUDO_DEFAULT);
    show_generator(type, CURAND_ORDERING_PSEUDO_LEGACY);
  }
  show_statuses();
}
