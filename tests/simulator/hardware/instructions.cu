// Every form of arithmetic, atomic and warp instruction, on all pairs of 32 edge values and on 1024
// random ones. Prints a digest for each form. With a file name as its argument it also writes the
// raw results.
//
// flags: --arch 90
// allows: not-finite divide-by-zero
#include <alloca.h>

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "instruction_inputs.hpp"

// How much of a result PTX specifies.
enum class Compare : int { bits, f16, bf16, f32, f64, approximate_f32, approximate_f64 };

struct Results {
  std::uint64_t values[kCases];
  char text[160];  // Empty past the last form.
  Compare compare;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of strings and of names.
#define ASSEMBLY(Type, constraint, how, line)     \
  case __COUNTER__ - kFirstForm: {                \
    Type out;                                     \
    asm volatile(line ";" : "=" constraint(out)); \
    value = out, text = line, compare = how;      \
  } break;
#define R16(line) ASSEMBLY(std::uint16_t, "h", Compare::bits, line)
#define R32(line) ASSEMBLY(std::uint32_t, "r", Compare::bits, line)
#define R64(line) ASSEMBLY(std::uint64_t, "l", Compare::bits, line)
// Any NaN will do.
#define F16(line) ASSEMBLY(std::uint16_t, "h", Compare::f16, line)
#define BF16(line) ASSEMBLY(std::uint16_t, "h", Compare::bf16, line)
#define F32(line) ASSEMBLY(std::uint32_t, "r", Compare::f32, line)
#define F64(line) ASSEMBLY(std::uint64_t, "l", Compare::f64, line)
// Only the sign and whether it is zero, infinite or NaN count; math_library.cu checks the error.
#define ABOUT32(line) ASSEMBLY(std::uint32_t, "r", Compare::approximate_f32, line)
#define ABOUT64(line) ASSEMBLY(std::uint64_t, "l", Compare::approximate_f64, line)
#define P(line) R32(line "; selp.b32 %0, 1, 0, p")
#define PQ(line) R32(line "; selp.b32 t, 1, 0, p; selp.b32 %0, t, 2, q")
#define CALL(expression)                    \
  case __COUNTER__ - kFirstForm:            \
    value = expression, text = #expression; \
    break;

#define DECLARE(bits, constraint, name, column)                       \
  const auto name = static_cast<std::uint##bits##_t>(inputs[column]); \
  asm volatile(".reg .b" #bits " " #name "; mov.b" #bits " " #name ", %0;" ::constraint(name));
#define DECLARE_THREE(bits, constraint, prefix, table) \
  DECLARE(bits, constraint, prefix##a, 3 * table)      \
  DECLARE(bits, constraint, prefix##b, 3 * table + 1)  \
  DECLARE(bits, constraint, prefix##c, 3 * table + 2)
// NOLINTEND(bugprone-macro-parentheses)

__device__ __noinline__ unsigned sum_on_stack(unsigned count, unsigned first) {
  auto* one = static_cast<volatile unsigned*>(alloca(count * sizeof(unsigned)));
  auto* other = static_cast<volatile unsigned*>(alloca(count * sizeof(unsigned)));
  for (unsigned i = 0; i < count; ++i) one[i] = first + i, other[i] = first * i;
  return one[first % count] + other[count - 1];
}

constexpr int kBlock = 128;
constexpr int kFirstForm = __COUNTER__ + 1;

__global__ void evaluate(int form, const std::uint64_t* all_inputs, Results* results) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint64_t* inputs = all_inputs + index * 3 * kTables;
  DECLARE_THREE(16, "h", s, kShorts)
  DECLARE_THREE(32, "r", i, kInts)
  DECLARE_THREE(64, "l", l, kLongs)
  DECLARE_THREE(32, "r", n, kCounts)
  DECLARE_THREE(16, "h", h, kHalves)
  DECLARE_THREE(16, "h", b, kBfloats)
  DECLARE_THREE(32, "r", f, kFloats)
  DECLARE_THREE(64, "l", d, kDoubles)
  asm volatile(
      ".reg .pred p, q, pa, pb; .reg .b16 w, x; .reg .b32 t, u, hha, hhb, hhc, bba, bbb, bbc;"
      ".reg .b64 y, z; .reg .b128 whole; setp.lt.s32 pa, ia, ic; setp.lt.s32 pb, ib, ic;"
      "mov.b32 hha, {ha, hb}; mov.b32 hhb, {hb, hc}; mov.b32 hhc, {hc, ha};"
      "mov.b32 bba, {ba, bb}; mov.b32 bbb, {bb, bc}; mov.b32 bbc, {bc, ba};");
  __shared__ uint4 shared_cells[kBlock];
  asm volatile(
      ".reg .b64 far, near; mov.b64 far, %0; mov.b64 near, %1;" ::"l"(&results->values[index]),
      "l"(&shared_cells[threadIdx.x]));
  std::uint64_t value = 0;
  const char* text = "";
  Compare compare = Compare::bits;
  switch (form) {
#include "instruction_forms.inc"
    default:
      break;
  }
  results->values[index] = value;
  if (index != 0) return;
  results->compare = compare;
  for (char* to = results->text; (*to++ = *text++) != 0;) continue;
}

std::uint64_t specified_part(std::uint64_t value, Compare compare) {
  if (compare == Compare::bits) return value;
  const bool is_double = compare == Compare::f64 || compare == Compare::approximate_f64;
  const bool is_short = compare == Compare::f16 || compare == Compare::bf16;
  const std::uint64_t sign = 1ULL << (is_double ? 63 : is_short ? 15 : 31);
  const std::uint64_t infinity = is_double                 ? 0x7ffULL << 52
                                 : compare == Compare::f16 ? 0x7c00
                                 : is_short                ? 0x7f80
                                                           : 0x7f800000;
  const std::uint64_t magnitude = value & ~sign;
  if (magnitude > infinity) return sign - 1;
  const bool is_exact = compare < Compare::approximate_f32;
  return is_exact || magnitude == 0 || magnitude == infinity ? value : (value & sign) | 1;
}

int main(int argc, char** argv) {
  const std::vector<std::uint64_t> inputs = make_inputs();
  const std::size_t input_bytes = inputs.size() * sizeof inputs[0];
  std::uint64_t* device_inputs = nullptr;
  Results* device_results = nullptr;
  cudaMalloc(&device_inputs, input_bytes);
  cudaMalloc(&device_results, sizeof(Results));
  cudaMemcpy(device_inputs, inputs.data(), input_bytes, cudaMemcpyHostToDevice);
  std::FILE* raw = argc > 1 ? std::fopen(argv[1], "wb") : nullptr;
  if (raw) std::fwrite(inputs.data(), 1, input_bytes, raw);
  static Results results;
  for (int form = 0;; ++form) {
    cudaMemset(device_results, 0, sizeof(Results));
    evaluate<<<kCases / kBlock, kBlock>>>(form, device_inputs, device_results);
    if (cudaMemcpy(&results, device_results, sizeof results, cudaMemcpyDeviceToHost)) return 1;
    if (results.text[0] == 0) break;
    if (raw) std::fwrite(&results, sizeof results, 1, raw);
    std::uint64_t digest = 0;
    for (const std::uint64_t value : results.values)
      digest = mix(digest + specified_part(value, results.compare));
    std::printf("%08x %s\n", static_cast<unsigned>(digest), results.text);
  }
  if (raw) std::fclose(raw);
  cudaFree(device_inputs);
  cudaFree(device_results);
}
