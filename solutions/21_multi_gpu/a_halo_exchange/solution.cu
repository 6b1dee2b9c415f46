// Practice 21a: simulate heat in a plate that is divided among devices.
#include "exercise.hpp"
#include "saved_device.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

// In both arrays, rows 1 to `rows` are the strip's own. Rows 0 and `rows + 1` are its halo.
__global__ void advance(const float* before, float* after, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y + 1;
  if (row > rows || col >= cols) return;

  const int i = row * cols + col;
  const float left = col > 0 ? before[i - 1] : 0;
  const float right = col < cols - 1 ? before[i + 1] : 0;
  after[i] = (before[i] + before[i - cols] + before[i + cols] + left + right) / 5;
}

struct Strip {
  int device = 0;
  int first_row = 0;  // In the plate.
  int rows = 0;       // Without the halo.
  int cols = 0;
  DeviceBuffer<float> arrays[2];

  // Where a row is after so many steps. The two arrays change roles in every step.
  float* row(int number, int step) { return arrays[step % 2].data() + number * cols; }
  std::size_t row_bytes() const { return cols * sizeof(float); }
};

Strip upload_strip(HeatPlate plate, int device, int first_row, int end_row) {
  Strip strip{device, first_row, end_row - first_row, plate.cols};
  CUDA_CHECK(cudaSetDevice(device));
  for (DeviceBuffer<float>& array : strip.arrays) {
    array = DeviceBuffer<float>((strip.rows + 2) * strip.cols);
    // A halo row that is outside the plate keeps these zeros.
    CUDA_CHECK(cudaMemset(array.data(), 0, array.bytes()));
  }
  CUDA_CHECK(cudaMemcpyAsync(strip.row(1, 0), plate.cells + first_row * plate.cols,
                             strip.rows * strip.row_bytes(), cudaMemcpyHostToDevice));
  return strip;
}

// Each copy waits for the earlier work on both devices, and their later work waits for it.
void exchange_halos(Strip& upper, Strip& lower, int step) {
  CUDA_CHECK(cudaMemcpyPeer(lower.row(0, step), lower.device, upper.row(upper.rows, step),
                            upper.device, upper.row_bytes()));
  CUDA_CHECK(cudaMemcpyPeer(upper.row(upper.rows + 1, step), upper.device, lower.row(1, step),
                            lower.device, lower.row_bytes()));
}

void launch_step(Strip& strip, int step) {
  CUDA_CHECK(cudaSetDevice(strip.device));
  const dim3 block(32, 8);
  const dim3 grid(ceil_div(strip.cols, block.x), ceil_div(strip.rows, block.y));
  advance<<<grid, block>>>(strip.row(0, step), strip.row(0, step + 1), strip.rows, strip.cols);
  CUDA_CHECK(cudaGetLastError());
}

void download_strip(HeatPlate plate, Strip& strip, int step) {
  CUDA_CHECK(cudaSetDevice(strip.device));
  CUDA_CHECK(cudaMemcpyAsync(plate.cells + strip.first_row * plate.cols, strip.row(1, step),
                             strip.rows * strip.row_bytes(), cudaMemcpyDeviceToHost));
}

void spread_heat(HeatPlate plate, int steps, const int* devices, int strips) {
  const SavedDevice saved;
  Strip parts[kMostStrips];
  for (int s = 0; s < strips; ++s) {
    const int first_row = plate.rows * s / strips;
    const int end_row = plate.rows * (s + 1) / strips;
    parts[s] = upload_strip(plate, devices[s], first_row, end_row);
  }

  for (int step = 0; step < steps; ++step) {
    // Two loops, because a copy between two launches would make one kernel wait for the other.
    for (int s = 0; s + 1 < strips; ++s) exchange_halos(parts[s], parts[s + 1], step);
    for (int s = 0; s < strips; ++s) launch_step(parts[s], step);
  }

  for (int s = 0; s < strips; ++s) download_strip(plate, parts[s], steps);
  for (int s = 0; s < strips; ++s) {
    CUDA_CHECK(cudaSetDevice(devices[s]));
    CUDA_CHECK(cudaDeviceSynchronize());
  }
}
