// CUDA's math functions stay within the error that its programming guide gives, in units in the
// last place, against the host's long double. They are built from approximate instructions, whose
// exact bits the simulator does not copy. With any argument, the largest errors are printed too.
// allows: not-finite
#include <cmath>
#include <cstdio>
#include <limits>
#include <random>
#include <vector>

constexpr int kCount = 1024;
bool verbose = false;

template <class Real>
struct Samples {
  Real x[kCount], y[kCount], result[kCount];
};

template <class Real>
void check(const char* name, void (*kernel)(Samples<Real>*),
           long double (*reference)(long double, long double), double ulps, double low,
           double high) {
  using Limits = std::numeric_limits<Real>;
  static Samples<Real> samples;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < kCount; ++i) {
    const double x = low + (high - low) * std::ldexp(random(), -32);
    // A range from zero or below is also tried at every smaller scale.
    const int smallest = Limits::min_exponent - Limits::digits;
    samples.x[i] = low > 0 || i % 2 ? x : std::ldexp(x, -int(random() % (i % 4 ? 24 : -smallest)));
    samples.y[i] = std::ldexp(random(), -29) - 4;
  }
  int filled = 0;
  for (const Real special : {Real{0}, Limits::denorm_min(), Real{1}, Limits::max() / 4,
                             Limits::infinity(), Limits::quiet_NaN()}) {
    if (low <= 0) samples.x[filled++] = special, samples.x[filled++] = -special;
  }
  Samples<Real>* device = nullptr;
  cudaMalloc(&device, sizeof samples);
  cudaMemcpy(device, &samples, sizeof samples, cudaMemcpyHostToDevice);
  kernel<<<kCount / 128, 128>>>(device);
  const bool ran = !cudaMemcpy(&samples, device, sizeof samples, cudaMemcpyDeviceToHost);
  cudaFree(device);
  double worst = ran ? 0 : INFINITY, worst_at = 0;
  for (int i = 0; i < kCount; ++i) {
    // The guide counts from the correctly rounded result.
    const Real wanted = reference(samples.x[i], samples.y[i]), got = samples.result[i];
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) continue;
    const int exponent = std::max(std::ilogb(wanted), Limits::min_exponent - 1);
    const double error = std::isfinite(got) && std::isfinite(wanted)
                             ? std::ldexp(std::abs(got - wanted), Limits::digits - 1 - exponent)
                             : INFINITY;
    if (error > worst) worst = error, worst_at = samples.x[i];
  }
  std::printf("%s %s %g ulp\n", name, worst <= ulps ? "is within" : "EXCEEDS", ulps);
  if (verbose || worst > ulps) std::printf("  %g at %a\n", worst, worst_at);
}

#define FUNCTION(Real, name, arguments, exact, ulps, low, high)                                    \
  __global__ void apply_##name(Samples<Real>* samples) {                                           \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    [[maybe_unused]] const Real x = samples->x[i], y = samples->y[i];                              \
    samples->result[i] = name arguments;                                                           \
  }                                                                                                \
  const bool added_##name = add([] {                                                               \
    check<Real>(                                                                                   \
        #name, apply_##name, [](long double x, long double y) { return exact; }, ulps, low, high); \
  });
#define BOTH(name, arguments, exact, float_ulps, double_ulps, low, high) \
  FUNCTION(float, name##f, arguments, exact, float_ulps, low, high)      \
  FUNCTION(double, name, arguments, exact, double_ulps, low, high)
#define STANDARD(name, ...) BOTH(name, (x), name##l(x), __VA_ARGS__)
#define BINARY(name, ...) BOTH(name, (x, y), name##l(x, y), __VA_ARGS__)

std::vector<void (*)()> checks;
bool add(void (*one)()) { return checks.push_back(one), true; }

STANDARD(exp, 2, 1, -110, 110)
STANDARD(exp2, 2, 1, -160, 160)
STANDARD(exp10, 2, 1, -50, 50)
STANDARD(expm1, 1, 1, -20, 100)
STANDARD(log, 1, 1, 0, 1000)
STANDARD(log2, 1, 1, 0, 1000)
STANDARD(log10, 2, 1, 0, 1000)
STANDARD(log1p, 1, 1, -1, 10)
STANDARD(sin, 2, 2, -1e6, 1e6)
STANDARD(cos, 2, 2, -1e12, 1e12)
STANDARD(tan, 4, 2, -100, 100)
STANDARD(asin, 2, 2, -1, 1)
STANDARD(acos, 2, 2, -1, 1)
STANDARD(atan, 2, 2, -50, 50)
STANDARD(sinh, 3, 2, -95, 95)
STANDARD(cosh, 2, 1, -95, 95)
STANDARD(tanh, 2, 1, -12, 12)
STANDARD(asinh, 3, 3, -100, 100)
STANDARD(acosh, 4, 3, 0, 100)
STANDARD(atanh, 3, 2, -1, 1)
STANDARD(cbrt, 1, 1, -1000, 1000)
STANDARD(erf, 2, 2, -5, 5)
STANDARD(erfc, 4, 5, -3, 11)
STANDARD(tgamma, 5, 10, 0.01, 30)
STANDARD(lgamma, 6, 4, 3, 1000)
STANDARD(round, 0, 0, -100, 100)
STANDARD(logb, 0, 0, -100, 100)
BINARY(pow, 4, 2, 0, 100)
BINARY(atan2, 3, 2, -10, 10)
BINARY(hypot, 3, 2, -10, 10)
BINARY(fmod, 0, 0, -1e9, 1e9)
BINARY(remainder, 0, 0, -1e9, 1e9)
BOTH(rsqrt, (x), 1 / sqrtl(x), 2, 1, 0, 1000)
BOTH(rcbrt, (x), 1 / cbrtl(x), 1, 1, -1000, 1000)
FUNCTION(float, __frsqrt_rn, (x), 1 / sqrtl(x), 0, 0.001, 1000)
FUNCTION(float, __fdividef, (x, y), x / y, 2, 0.001, 1000)
FUNCTION(float, __expf, (x), expl(x), 13, 0.001, 10)
FUNCTION(float, __logf, (x), logl(x), 3, 2, 1000)
FUNCTION(float, __log2f, (x), log2l(x), 2, 2, 1000)
// Their absolute error of 2^-21.19 is under 8 units of a result between 0.5 and 1.
FUNCTION(float, __sinf, (x), sinl(x), 8, 0.6, 2.5)
FUNCTION(float, __cosf, (x), cosl(x), 8, 0.001, 1)

int main(int argc, char**) {
  verbose = argc > 1;
  for (const auto one : checks) one();
}
