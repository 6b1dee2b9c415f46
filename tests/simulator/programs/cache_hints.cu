// Cache hints change no result. Code that signals to other blocks with them is not a race.
// flags: -arch=sm_80
// flags: -arch=sm_80 -G
#include <cstdio>
#include <cuda/annotated_ptr>

constexpr int kThreads = 32, kForms = 17, kMostPolls = 1 << 20;

__global__ void every_hint(const int* in, int* out, int* scratch) {
  __shared__ alignas(16) int tile[kThreads * 4];
  const int t = static_cast<int>(threadIdx.x);
  const int* from = in + t;
  int* to = out + t * kForms;
  unsigned long long policy = 0, in_range = 0;
  int value = 0;

  __stwb(to++, __ldca(from));
  __stcg(to++, __ldcg(from));
  __stcs(to++, __ldcs(from));
  __stwt(to++, __ldlu(from));
  *to++ = __ldcv(from);
  *to++ = __ldg(from);
  asm("createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %0, 0.5;" : "=l"(policy));
  asm("createpolicy.range.global.L2::evict_first.b64 %0, [%1], 64, 128;"
      : "=l"(in_range)
      : "l"(__cvta_generic_to_global(in)));
  asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(from));
  asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(in));
  asm("ld.global.nc.L1::no_allocate.L2::256B.s32 %0, [%1];" : "=r"(value) : "l"(from));
  asm volatile("st.global.L1::evict_first.s32 [%0], %1;" ::"l"(to++), "r"(value));
  asm("ld.global.L2::cache_hint.s32 %0, [%1], %2;" : "=r"(value) : "l"(from), "l"(policy));
  asm volatile("st.global.L2::cache_hint.s32 [%0], %1, %2;" ::"l"(to++), "r"(value), "l"(in_range));
  asm("ld.global.cg.nc.s32 %0, [%1];" : "=r"(value) : "l"(from));
  *to++ = value;
  asm volatile("red.global.add.L2::cache_hint.s32 [%0], %1, %2;" ::"l"(to++), "r"(value),
               "l"(policy));
  asm volatile("atom.global.add.L2::cache_hint.s32 %0, [%1], %0, %2;"
               : "+r"(value)
               : "l"(to++), "l"(policy));

  // The policy comes where the source's size would, and must not be taken for it.
  const auto slot = static_cast<unsigned>(__cvta_generic_to_shared(tile + t * 4));
  asm volatile("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 4, %2;" ::"r"(slot), "l"(from),
               "l"(policy));
  asm volatile(
      "cp.async.ca.shared.global.L2::cache_hint.L2::128B [%0], [%1], 4, 4, %2;" ::"r"(slot + 4),
      "l"(from), "l"(policy));
  for (const int ignores : {0, 1}) {
    asm volatile(
        "{ .reg .pred p; setp.ne.s32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, p; }" ::"r"(
            slot + 8 + 4 * ignores),
        "l"(from), "r"(ignores));
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
  *to++ = tile[t * 4];
  *to++ = tile[t * 4 + 1];
  *to++ = tile[t * 4 + 2] + tile[t * 4 + 3];

  *to++ = cuda::annotated_ptr<const int, cuda::access_property::streaming>(in)[t];
  *to++ = *cuda::associate_access_property(from, cuda::access_property::persisting{});
  scratch[t] = *from;
  *to = __ldlu(scratch + t);
  __syncthreads();
  if (t == 0) asm volatile("discard.global.L2 [%0], 128;" ::"l"(scratch) : "memory");
}

// Before PTX had a memory model, libraries went past the L1 cache to talk to other blocks.
__global__ void pass_with_fences(int* flag, int* value, int* out) {
  if (blockIdx.x == 0) {
    __stcg(value, 7);
    __threadfence();
    __stcg(flag, 1);
    return;
  }
  for (int poll = 0; poll < kMostPolls && __ldcg(flag) == 0; ++poll) {
  }
  __threadfence();
  *out = __ldcg(value);
}

__global__ void pass_in_flag(int* flag, int* out) {
  if (blockIdx.x == 0) return __stwt(flag, 7);
  int seen = 0;
  for (int poll = 0; poll < kMostPolls && seen == 0; ++poll) seen = __ldcv(flag);
  *out = seen;
}

int main() {
  int values[kThreads * kForms] = {}, *in = nullptr, *out = nullptr, *scratch = nullptr;
  for (int i = 0; i < kThreads; ++i) values[i] = 1000 + i;
  for (int** buffer : {&in, &out, &scratch}) cudaMalloc(buffer, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof values);
  every_hint<<<1, kThreads>>>(in, out, scratch);
  bool is_right = cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost) == cudaSuccess;
  for (int i = 0; i < kThreads * kForms; ++i) is_right &= values[i] == 1000 + i / kForms;

  cudaMemset(scratch, 0, sizeof values);
  pass_with_fences<<<2, 1>>>(scratch, scratch + 1, out);
  pass_in_flag<<<2, 1>>>(scratch + 2, out + 1);
  cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
  for (int* buffer : {in, out, scratch}) cudaFree(buffer);
  std::puts(is_right && values[0] == 7 && values[1] == 7 ? "ok" : "wrong");
}
