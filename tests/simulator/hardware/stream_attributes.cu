// Stream attributes, the persisting part of the L2 cache, and who may use a pool.
// allows: api-error
#include <cuda_runtime.h>

#include <cstdio>
#include <initializer_list>

#define SHOW(call) std::printf("%s: %s\n", #call, cudaGetErrorName(call))

cudaStream_t stream, other;
char* bytes;

cudaError_t set_window(size_t size, float ratio, cudaAccessProperty hit, cudaAccessProperty miss) {
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {bytes, size, ratio, hit, miss};
  return cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
}

void show_attributes(cudaStream_t of) {
  cudaStreamAttrValue value{};
  SHOW(cudaStreamGetAttribute(of, cudaStreamAttributeAccessPolicyWindow, &value));
  const cudaAccessPolicyWindow window = value.accessPolicyWindow;
  std::printf("  %d %zu %g %d %d\n", window.base_ptr == bytes, window.num_bytes, window.hitRatio,
              window.hitProp, window.missProp);
  SHOW(cudaStreamGetAttribute(of, cudaStreamAttributeSynchronizationPolicy, &value));
  std::printf("  %d\n", value.syncPolicy);
  SHOW(cudaStreamGetAttribute(of, cudaStreamAttributePriority, &value));
  std::printf("  %d\n", value.priority);
}

void set_aside(size_t size) {
  const cudaError_t error = cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, size);
  size_t kept = 0;
  cudaDeviceGetLimit(&kept, cudaLimitPersistingL2CacheSize);
  std::printf("setting aside %zu: %s, %zu\n", size, cudaGetErrorName(error), kept);
}

cudaError_t set_access(cudaMemPool_t pool, int device, cudaMemAccessFlags flags) {
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, device}, flags};
  return cudaMemPoolSetAccess(pool, &access, 1);
}

int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  const size_t most = card.persistingL2CacheMaxSize, widest = card.accessPolicyMaxWindowSize;
  size_t at_first = 0;
  cudaDeviceGetLimit(&at_first, cudaLimitPersistingL2CacheSize);
  std::printf("%d of L2, %zu may persist, %zu at first, window %zu\n", card.l2CacheSize, most,
              at_first, widest);
  for (const size_t size : {size_t{0}, size_t{1}, size_t{4} << 20, most / 2, most, most + 1})
    set_aside(size);

  cudaMalloc(&bytes, 4096);
  cudaStreamCreate(&stream);
  cudaStreamCreate(&other);
  show_attributes(stream);
  const auto persisting = cudaAccessPropertyPersisting, streaming = cudaAccessPropertyStreaming;
  SHOW(set_window(widest, 1, persisting, streaming));
  SHOW(set_window(widest + 1, 1, persisting, streaming));
  SHOW(set_window(4096, 1.5f, persisting, streaming));
  SHOW(set_window(4096, -0.5f, persisting, streaming));
  SHOW(set_window(4096, 1, streaming, persisting));
  SHOW(set_window(4096, 1, cudaAccessProperty(3), streaming));
  SHOW(set_window(0, 0, persisting, streaming));
  SHOW(set_window(4096, 0.5f, persisting, streaming));
  cudaStreamAttrValue value{};
  SHOW(cudaStreamSetAttribute(nullptr, cudaStreamAttributeAccessPolicyWindow, &value));
  SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  SHOW(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  value.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value.priority = -100;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  SHOW(cudaStreamCopyAttributes(other, stream));
  show_attributes(other);
  SHOW(cudaCtxResetPersistingL2Cache());

  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  SHOW(set_access(pool, 0, cudaMemAccessFlagsProtReadWrite));
  SHOW(set_access(pool, 0, cudaMemAccessFlagsProtRead));
  SHOW(set_access(pool, 0, cudaMemAccessFlagsProtNone));
  SHOW(set_access(pool, 40, cudaMemAccessFlagsProtReadWrite));
  cudaMemAccessFlags flags{};
  cudaMemLocation location{cudaMemLocationTypeDevice, 0};
  SHOW(cudaMemPoolGetAccess(&flags, pool, &location));
  std::printf("  %d\n", flags);
  location.id = 40;
  SHOW(cudaMemPoolGetAccess(&flags, pool, &location));
  cudaFree(bytes);
}
