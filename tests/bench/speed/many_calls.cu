// Repeats one pattern of runtime calls, and prints its processor time and the peak memory.
// Usage: many_calls PATTERN COUNT. Without arguments it lists the patterns.
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string>
#include <vector>

constexpr int kChunk = 64, kChunkBytes = kChunk * sizeof(int);

__global__ void fill(int* chunk) { chunk[threadIdx.x] = 1; }

int count;
int *device, *pinned;  // `count` chunks each.

void download(int chunk, cudaStream_t stream) {
  cudaMemcpyAsync(pinned + chunk * kChunk, device + chunk * kChunk, kChunkBytes,
                  cudaMemcpyDeviceToHost, stream);
}

void launch(int chunk, cudaStream_t stream) {
  fill<<<1, kChunk, 0, stream>>>(device + chunk * kChunk);
}

cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

void make_wait(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
  cudaEventDestroy(event);
}

std::vector<cudaStream_t> busy_streams() {
  std::vector<cudaStream_t> streams(count);
  for (int i = 0; i < count; ++i) launch(i, streams[i] = new_stream());
  return streams;
}

void pinned_copies() {
  const cudaStream_t stream = new_stream();
  for (int i = 0; i < count; ++i) download(i, stream);
}

void host_functions() {
  const cudaStream_t stream = new_stream();
  for (int i = 0; i < count; ++i) {
    download(i, stream);
    cudaLaunchHostFunc(stream, [](void*) {}, nullptr);
  }
}

void short_lived_streams() {
  for (int i = 0; i < count; ++i) {
    const cudaStream_t stream = new_stream();
    cudaEvent_t event;
    cudaEventCreate(&event);
    launch(0, stream);
    cudaEventRecord(event, stream);
    cudaEventSynchronize(event);
    cudaEventDestroy(event);
    cudaStreamDestroy(stream);
  }
}

void live_streams() {
  const std::vector<cudaStream_t> streams = busy_streams();
  for (int i = 0; i < count; ++i) download(i, streams[i]);
  for (const cudaStream_t stream : streams) cudaStreamSynchronize(stream);
}

void live_streams_and_default() {
  const std::vector<cudaStream_t> streams = busy_streams();
  launch(0, nullptr);
  for (int i = 0; i < count; ++i) launch(i, streams[i]);
  for (int i = 0; i < count; ++i) {
    launch(0, nullptr);
    launch(0, streams[i]);
    cudaDeviceSynchronize();
  }
  for (int i = 0; i < count; ++i) cudaStreamSynchronize(streams[i]);
}

void chained_streams() {
  cudaStream_t last = new_stream();
  for (int i = 0; i < count; ++i) {
    const cudaStream_t next = new_stream(i % 2 == 0 ? cudaStreamDefault : cudaStreamNonBlocking);
    make_wait(next, last);
    launch(0, last = next);
  }
}

void wide_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  for (int i = 0; i < count; ++i) {
    cudaGraphNode_t node;
    cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, pinned + i * kChunk, device, kChunkBytes,
                             cudaMemcpyDeviceToHost);
  }
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, graph);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, nullptr);
}

void short_lived_graphs() {
  const cudaStream_t stream = new_stream();
  for (int i = 0; i < count; ++i) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch(0, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
}

void allocations() {
  for (int i = 0; i < count; ++i) {
    int *plain, *ordered, *on_host;
    cudaMalloc(&plain, kChunkBytes);
    cudaMallocAsync(&ordered, kChunkBytes, nullptr);
    cudaMallocHost(&on_host, kChunkBytes);
    for (int* buffer : {plain, ordered, on_host}) fill<<<1, kChunk>>>(buffer);
    cudaFreeAsync(ordered, nullptr);
    cudaFree(plain);
    cudaFreeHost(on_host);
  }
}

void registrations() {
  std::vector<int> memory(count * kChunk);
  for (int i = 0; i < count; ++i) cudaHostRegister(&memory[i * kChunk], kChunkBytes, 0);
  for (int i = 0; i < count; ++i) cudaHostUnregister(&memory[i * kChunk]);
}

void graphs_with_host_memory() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const std::vector<int> input(kChunk);
  for (int i = 0; i < count; ++i) {
    int result = 0;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(device, input.data(), kChunkBytes, cudaMemcpyHostToDevice, stream);
    cudaMemcpyAsync(&result, device, sizeof result, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
  }
}

void timed_copies() {
  for (int i = 0; i < count; ++i) {
    int value = static_cast<int>(std::clock());
    cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  }
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> patterns = {
      {"pinned_copies", pinned_copies},
      {"host_functions", host_functions},
      {"short_lived_streams", short_lived_streams},
      {"live_streams", live_streams},
      {"live_streams_and_default", live_streams_and_default},
      {"chained_streams", chained_streams},
      {"wide_graph", wide_graph},
      {"short_lived_graphs", short_lived_graphs},
      {"graphs_with_host_memory", graphs_with_host_memory},
      {"timed_copies", timed_copies},
      {"allocations", allocations},
      {"registrations", registrations}};
  if (argc != 3) {
    for (const auto& [name, pattern] : patterns) std::puts(name.c_str());
    return 0;
  }
  count = std::stoi(argv[2]);
  // Patterns that finish their calls as they go use one chunk, so that any growth is the
  // simulator's.
  cudaMalloc(&device, count * kChunkBytes);
  cudaMallocHost(&pinned, count * kChunkBytes);
  launch(0, nullptr);  // The first launch also reads the PTX and the program's line table.
  cudaDeviceSynchronize();

  const std::clock_t start = std::clock();
  patterns.at(argv[1])();
  cudaDeviceSynchronize();
  const double milliseconds = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%-26s %7d times: %6.0f ms, peak memory %4ld MiB\n", argv[1], count, milliseconds,
              usage.ru_maxrss >> 10);
  cudaFree(device);
  cudaFreeHost(pinned);
  return cudaGetLastError();
}
