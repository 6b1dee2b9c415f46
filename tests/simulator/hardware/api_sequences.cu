// api_sequences [FIRST_SEED COUNT]: for each seed, makes random calls of the runtime with usual and
// odd arguments, and prints each with its result. docs/simulator-testing.md says how to use it.
// clang-format off
// allows: api-error bad-copy bad-free invalid-launch use-after-free stream-race out-of-bounds escaped-capture host-pointer
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "api_sequences/graph_steps.hpp"
#include "api_sequences/image_steps.hpp"

namespace {

constexpr unsigned kFirstSampleSeed = 11, kSampleSeeds = 140;
constexpr unsigned kStepsInSequence = 20, kSecondsForSequence = 20;
// Both need a new context, which takes a card far longer than all other calls of a sequence.
constexpr unsigned kSeedsForOneFault = 250, kFaultySeed = 7, kResetSeed = 57;
constexpr std::array kLimits = {cudaLimitStackSize, cudaLimitPrintfFifoSize,
                                cudaLimitDevRuntimePendingLaunchCount,
                                cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize};

std::array<size_t, kLimits.size()> first_limits;

__global__ void store(int* pointer) { *pointer = 1; }

// A sequence takes most of its steps from one topic, and the others from any.
void take_steps(unsigned count) {
  static const std::array topics = {capture_steps(), graph_steps(),  allocation_steps(),
                                    copy_steps(),    stream_steps(), kernel_steps(),
                                    device_steps(),  image_steps()};
  const Steps& favourite = one_in(4) ? topics[0] : one_in(6) ? topics[1] : any_of(topics);
  if (&favourite == &topics[1] || one_in(4)) build_small_graph();
  if (&favourite == topics.data() || one_in(8)) begin_capture();
  for (unsigned i = 0; i < count; ++i) any_of(one_in(4) ? any_of(topics) : favourite)();
}

void set_up_process() {
  cudaMalloc(&buffers.first, kBufferBytes);
  cudaMalloc(&buffers.second, kBufferBytes);
  cudaMallocHost(&buffers.pinned, kBufferBytes);
  for (char* buffer : {buffers.first, buffers.second, buffers.pinned})
    cudaMemset(buffer, 0, kBufferBytes);
  for (size_t i = 0; i < kLimits.size(); ++i) cudaDeviceGetLimit(&first_limits[i], kLimits[i]);
}

void set_up_sequence() {
  objects = {};
  for (size_t i = 0; i < objects.streams.size(); ++i) {
    cudaStreamCreateWithFlags(&objects.streams[i].value, i == 2 ? cudaStreamNonBlocking : 0);
    cudaEventCreateWithFlags(&objects.events[i].value, i == 2 ? cudaEventDisableTiming : 0);
  }
  for (auto& graph : objects.graphs) cudaGraphCreate(&graph.value, 0);
  for (void (*kernel)() : {plain, bounded, with_tile}) {
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 40 << 10);
    cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, -1);
    cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferNone);
  }
  cudaDeviceSetCacheConfig(cudaFuncCachePreferNone);
  cudaSetDeviceFlags(0);
  const int zero = 0;
  cudaMemcpyToSymbol(kernels_run, &zero, sizeof zero);
  cudaDeviceSynchronize();
  host_functions_run = 0;
  cudaGetLastError();
}

void end_captures() {
  const auto& own = objects.streams;
  for (const auto& stream : {own[0], own[1], own[2], {cudaStreamPerThread, "per_thread"}}) {
    cudaStreamCaptureStatus status{};
    cudaStreamIsCapturing(stream.value, &status);
    cudaGraph_t graph = nullptr;
    if (status == cudaStreamCaptureStatusNone || !CALL(cudaStreamEndCapture, stream, &graph))
      continue;
    show_graph(graph);
    objects.old_graphs.push_back(graph);
  }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  cudaThreadExchangeStreamCaptureMode(&mode);
}

bool show_work_done() {
  int kernels = 0;
  if (!CALL(cudaDeviceSynchronize)) return false;
  cudaMemcpyFromSymbol(&kernels, kernels_run, sizeof kernels);
  show(kernels, host_functions_run.load());
  return true;
}

void clean_up_sequence() {
  for (auto& slot : objects.executables) replace(slot, {}, objects.old_executables);
  for (auto& slot : objects.graphs) replace(slot, {}, objects.old_graphs);
  for (auto& slot : objects.allocations) replace(slot, {}, objects.old_allocations);
  for (cudaGraphExec_t executable : objects.old_executables) cudaGraphExecDestroy(executable);
  for (cudaGraph_t graph : objects.old_graphs) cudaGraphDestroy(graph);
  for (void* pointer : objects.old_allocations) {
    if (cudaFree(pointer) != cudaSuccess) cudaFreeHost(pointer);
  }
  for (const int offset : {0, 100, 8192}) cudaHostUnregister(buffers.to_register + offset);
  for (const auto& stream : objects.streams) cudaStreamDestroy(stream.value);
  for (const auto& event : objects.events) cudaEventDestroy(event.value);
  for (size_t i = 0; objects.has_set_limit && i < kLimits.size(); ++i)
    cudaDeviceSetLimit(kLimits[i], first_limits[i]);
}

// No handle or buffer survives the reset, so only calls that need none follow it.
void reset_and_go_on() {
  CALL(cudaDeviceReset);
  void* pointer = nullptr;
  const Steps steps = device_steps();
  for (unsigned i = 0; i < kStepsInSequence; ++i) {
    if (one_in(8)) CALL(cudaMalloc, &pointer, 4);
    if (one_in(16)) CALL(cudaDeviceReset);
    any_of(steps)();
  }
}

// Returns whether the process can run another sequence.
bool run_sequence(unsigned seed) {
  std::printf("\n\nseed %u", seed);
  engine().seed(seed);
  set_up_sequence();
  take_steps(kStepsInSequence);
  get_last_error();
  end_captures();
  if (!show_work_done()) return false;
  if (seed % kSeedsForOneFault == kFaultySeed) {
    store<<<1, 1>>>(nullptr);
    CALL(cudaDeviceSynchronize);
    for (int i = 0; i < 4; ++i) take_steps(kStepsInSequence);
  } else if (seed % kSeedsForOneFault != kResetSeed) {
    clean_up_sequence();
    return true;
  }
  reset_and_go_on();
  return false;
}

[[noreturn]] void run_sequences(unsigned& next, unsigned end) {
  set_up_process();
  for (bool can_go_on = true; can_go_on && next < end;) {
    alarm(kSecondsForSequence);
    can_go_on = run_sequence(next++);
  }
  std::fflush(stdout);
  _exit(0);
}

}  // namespace

// A sticky error lasts until its process ends, so the sequences run in child processes.
int main(int argc, char** argv) {
  const auto argument = [&](int index) { return std::strtoul(argv[index], nullptr, 10); };
  unsigned& next = *static_cast<unsigned*>(
      mmap(nullptr, sizeof next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  next = argc == 3 ? argument(1) : kFirstSampleSeed;
  const unsigned end = next + (argc == 3 ? argument(2) : kSampleSeeds);
  std::printf("Calls of the runtime, and what they return");
  for (unsigned before = 0; next < end && next != before;) {
    before = next;
    std::fflush(stdout);
    if (fork() == 0) run_sequences(next, end);
    int status = 0;
    wait(&status);
    if (status != 0) std::printf(" crashed");
  }
  std::printf("\n");
  return next == end ? 0 : 1;
}
