// Practice 13a: a program that averages video frames in a pipeline.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>

constexpr int kBuffers = 2;
constexpr int kThreads = 256;

// Ends the program with a message if a CUDA call has failed.
#define CHECK(call) check(call, #call)
void check(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  std::fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(code));
  std::exit(1);
}

__global__ void add_frame(float* average, const float* frame, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pixels) average[i] = 0.75F * average[i] + 0.25F * frame[i];
}

// Room for one frame in device memory, and the events that pass it between the two streams.
struct Buffer {
  float* frame = nullptr;
  cudaEvent_t filled = nullptr;
  cudaEvent_t emptied = nullptr;
};

// `video` and `result` are in pinned host memory.
void average_frames(const float* video, int frames, int pixels, float* result) {
  const size_t bytes = pixels * sizeof(float);
  const int blocks = (pixels + kThreads - 1) / kThreads;
  cudaStream_t copying = nullptr;
  cudaStream_t computing = nullptr;
  CHECK(cudaStreamCreateWithFlags(&copying, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&computing, cudaStreamNonBlocking));
  Buffer buffers[kBuffers];
  for (Buffer& buffer : buffers) {
    CHECK(cudaMalloc(&buffer.frame, bytes));
    CHECK(cudaEventCreateWithFlags(&buffer.filled, cudaEventDisableTiming));
    CHECK(cudaEventCreateWithFlags(&buffer.emptied, cudaEventDisableTiming));
  }
  float* average = nullptr;
  CHECK(cudaMalloc(&average, bytes));
  CHECK(cudaMemsetAsync(average, 0, bytes, computing));

  for (int f = 0; f < frames; ++f) {
    const Buffer& buffer = buffers[f % kBuffers];
    const float* source = video + static_cast<size_t>(f) * pixels;

    CHECK(cudaStreamWaitEvent(copying, buffer.emptied));
    CHECK(cudaMemcpyAsync(buffer.frame, source, bytes, cudaMemcpyHostToDevice, copying));
    CHECK(cudaEventRecord(buffer.filled, copying));

    CHECK(cudaStreamWaitEvent(computing, buffer.filled));
    add_frame<<<blocks, kThreads, 0, computing>>>(average, buffer.frame, pixels);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(buffer.emptied, computing));
  }
  CHECK(cudaMemcpyAsync(result, average, bytes, cudaMemcpyDeviceToHost, computing));
  CHECK(cudaStreamSynchronize(computing));

  CHECK(cudaFree(average));
  for (const Buffer& buffer : buffers) {
    CHECK(cudaFree(buffer.frame));
    CHECK(cudaEventDestroy(buffer.filled));
    CHECK(cudaEventDestroy(buffer.emptied));
  }
  CHECK(cudaStreamDestroy(copying));
  CHECK(cudaStreamDestroy(computing));
}

int main() {
  int frames = 0;
  int pixels = 0;
  if (!(std::cin >> frames >> pixels) || frames < 1 || pixels < 1) {
    std::fprintf(stderr, "The input must begin with the numbers of frames and of pixels.\n");
    return 1;
  }
  const size_t count = static_cast<size_t>(frames) * pixels;
  float* video = nullptr;
  float* result = nullptr;
  CHECK(cudaMallocHost(&video, count * sizeof(float)));
  CHECK(cudaMallocHost(&result, pixels * sizeof(float)));
  for (size_t i = 0; i < count; ++i) {
    if (std::cin >> video[i]) continue;
    std::fprintf(stderr, "The input has %zu pixels, but should have %zu.\n", i, count);
    return 1;
  }

  average_frames(video, frames, pixels, result);
  for (int i = 0; i < pixels; ++i) std::printf("%g\n", result[i]);
  CHECK(cudaFreeHost(video));
  CHECK(cudaFreeHost(result));
  return 0;
}
