// Mistakes with numbers, and right code that looks like them. After a "finds" comment, and before
// the next empty line or the end of the function, there must be one finding of that kind, with the
// text of each "says" comment. There may be no other finding.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <dlfcn.h>

#include <cfloat>
#include <cmath>
#include <cstdio>

#include "report/simulator_interface.hpp"

// One finding can hide those that may follow from it, so each case has a fresh simulator.
template <class T>
T* start_case(T x, T y) {
  const auto entry = reinterpret_cast<WarpwiseSimulatorEntry>(
      dlsym(RTLD_DEFAULT, warpwise::report::kSimulatorEntryPoint));
  entry()->reset(nullptr, 1);
  const T host[64] = {x, y};
  T* data = nullptr;
  cudaMalloc(&data, sizeof host);
  cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
  return data;
}

template <class T, class Body>
__global__ void kernel(T* data, Body body) {
  body(data[0], data[1], data + 32);
}

// Runs `body(x, y, out)`, where `out` has room for 32 values.
template <class T, class Body>
void with(T x, T y, Body body, int threads = 1) {
  T* data = start_case(x, y);
  kernel<<<1, threads>>>(data, body);
  cudaFree(data);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type.
#define CASE(T) [] __device__(T x, T y, T* out)

__device__ __noinline__ float doubled(float x) { return x + x; }

void floats() {
  // finds: not-finite
  // says: computes 0 / 0, which gives NaN
  // says: stores NaN in element 32
  with(0.F, 0.F, CASE(float) { *out = x / y + 1; });

  // finds: not-finite
  // says: computes -3 / 0, which gives -infinity
  with(-3.F, 0.F, CASE(float) { *out = x / y; });

  // finds: not-finite
  // says: computes 1 / sqrt(0), which gives infinity. Then 0 * infinity gives NaN
  with(0.F, 0.F, CASE(float) { *out = __fmul_rn(x, rsqrtf(y)); });

  // finds: not-finite
  // says: sqrt(-0.25)
  with(-.25F, 0.F, CASE(float) { *out = sqrtf(x); });

  // finds: not-finite
  // says: 1e+30 * 1e+20, which overflows a float
  with(1e30F, 1e20F, CASE(float) { *out = x * y; });

  // finds: not-finite
  // says: -infinity - (-infinity), which gives NaN
  with(-INFINITY, -INFINITY, CASE(float) { *out = expf(x - y); });

  // finds: not-finite
  // says: exp(100), which overflows a float
  with(100.F, 0.F, CASE(float) { *out = 1 + expf(x); });

  // finds: not-finite
  // says: exp(1000)
  with(1000.F, 0.F, CASE(float) { *out = expf(x); });

  // finds: not-finite
  // says: exp(95)
  with(95.F, 0.F, CASE(float) { *out = __expf(x); });

  // finds: not-finite
  // says: log(-2), which gives NaN
  with(-2.F, 0.F, CASE(float) { *out = logf(x); });

  // finds: not-finite
  // says: log(-2)
  with(-3.F, 0.F, CASE(float) { *out = log1pf(x); });

  // finds: not-finite
  // says: log(0), which gives -infinity
  // says: stores infinity
  with(0.F, 0.F, CASE(float) { *out = -log10f(x); });

  // finds: not-finite
  // says: log(0)
  // says: stores NaN
  with(0.F, 0.F, CASE(float) { *out = x * log2f(x); });

  // finds: not-finite
  // says: pow(-8, 0.5), which gives NaN
  with(-8.F, .5F, CASE(float) { *out = powf(x, y); });

  // finds: not-finite
  // says: pow(-0.01, 0.4)
  with(-.01F, 0.F, CASE(float) { *out = powf(x, .4F); });

  // finds: not-finite
  // says: pow(10, 60), which overflows
  with(60.F, 0.F, CASE(float) { *out = powf(10, x); });

  // finds: not-finite
  // says: pow(3, 85), which overflows
  with(3.F, 85.F, CASE(float) { *out = powf(x, y); });

  // finds: not-finite
  // says: pow(0, -1.5), which gives infinity
  with(0.F, -1.5F, CASE(float) { *out = powf(x, y); });

  // finds: not-finite
  // says: asin or acos of a number of size 1.00000012
  with(1.0000001F, 0.F, CASE(float) { *out = acosf(x); });

  // finds: not-finite
  // says: may be a part of a math function
  with(100.F, 0.F, CASE(float) { *out = coshf(x); });
}

void doubles() {
  // finds: not-finite
  // says: exp(800), which overflows a double
  with(800., 0., CASE(double) { *out = exp(x); });

  // finds: not-finite
  // says: exp(720)
  with(720., 0., CASE(double) { *out = exp(x); });

  // finds: not-finite
  // says: log(-5)
  with(-5., 0., CASE(double) { *out = log(x); });

  // finds: not-finite
  // says: pow(-2, 0.25)
  with(-2., .25, CASE(double) { *out = pow(x, y); });

  // finds: not-finite
  // says: pow(10, 400)
  with(400., 0., CASE(double) { *out = pow(10., x); });

  // finds: not-finite
  // says: size 1.5
  with(-1.5, 0., CASE(double) { *out = asin(x); });

  // finds: not-finite
  // says: converts 1e+300 to a float
  with(1e300, 0., CASE(double) { *out = static_cast<float>(x); });
}

void halves() {
  // finds: not-finite
  // says: converts 70000 to a half, which overflows to infinity
  // says: 65504
  with(7e4F, 0.F, CASE(float) { *reinterpret_cast<__half*>(out) = __float2half(x); });

  // finds: not-finite
  // says: converts -80000 to a half
  with(-80000, 0, CASE(int) { *reinterpret_cast<__half*>(out) = __int2half_rn(x); });

  // finds: not-finite
  // says: 300 * 400, which overflows a half
  with(300.F, 400.F, CASE(float) { *out = __half2float(__float2half(x) * __float2half(y)); });

  // finds: not-finite
  // says: 60000 + 60000
  with(
      1.F, 6e4F, CASE(float) {
        const __half2 pair = __floats2half2_rn(x, y);
        *reinterpret_cast<__half2*>(out) = pair + pair;
      });

  // finds: not-finite
  // says: thread 15 of block 0 computes 61440 + 4096
  with(
      4096.F, 0.F, CASE(float) { atomicAdd(reinterpret_cast<__half*>(out), __float2half(x)); }, 32);

  // finds: not-finite
  // says: overflows
  with(
      1e30F, 1e20F, CASE(float) {
        *reinterpret_cast<__nv_bfloat16*>(out) = __float2bfloat16(x) * __float2bfloat16(y);
      });

  // finds: not-finite
  // says: 0 / 0
  // missed with: -G
  with(0.F, 0.F, CASE(float) { *reinterpret_cast<__nv_bfloat16*>(out) = __float2bfloat16(x / y); });
}

void journeys() {
  // finds: not-finite
  // says: thread 7 of block 0 computes sqrt(-7)
  // says: thread 0 of block 0 stores NaN
  with(
      0., 0.,
      CASE(double) {
        double sum = sqrt(threadIdx.x == 7 ? x - 7 : x);
        for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
        if (threadIdx.x == 0) *out = sum;
      },
      32);

  // finds: not-finite
  // says: thread 40 of block 0 computes 0 / 0
  // says: thread 0 of block 0 atomically puts NaN
  with(
      0.F, 40.F,
      CASE(float) {
        __shared__ float tile[64], total;
        tile[threadIdx.x] = x / (y - threadIdx.x);
        if (threadIdx.x == 0) total = 0;
        __syncthreads();
        atomicAdd(&total, tile[63 - threadIdx.x]);
        __syncthreads();
        if (threadIdx.x == 0) atomicAdd(out, total);
      },
      64);

  // finds: not-finite
  // says: sqrt(-2)
  with(
      5.F, 7.F, CASE(float) {
        float table[16];
        for (int i = 0; i < 16; ++i) table[i] = sqrtf(x - i);
        *reinterpret_cast<float4*>(out) = {0, 0, doubled(table[static_cast<int>(y)]), 0};
      });
}

__global__ void divide(float* data) {
  // finds: not-finite
  data[0] /= data[1];
}

__global__ void multiply_by_zero(float* data) { data[1] = data[0] * 0; }

void consequences() {
  float* data = start_case(2.F, 0.F);
  divide<<<1, 1>>>(data);
  multiply_by_zero<<<1, 1>>>(data);
  cudaFree(data);

  // finds: out-of-bounds
  with(1, 0, CASE(int) { *out = x / out[32] + static_cast<int>(1.F * y / out[32]); });

  // finds: out-of-bounds
  with(0.F, 0.F, CASE(float) { *out = x / out[32]; });
}

void infinities_on_purpose() {
  with(-200.F, 0.F, CASE(float) { *out = 1 / (1 + expf(-x)); });
  with(-900., 0., CASE(double) { *out = 1 / (1 + exp(-x)) + tanh(x); });
  with(
      1.F, 0.F,
      CASE(float) { out[0] = x > 0 ? -INFINITY : x, out[1] = x + INFINITY, out[2] = NAN; });
  with(1., 0., CASE(double) { *out = y < 0 ? 0 : x + INFINITY; });
#ifndef __CUDACC_DEBUG__
  with(0.F, 0.F, CASE(float) { out[0] = 1.F / 0.F, out[1] = __half2float(__float2half(-1e9F)); });
#endif
  with(FLT_MAX, 2.F, CASE(float) { out[0] = x * y, out[1] = __half2float(__float2half(-x)); });
  with(-1.F, 0.F, CASE(float) { *out = x > 0 ? logf(x) : -INFINITY; });
  with(-1.F, .5F, CASE(float) { out[0] = x >= 0 ? powf(x, y) : NAN, out[1] = fmaxf(sqrtf(x), 0); });
  with(1.F, 0.F, CASE(float) { *out = acosf(x) + asinf(x); });
  // The logarithm of an impossible event, and the reciprocal of a ray's direction.
  with(0.F, -3.F, CASE(float) { out[0] = logf(x) + y, out[1] = 1 / x; });
  with(0., -3., CASE(double) { *out = log(x) + y; });
  // A ray that runs beside a slab.
  with(0.F, 2.F, CASE(float) { *out = fminf((y - 1) * (1 / x), (y + 1) * (1 / x)); });
  // What was not finite is replaced.
  with(
      0.F, 0.F, CASE(float) {
        const float mean = x / y;
        out[0] = isnan(mean) ? INFINITY : mean;
        reinterpret_cast<int*>(out)[1] = isnan(mean) ? -1 : __float_as_int(mean);
      });
  with(
      100.F, 0.F, CASE(float) {
        __shared__ volatile float score;
        score = expf(x);
        score = INFINITY;
        *out = score;
      });
  // Only a lane that stores nothing divides by zero.
  with(
      0.F, 31.F,
      CASE(float) {
        const float quotient = __shfl_up_sync(~0U, x / (y - threadIdx.x), 1);
        out[threadIdx.x] = quotient;
      },
      32);
}

void not_finite_inputs() {
  const auto singles = CASE(float) {
    out[0] = expf(x), out[1] = logf(fabsf(x)), out[2] = powf(x, y), out[3] = x * y + 1;
    out[4] = coshf(x), out[5] = hypotf(x, y), out[6] = __half2float(__float2half(x));
  };
  const auto twofold = CASE(double) {
    out[0] = exp(x), out[1] = log(fabs(x)), out[2] = pow(x, y), out[3] = cbrt(x), out[4] = sinh(x);
  };
  for (const float x : {INFINITY, -INFINITY, NAN}) {
    with(x, 3.F, singles);
    with<double>(x, 3, twofold);
  }
}

void integers() {
  // finds: divide-by-zero
  // says: thread 3 of block 0 stores a value that comes from an integer division by zero
  with(12, 3, CASE(int) { out[threadIdx.x] = x / (y - static_cast<int>(threadIdx.x)); }, 8);

  // finds: divide-by-zero
  // says: uses an index or pointer
  with(12U, 0U, CASE(unsigned) { out[x % y & 7] = 1; });

  // finds: divide-by-zero
  // says: takes a decision
  // says: no exact line
  with(
      1LL << 40, 0LL, CASE(long long) {
        if (out[1] % out[2] == 0) *out = x;
      });

  // finds: divide-by-zero
  with(12, 0, CASE(int) { *reinterpret_cast<int2*>(out) = {x, x / y}; });

  // finds: divide-by-zero
  // says: atomic update
  with(
      12, 0, CASE(int) {
        __shared__ volatile int mean;
        mean = x / y;
        atomicAdd(out, mean);
      });

  with(12, 0, CASE(int) { *out = y != 0 && x % y == 0 ? x / y : 0; });
  with(
      12U, 0U,
      CASE(unsigned) {
        if (threadIdx.x != y) out[threadIdx.x] = x / threadIdx.x;
      },
      32);
  // A division that was moved above its guard.
  with(
      12, 0, CASE(int) {
        int quotient = 0;
        asm volatile("div.s32 %0, %1, %2;" : "=r"(quotient) : "r"(x), "r"(y));
        *out = y == 0 ? 0 : quotient;
      });
}

int main() {
  floats();
  doubles();
  halves();
  journeys();
  consequences();
  infinities_on_purpose();
  not_finite_inputs();
  integers();
  std::puts("done");
}
