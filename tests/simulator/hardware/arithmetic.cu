// A hash of each exactly specified operation over 4,096 operand pairs, edge values among them.
// allows: not-finite
// flags:
// flags: -G
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <vector>

using u32 = std::uint32_t;
using u64 = unsigned long long;
constexpr int kCount = 4096;

__device__ u64 bits(float x) { return x != x ? 1 : __float_as_uint(x); }
__device__ u64 bits(double x) { return x != x ? 1 : __double_as_longlong(x); }
template <class T>
__device__ u64 bits(T x) {
  return static_cast<u64>(x);
}

template <class Operation>
__global__ void apply(const u32* as, const u32* bs, u64* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Operation::on(as[i], bs[i]);
}

// clang-format off
#define OPERATIONS(X)                                                                   \
  X(sdiv, (j == 0 || j == -1) ? 0 : i / j) X(srem, (j == 0 || j == -1) ? 0 : i % j)     \
  X(udiv7, a / 7u) X(div64, (u64{a} << 29) / (b | 1)) X(mulhi, __mulhi(i, j))           \
  X(umul64hi, __umul64hi(u64{a} << 31 | b, u64{b} << 32 | a)) X(mul24, __mul24(i, j))   \
  X(sar, i >> (b & 31)) X(funnel, __funnelshift_l(a, b, b >> 3)) X(popc, __popc(a))     \
  X(clz, __clz(i)) X(ffs, __ffs(i)) X(brev, __brev(a)) X(perm, __byte_perm(a, b, b & 0x7777)) \
  X(sad, __sad(i, j, 3)) X(narrow, static_cast<short>(a) * static_cast<signed char>(b)) \
  X(fadd, __fadd_rn(x, y)) X(fadd_rd, __fadd_rd(x, y)) X(fmul_ru, __fmul_ru(x, y))      \
  X(fma, fmaf(x, y, x)) X(fdiv, x / y) X(fsqrt, sqrtf(x)) X(fmin, fminf(x, y))          \
  X(floor, floorf(x)) X(rint, rintf(x)) X(round, roundf(x)) X(saturate, __saturatef(x)) \
  X(compare, (x < y) + 2 * (x != y) + 4 * !(x >= y)) X(copysign, copysignf(x, y))       \
  X(f2i_rz, __float2int_rz(x)) X(f2u_rn, __float2uint_rn(x)) X(f2ll_rd, __float2ll_rd(x)) \
  X(i2f, static_cast<float>(i)) X(u2f_rz, __uint2float_rz(a))                           \
  X(dfma, fma(double{x}, double{y}, 0.1)) X(ddiv, double{x} / y)                        \
  X(d2f, static_cast<float>(__dmul_rn(x, 1.0000001))) X(f2h, __half2float(__float2half(x))) \
  X(hmul, __half2float(__hmul(__ushort_as_half(a), __ushort_as_half(b))))
// clang-format on

#define DEFINE(name, expression)                                                   \
  struct op_##name {                                                               \
    __device__ static u64 on(u32 a, u32 b) {                                       \
      [[maybe_unused]] const int i = a, j = b;                                     \
      [[maybe_unused]] const float x = __uint_as_float(a), y = __uint_as_float(b); \
      return bits(expression);                                                     \
    }                                                                              \
  };
OPERATIONS(DEFINE)

int main() {
  const u32 edges[] = {0,          1,          0xffffffff, 0x80000000, 0x7fffffff, 0x7f800000,
                       0xff800000, 0x00800000, 0x007fffff, 0x3f800000, 0x3f000000, 0x40200000,
                       0xbfc00000, 0x4f000000, 0xcf000000, 0x477fe000};
  std::vector<u32> a(kCount), b(kCount);
  u32 state = 1;
  auto next = [&] { return state ^= state << 13, state ^= state >> 17, state ^= state << 5; };
  for (int i = 0; i < kCount; ++i) {
    a[i] = i < 256 ? edges[i / 16] : next();
    b[i] = i < 256 ? edges[i % 16] : next();
    if (i >= kCount / 2)
      a[i] = (a[i] & 0x83ffffff) | 0x40000000, b[i] = (b[i] & 0x83ffffff) | 0x3c000000;
  }
  u32 *as, *bs;
  u64* out;
  cudaMalloc(&as, kCount * sizeof(u32));
  cudaMalloc(&bs, kCount * sizeof(u32));
  cudaMalloc(&out, kCount * sizeof(u64));
  cudaMemcpy(as, a.data(), kCount * sizeof(u32), cudaMemcpyHostToDevice);
  cudaMemcpy(bs, b.data(), kCount * sizeof(u32), cudaMemcpyHostToDevice);
  auto report = [&](const char* name) {
    std::vector<u64> results(kCount);
    cudaMemcpy(results.data(), out, kCount * sizeof(u64), cudaMemcpyDeviceToHost);
    u64 hash = 0;
    for (u64 result : results) hash = (hash ^ result ^ hash >> 29) * 0x100000001b3;
    std::printf("%-10s %016llx\n", name, hash);
  };
#define RUN(name, expression) apply<op_##name><<<kCount / 128, 128>>>(as, bs, out), report(#name);
  OPERATIONS(RUN)
  std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
