#include "mistakes.hpp"

#include <cstdio>
#include <utility>

namespace device_code {

int on_host[32];

template <class Function>
__global__ void for_each_thread(Function function) {
  function(threadIdx.x);
}

struct Scaler {
  int factor = 2;

  void scale(int* numbers) const {
    for_each_thread<<<1, 32>>>([this, numbers] __device__(unsigned i) { numbers[i] *= factor; });
  }
};

struct Span {
  int length;
  const int* first;
};

__global__ void copy_span(int* out, Span span) { out[threadIdx.x] = span.first[threadIdx.x]; }
__global__ void copy_span_at(int* out, const Span* span) { *out = span->first[threadIdx.x]; }
__global__ void copy_reference(int* out, const int& value) { *out = value; }

struct Shape {
  __host__ __device__ virtual int corners() const { return 0; }
  __host__ __device__ virtual int sides() const { return 0; }
};

__global__ void count_sides(int* out, const Shape* shape) { *out = shape->sides(); }

__global__ void double_each(const int* __restrict__ in, int* __restrict__ out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
}

__global__ void running_sums(const int* __restrict__ in, int* __restrict__ out, int count) {
  for (int i = 1; i < count; ++i) out[i] = in[i] + in[i - 1];
}

__global__ void divide_by_first(const int* __restrict__ in, int* __restrict__ out, int count) {
  for (int i = 0; i < count; ++i) out[i] = in[i] / in[0];
}

__global__ void reverse_with_ldg(int* numbers) {
  numbers[threadIdx.x] = -1;
  __syncthreads();
  numbers[32 + threadIdx.x] = __ldg(&numbers[31 - threadIdx.x]);
}

__global__ void tally(int* numbers) {
  extern __shared__ int counts[];
  extern __shared__ int sums[];
  const unsigned t = threadIdx.x;
  counts[t] = 0;
  sums[t] = 0;
  __syncthreads();
  atomicAdd(&counts[t % 4], 1);
  atomicAdd(&sums[t % 4], numbers[t]);
  __syncthreads();
  numbers[t] = sums[t] - counts[t];
}

__global__ void add_neighbours_in_turns(int* numbers) {
  extern __shared__ int before[];
  extern __shared__ int after[];
  const unsigned t = threadIdx.x;
  before[t] = numbers[t];
  __syncthreads();
  after[t] = before[t] + before[t ^ 1];
  __syncthreads();
  numbers[t] = after[31 - t];
}

__device__ float neighbour_of(float value) {
  extern __shared__ float scratch[];
  scratch[threadIdx.x] = value;
  __syncthreads();
  return scratch[threadIdx.x ^ 1];
}

__global__ void keep_tile_across_helper(int* numbers) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = numbers[threadIdx.x];
  __syncthreads();
  const float other = neighbour_of(0.5F);
  __syncthreads();
  numbers[threadIdx.x] = tile[31 - threadIdx.x] + static_cast<int>(other);
}

__global__ void read_local(int* numbers, int index, bool of_second) {
  int first[8], second[8];
  for (int i = 0; i < 8; ++i) first[i] = numbers[i], second[i] = numbers[8 + i];
  if (of_second) numbers[0] = second[index] + first[numbers[0]];
  if (!of_second) numbers[1] = first[index] - second[numbers[1]];
}

__global__ void new_too_much(int* numbers) {
  int* volatile table = new int[numbers[0] << 22];
  table[5] = 1;
}

__global__ void allocate(void** result) { *result = malloc(64); }
__global__ void release(void* memory) { free(memory); }

void* from_heap(int* numbers) {
  void* memory = nullptr;
  allocate<<<1, 1>>>(reinterpret_cast<void**>(numbers));
  cudaMemcpy(&memory, numbers, sizeof memory, cudaMemcpyDeviceToHost);
  return memory;
}

__global__ void print_difference(int* numbers) { printf("%5td\n", numbers + numbers[0] - numbers); }
__global__ void print_with_precision(int digits) { printf("%.*f\n", digits, 1.5); }
__global__ void print_literal(const char* text) { printf("%s\n", text); }

// The compiler would warn of these formats if it saw them in the call.
template <int Which, class... Values>
__global__ void print_values(Values... values) {
  const char* volatile formats[] = {
      "100% done\n",
      "%02hhx\n",
      "%zu %s\n",
      "%lld\n",
      "%Lf\n",
      "%b\n",
      "%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d%d %x\n",
      "50% %d\n"};
  printf(formats[Which], values...);
}

template <int... Values>
void print_each(std::integer_sequence<int, Values...> /*values*/) {
  print_values<6><<<1, 1>>>(Values...);
}

}  // namespace device_code

std::vector<Mistake> mistakes() {
  using namespace device_code;
  constexpr bool kError = true, kWarning = false;
  constexpr std::size_t kShared = 64 * sizeof(int);
  return {
      {"LambdaCapturesThis",
       "host-pointer",
       kError,
       {"lambda in argument 1", "[*this]"},
       [](int* numbers) { Scaler().scale(numbers); }},
      {"MemberPointsToHost",
       "host-pointer",
       kError,
       {"member of argument 2 (`device_code::Span`)"},
       [](int* numbers) { copy_span<<<1, 32>>>(numbers, {32, on_host}); }},
      {"CopiedStructPointsToHost",
       "host-pointer",
       kError,
       {"cudaMemcpy copies a pointer"},
       [](int* numbers) {
         const Span span{32, on_host};
         cudaMemcpy(numbers + 32, &span, sizeof span, cudaMemcpyHostToDevice);
         copy_span_at<<<1, 1>>>(numbers, reinterpret_cast<Span*>(numbers + 32));
       }},
      {"ArgumentIsAReference",
       "host-pointer",
       kError,
       {"Argument 2 (`int const&`) is a reference"},
       [](int* numbers) { copy_reference<<<1, 1>>>(numbers, on_host[0]); }},
      {"SecondVirtualFunction",
       "host-pointer",
       kError,
       {"constructed on the host"},
       [](int* numbers) {
         const Shape shape;
         cudaMemcpy(numbers + 32, &shape, sizeof shape, cudaMemcpyHostToDevice);
         count_sides<<<1, 1>>>(numbers, reinterpret_cast<Shape*>(numbers + 32));
       }},
      {"WholeObjectOnHost",
       "host-pointer",
       kError,
       {"Allocate with cudaMalloc"},
       [](int* numbers) {
         const Shape shape;
         count_sides<<<1, 1>>>(numbers, &shape);
       }},
      {"RestrictedElementInPlace",
       "restrict-alias",
       kWarning,
       {"may be right"},
       [](int* numbers) { double_each<<<1, 32>>>(numbers, numbers); }},
      {"RestrictedLoopInPlace",
       "restrict-alias",
       kError,
       {"Arguments 1 and 2"},
       [](int* numbers) { running_sums<<<1, 1>>>(numbers, numbers, 30); }},
      {"RestrictedReadLeavesLoop",
       "restrict-alias",
       kError,
       {"goes on using the old value"},
       [](int* numbers) { divide_by_first<<<1, 1>>>(numbers + 1, numbers + 1, 30); }},
      {"RestrictedPartsOverlap",
       "restrict-alias",
       kError,
       {"Arguments 1 and 2"},
       [](int* numbers) { double_each<<<1, 64>>>(numbers, numbers + 1); },
       "race"},
      {"LdgAfterWrite",
       "restrict-alias",
       kError,
       {"after the kernel wrote it", "without __ldg"},
       [](int* numbers) { reverse_with_ldg<<<1, 32>>>(numbers); }},
      {"AtomicsOnTwoSharedNames",
       "shared-alias",
       kWarning,
       {"`counts`", "`sums`"},
       [](int* numbers) { tally<<<1, 32, kShared>>>(numbers); }},
      {"HelperOverwritesSharedTile",
       "shared-alias",
       kWarning,
       {"`tile` that a write to `scratch`"},
       [](int* numbers) { keep_tile_across_helper<<<1, 32, kShared>>>(numbers); }},
      {"RaceBetweenSharedNames",
       "shared-alias",
       kWarning,
       {"uses `after` while another thread uses `before`"},
       [](int* numbers) { add_neighbours_in_turns<<<1, 32, kShared>>>(numbers); },
       "race"},
      {"ReadPastLocalArray",
       "out-of-bounds",
       kError,
       {"reads element 9 of a local array"},
       [](int* numbers) { read_local<<<1, 1>>>(numbers, 9, false); }},
      {"ReadBeforeLocalArray",
       "out-of-bounds",
       kError,
       {"element -1 of a local array", "negative"},
       [](int* numbers) { read_local<<<1, 1>>>(numbers, -1, true); }},
      {"NewExceedsHeap",
       "out-of-bounds",
       kError,
       {"allocation of 16777216 bytes", "cudaLimitMallocHeapSize"},
       [](int* numbers) { new_too_much<<<1, 1>>>(numbers); }},
      {"HostCopiesFromHeap",
       "bad-copy",
       kError,
       {"which a kernel allocated"},
       [](int* numbers) { cudaMemcpy(on_host, from_heap(numbers), 64, cudaMemcpyDeviceToHost); }},
      {"HostFreesHeap",
       "bad-free",
       kError,
       {"which a kernel allocated"},
       [](int* numbers) { cudaFree(from_heap(numbers)); }},
      {"KernelFreesBufferOfHost",
       "bad-free",
       kError,
       {"needs cudaFree"},
       [](int* numbers) { release<<<1, 1>>>(numbers); }},
      {"HeapLimitAfterLaunch",
       "api-error",
       kWarning,
       {"before the first launch"},
       [](int* numbers) {
         release<<<1, 1>>>(from_heap(numbers));
         cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
       }},
      {"PrintsPointerDifference",
       "bad-printf",
       kWarning,
       {"`%5td`", "Write `%5lld`"},
       [](int* numbers) { print_difference<<<1, 2>>>(numbers); }},
      {"PrintsWithStarPrecision",
       "bad-printf",
       kWarning,
       {"`%.*f`", "precision"},
       [](int* /*numbers*/) { print_with_precision<<<1, 1>>>(2); }},
      {"PrintsStringOfHost",
       "host-pointer",
       kError,
       {"the string is in host memory"},
       [](int* /*numbers*/) { print_literal<<<1, 1>>>("name"); }},
      {"PrintsPercentSign",
       "bad-printf",
       kError,
       {"`% d`", "`%%`", "stops the kernel"},
       [](int* /*numbers*/) { print_values<0><<<1, 1>>>(); }},
      {"PrintsByte",
       "bad-printf",
       kWarning,
       {"Write `%02x`"},
       [](int* /*numbers*/) { print_values<1><<<1, 1>>>(7); }},
      {"PrintsSizeBeforeString",
       "bad-printf",
       kError,
       {"`%zu`", "stops the kernel"},
       [](int* numbers) { print_values<2><<<1, 1>>>(sizeof(int), numbers); }},
      {"PrintsIntAsLong",
       "bad-printf",
       kWarning,
       {"no value of that size"},
       [](int* /*numbers*/) { print_values<3><<<1, 1>>>(7); }},
      {"PrintsLongDouble",
       "bad-printf",
       kWarning,
       {"Write `%f`"},
       [](int* /*numbers*/) { print_values<4><<<1, 1>>>(1.5); }},
      {"PrintsBinary",
       "bad-printf",
       kWarning,
       {"`%b`", "must end in"},
       [](int* /*numbers*/) { print_values<5><<<1, 1>>>(5); }},
      {"PrintsSignBeforeConversion",
       "bad-printf",
       kWarning,
       {"`% %`", "`%%`"},
       [](int* /*numbers*/) { print_values<7><<<1, 1>>>(5); }},
      {"PrintsTooMany",
       "bad-printf",
       kWarning,
       {"`%x`", "at most 32"},
       [](int* /*numbers*/) { print_each(std::make_integer_sequence<int, 33>()); }},
  };
}
