// The driver's arrays, textures and surfaces.
// flags: -lcuda
// allows: api-error
#include <cuda_runtime.h>

#include "driver_calls.hpp"

// NOLINTBEGIN(bugprone-invalid-enum-default-initialization): the driver wants unused fields zeroed.

constexpr int kWidth = 4, kHeight = 2;
__device__ float result;

template <class Texel>
__global__ void sample(CUtexObject texture, float x, float y) {
  result = tex2D<Texel>(texture, x, y);
}
__global__ void fetch(CUtexObject texture, int i) { result = tex1Dfetch<float>(texture, i); }
__global__ void store(CUsurfObject surface) { surf3Dwrite(-7, surface, sizeof(int), 1, 1); }

void show_result(const char* what) {
  float value = 0;
  cudaMemcpyFromSymbol(&value, result, sizeof value);
  std::printf("  %s: %.4f\n", what, value);
}

template <class Read>
void read_texture(const char* what, CUDA_RESOURCE_DESC resource, CUDA_TEXTURE_DESC sampling,
                  float x, float y) {
  CUtexObject texture = 0;
  show(what, cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  if (texture == 0) return;
  sample<Read><<<1, 1>>>(texture, x, y);
  show_result("texel");
  cuTexObjectDestroy(texture);
}

template <class Texel>
CUDA_RESOURCE_DESC filled_array(CUarray_format format) {
  const Texel texels[kWidth * kHeight] = {10, 20, 30, 40, 50, 60, 70, 80};
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
  const CUDA_ARRAY_DESCRIPTOR wanted{kWidth, kHeight, format, 1};
  SHOW(cuArrayCreate(&resource.res.array.hArray, &wanted));
  CUDA_MEMCPY2D rows{};
  rows.srcMemoryType = CU_MEMORYTYPE_HOST;
  rows.srcHost = texels;
  rows.srcPitch = rows.WidthInBytes = kWidth * sizeof(Texel);
  rows.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  rows.dstArray = resource.res.array.hArray;
  rows.Height = kHeight;
  SHOW(cuMemcpy2D(&rows));
  return resource;
}

void textures_of_arrays() {
  const auto floats = filled_array<float>(CU_AD_FORMAT_FLOAT);
  const auto bytes = filled_array<unsigned char>(CU_AD_FORMAT_UNSIGNED_INT8);
  const auto words = filled_array<int>(CU_AD_FORMAT_SIGNED_INT32);
  constexpr CUaddress_mode kWrap = CU_TR_ADDRESS_MODE_WRAP, kBorder = CU_TR_ADDRESS_MODE_BORDER;
  constexpr CUfilter_mode kPoint = CU_TR_FILTER_MODE_POINT, kLinear = CU_TR_FILTER_MODE_LINEAR;
  read_texture<float>("nearest", floats, {}, 2.5f, 1.5f);
  read_texture<float>("filtered", floats, {{}, kLinear}, 2, 1);
  read_texture<float>("wrapped", floats, {{kWrap, kWrap}, kPoint, CU_TRSF_NORMALIZED_COORDINATES},
                      1.3f, 0.1f);
  read_texture<float>("border", floats, {{kBorder, kBorder}}, -3, 0);
  read_texture<float>("bytes", bytes, {}, 1.5f, 0.5f);
  read_texture<unsigned>("bytes as integers", bytes, {{}, kPoint, CU_TRSF_READ_AS_INTEGER}, 1, 0);
  read_texture<int>("words", words, {}, 3.5f, 0.5f);
  read_texture<int>("words, filtered", words, {{}, kLinear, CU_TRSF_READ_AS_INTEGER}, 2.5f, 0.5f);
  CUDA_ARRAY_DESCRIPTOR found{};
  SHOW(cuArrayGetDescriptor(&found, bytes.res.array.hArray));
  std::printf("  %zu %zu %d %u\n", found.Width, found.Height, found.Format, found.NumChannels);
  for (const auto& used : {floats, bytes, words}) SHOW(cuArrayDestroy(used.res.array.hArray));
}

void textures_of_memory() {
  const float values[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  CUdeviceptr memory;
  cuMemAlloc(&memory, sizeof values);
  cuMemcpyHtoD(memory, values, sizeof values);
  CUDA_RESOURCE_DESC rows{CU_RESOURCE_TYPE_PITCH2D}, line{CU_RESOURCE_TYPE_LINEAR};
  rows.res.pitch2D = {memory, CU_AD_FORMAT_FLOAT, 1, kWidth, kHeight, 32};
  read_texture<float>("pitched", rows, {}, 1.5f, 1.5f);
  line.res.linear = {memory, CU_AD_FORMAT_FLOAT, 1, sizeof values};
  const CUDA_TEXTURE_DESC plain{};
  CUtexObject texture;
  SHOW(cuTexObjectCreate(&texture, &line, &plain, nullptr));
  fetch<<<1, 1>>>(texture, 6);
  show_result("element");
  SHOW(cuTexObjectDestroy(texture));
  cuMemFree(memory);
}

void surface_of_a_volume() {
  CUarray volume;
  CUDA_ARRAY3D_DESCRIPTOR cube{2, 2, 2, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
  SHOW(cuArray3DCreate(&volume, &cube));
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_ARRAY};
  resource.res.array.hArray = volume;
  CUsurfObject surface;
  SHOW(cuSurfObjectCreate(&surface, &resource));
  store<<<1, 1>>>(surface);
  int stored = 0;
  CUDA_MEMCPY3D corner{};
  corner.srcMemoryType = CU_MEMORYTYPE_ARRAY;
  corner.srcArray = volume;
  corner.srcXInBytes = corner.WidthInBytes = corner.dstPitch = sizeof stored;
  corner.srcY = corner.srcZ = corner.Height = corner.Depth = corner.dstHeight = 1;
  corner.dstMemoryType = CU_MEMORYTYPE_HOST;
  corner.dstHost = &stored;
  SHOW(cuMemcpy3D(&corner));
  PRINT(stored);
  cube = {};
  SHOW(cuArray3DGetDescriptor(&cube, volume));
  std::printf("  %zu %d %u\n", cube.Depth, cube.Format, cube.Flags);
  SHOW(cuSurfObjectDestroy(surface));
  SHOW(cuArrayDestroy(volume));
}

void refused_arrays() {
  CUarray array;
  const CUDA_ARRAY_DESCRIPTOR empty{0, 1, CU_AD_FORMAT_FLOAT, 1},
      three_channels{1, 1, CU_AD_FORMAT_FLOAT, 3}, no_format{1, 1, {}, 1};
  SHOW(cuArrayCreate(&array, &empty));
  SHOW(cuArrayCreate(&array, &three_channels));
  SHOW(cuArrayCreate(&array, &no_format));
  SHOW(cuArrayCreate(&array, nullptr));
}

int main() {
  cudaFree(nullptr);
  textures_of_arrays();
  textures_of_memory();
  surface_of_a_volume();
  refused_arrays();
}

// NOLINTEND(bugprone-invalid-enum-default-initialization)
