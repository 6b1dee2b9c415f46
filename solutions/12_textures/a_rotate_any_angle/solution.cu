// Practice 12a: rotate an image by any angle.
#include <cmath>

#include "exercise.hpp"
#include "support/ceil_div.hpp"
#include "support/cuda_check.hpp"
#include "support/device_buffer.hpp"

using namespace warpwise;  // For ceil_div and DeviceBuffer.

// Owns a CUDA array of floats, so that it is freed even if an exception is thrown.
struct ImageArray {
  ImageArray(int width, int height) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    CUDA_CHECK(cudaMallocArray(&handle, &format, width, height));
  }
  ImageArray(const ImageArray&) = delete;
  ImageArray& operator=(const ImageArray&) = delete;
  ~ImageArray() { cudaFreeArray(handle); }

  cudaArray_t handle = nullptr;
};

// Owns a texture object that interpolates, and finds zeros outside the array.
struct BilinearTexture {
  explicit BilinearTexture(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampling{};
    sampling.filterMode = cudaFilterModeLinear;
    sampling.addressMode[0] = cudaAddressModeBorder;
    sampling.addressMode[1] = cudaAddressModeBorder;
    CUDA_CHECK(cudaCreateTextureObject(&handle, &resource, &sampling, nullptr));
  }
  BilinearTexture(const BilinearTexture&) = delete;
  BilinearTexture& operator=(const BilinearTexture&) = delete;
  ~BilinearTexture() { cudaDestroyTextureObject(handle); }

  cudaTextureObject_t handle = 0;
};

__global__ void rotate_pixels(cudaTextureObject_t source, float* target, int width, int height,
                              float cosine, float sine) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col >= width || row >= height) return;

  // The centre of this pixel, measured from the middle of the image.
  const float middle_x = width / 2.0F;
  const float middle_y = height / 2.0F;
  const float u = col + 0.5F - middle_x;
  const float v = row + 0.5F - middle_y;

  // Rotating it by the opposite angle gives the point that it comes from.
  const float x = middle_x + u * cosine + v * sine;
  const float y = middle_y - u * sine + v * cosine;
  target[row * width + col] = tex2D<float>(source, x, y);
}

void rotate_by_angle(const float* source, float* target, int width, int height, float angle) {
  if (width == 0 || height == 0) return;

  const ImageArray array(width, height);
  const std::size_t row_bytes = width * sizeof(float);
  CUDA_CHECK(cudaMemcpy2DToArray(array.handle, 0, 0, source, row_bytes, row_bytes, height,
                                 cudaMemcpyHostToDevice));
  const BilinearTexture texture(array.handle);
  DeviceBuffer<float> rotated(width * height);

  const dim3 block(16, 16);
  const dim3 grid(ceil_div(width, block.x), ceil_div(height, block.y));
  rotate_pixels<<<grid, block>>>(texture.handle, rotated.data(), width, height, cosf(angle),
                                 sinf(angle));
  CUDA_CHECK(cudaGetLastError());
  rotated.download(target);  // Waits for the kernel, so the texture may be destroyed afterwards.
}
