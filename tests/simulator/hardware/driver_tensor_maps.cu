// Which arguments cuTensorMapEncodeTiled accepts.
// flags: -lcuda
// allows: api-error
#include <cuda_runtime.h>

#include "driver_calls.hpp"

struct Tiles {
  int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  cuuint32_t rank = 2;
  size_t offset = 0;
  cuuint64_t sizes[6] = {64, 64, 2, 2, 2, 2};
  cuuint64_t strides[5] = {256, 1 << 14, 1 << 15, 1 << 16, 1 << 17};
  cuuint32_t box[6] = {8, 8, 1, 1, 1, 1};
  cuuint32_t steps[6] = {1, 1, 1, 1, 1, 1};
  int interleave = 0;
  int swizzle = 0;
  int promotion = 0;
  int fill = 0;
};

char* memory = nullptr;

CUresult encode(const Tiles& t, CUtensorMap* map, char* base) {
  return cuTensorMapEncodeTiled(map, CUtensorMapDataType(t.type), t.rank, base + t.offset, t.sizes,
                                t.strides, t.box, t.steps, CUtensorMapInterleave(t.interleave),
                                CUtensorMapSwizzle(t.swizzle), CUtensorMapL2promotion(t.promotion),
                                CUtensorMapFloatOOBfill(t.fill));
}

#define TRY(...)                                 \
  do {                                           \
    Tiles t;                                     \
    __VA_ARGS__;                                 \
    show(#__VA_ARGS__, encode(t, maps, memory)); \
  } while (false)

int main() {
  CUtensorMap maps[2];
  cuInit(0);
  SHOW(encode({}, maps, reinterpret_cast<char*>(maps)));
  cudaMalloc(&memory, 1 << 20);
  SHOW(encode({}, maps, memory));
  SHOW(encode({}, nullptr, memory));
  SHOW(encode({}, maps, nullptr));
  SHOW(encode({}, maps, reinterpret_cast<char*>(maps)));
  SHOW(encode({}, reinterpret_cast<CUtensorMap*>(maps->opaque + 2), memory));
  TRY(t.rank = 0);
  TRY(t.rank = 1);
  TRY(t.rank = 5);
  TRY(t.rank = 6);
  TRY(t.type = 12);
  TRY(t.type = 13);
  TRY(t.type = 16);
  TRY(t.offset = 8);
  TRY(t.offset = 16);
  TRY(t.sizes[0] = 0);
  TRY(t.sizes[1] = 1ULL << 32);
  TRY(t.sizes[1] = (1ULL << 32) + 1);
  TRY(t.strides[0] = 264);
  TRY(t.strides[0] = 16);
  TRY(t.strides[0] = 0);
  TRY(t.strides[0] = 1ULL << 40);
  TRY(t.box[1] = 0);
  TRY(t.box[1] = 256);
  TRY(t.box[1] = 257);
  TRY(t.box[0] = 6);
  TRY(t.box[0] = 128);
  TRY(t.box[0] = t.box[1] = 256);
  TRY(t.box[0] = 256, t.box[1] = 227);
  TRY(t.box[0] = 256, t.box[1] = 228);
  TRY(t.box[0] = 256, t.box[1] = 229);
  TRY(t.box[0] = t.box[1] = 256, t.steps[1] = 2);
  TRY(t.steps[0] = 0);
  TRY(t.steps[1] = 0);
  TRY(t.steps[1] = 8);
  TRY(t.steps[1] = 9);
  TRY(t.swizzle = 1);
  TRY(t.swizzle = 1, t.box[0] = 12);
  TRY(t.swizzle = 2, t.box[0] = 16);
  TRY(t.swizzle = 2, t.box[0] = 20);
  TRY(t.swizzle = 3, t.box[0] = 32);
  TRY(t.swizzle = 3, t.box[0] = 36);
  TRY(t.swizzle = 3, t.offset = 16);
  TRY(t.swizzle = 4);
  TRY(t.swizzle = 7);
  TRY(t.interleave = 1);
  TRY(t.interleave = 1, t.rank = 3);
  TRY(t.interleave = 1, t.rank = 3, t.box[0] = 6);
  TRY(t.interleave = 3, t.rank = 3);
  TRY(t.interleave = 2, t.rank = 3);
  TRY(t.interleave = 2, t.rank = 3, t.swizzle = 1);
  TRY(t.interleave = 2, t.rank = 3, t.swizzle = 1, t.offset = 16);
  TRY(t.interleave = 2, t.rank = 3, t.swizzle = 1, t.strides[0] = 272);
  TRY(t.promotion = 3);
  TRY(t.promotion = 4);
  TRY(t.fill = 1);
  TRY(t.fill = 1, t.type = CU_TENSOR_MAP_DATA_TYPE_INT32);
  TRY(t.fill = 2);
  encode({}, maps, memory);
  SHOW(cuTensorMapReplaceAddress(maps, memory + 16));
  SHOW(cuTensorMapReplaceAddress(maps, memory + 8));
  cudaFree(memory);
}
