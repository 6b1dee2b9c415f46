/// @file
/// Streams, events, launches and the device's settings.
#pragma once

#include "objects.hpp"

/// Whether work has finished yet depends on timing, so these hide cudaErrorNotReady.
template <class Query>
cudaError_t once_ready(Query query) {
  cudaError_t error = query();
  while (error == cudaErrorNotReady) error = query();
  return error;
}
inline cudaError_t poll_stream(cudaStream_t stream) {
  return once_ready([&] { return cudaStreamQuery(stream); });
}
inline cudaError_t poll_event(cudaEvent_t event) {
  return once_ready([&] { return cudaEventQuery(event); });
}
inline cudaError_t time_between(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  const cudaError_t error = cudaEventElapsedTime(milliseconds, start, stop);
  return error == cudaErrorNotReady ? cudaSuccess : error;
}

inline void record_event() {
  CALL(cudaEventRecordWithFlags, an_event(), a_stream(), mostly({0U}, {1U, 1U, 8U}));
}

inline void wait_for_event() {
  CALL(cudaStreamWaitEvent, a_stream(), an_event(), mostly({0U}, {1U, 1U, 8U}));
}

inline void launch() {
  CALL(cudaLaunchKernel, a_kernel(), a_grid(), a_block(), static_cast<void**>(nullptr),
       shared_bytes(), a_stream());
}

inline void get_last_error() { CALL(cudaGetLastError); }

inline Steps stream_steps() {
  return {
      record_event,
      record_event,
      wait_for_event,
      [] {
        cudaStream_t stream = nullptr;
        unsigned flags = 0;
        int priority = 0;
        if (!CALL(cudaStreamCreateWithPriority, mostly_at(stream), mostly({0U, 1U}, {2U, 0x80U}),
                  any({0, -1, -5, -100, 3})))
          return;
        cudaStreamGetFlags(stream, &flags);
        cudaStreamGetPriority(stream, &priority);
        show(flags, priority, cudaStreamDestroy(stream));
      },
      [] {
        cudaEvent_t event = nullptr;
        if (CALL(cudaEventCreateWithFlags, mostly_at(event), any({0U, 1U, 2U, 3U, 4U, 6U, 8U})))
          show(cudaEventDestroy(event));
      },
      [] {
        one_in(2) ? CALL(cudaStreamDestroy, cudaStream_t{}) : CALL(cudaEventDestroy, cudaEvent_t{});
      },
      [] { CALL(cudaStreamSynchronize, a_stream()); },
      [] { CALL(poll_stream, a_stream()); },
      [] { CALL(cudaEventSynchronize, an_event()); },
      [] { CALL(poll_event, an_event()); },
      [] {
        float milliseconds = 0;
        CALL(time_between, mostly_at(milliseconds), an_event(), an_event());
      },
      [] {
        unsigned flags = 0;
        if (CALL(cudaStreamGetFlags, a_stream(), mostly_at(flags))) show(flags);
      },
      [] {
        int priority = 0;
        if (CALL(cudaStreamGetPriority, a_stream(), mostly_at(priority))) show(priority);
      },
      [] {
        CALL(cudaLaunchHostFunc, a_stream(), mostly_at(count_host_function),
             static_cast<void*>(nullptr));
      },
      [] {
        const cudaStreamCallback_t callback = [](cudaStream_t, cudaError_t, void*) {};
        CALL(cudaStreamAddCallback, a_stream(), mostly_at(*callback), static_cast<void*>(nullptr),
             mostly({0U}, {1U}));
      },
  };
}

inline cudaFuncCache a_cache_preference() {
  return static_cast<cudaFuncCache>(mostly({0, 1, 2, 3}, {4}));
}

inline Steps kernel_steps() {
  return {
      launch,
      launch,
      [] {
        CALL(cudaLaunchCooperativeKernel, a_kernel(), a_grid(), a_block(),
             static_cast<void**>(nullptr), shared_bytes(), a_stream());
      },
      [] {
        CALL(cudaFuncSetAttribute, a_kernel(), cudaFuncAttributeMaxDynamicSharedMemorySize,
             mostly({0, 1024, 100000}, {-1, 224256, 232448, 232449}));
      },
      [] {
        CALL(cudaFuncSetAttribute, a_kernel(), static_cast<cudaFuncAttribute>(mostly({9}, {0, 7})),
             mostly({-1, 50, 100}, {-2, 0, 101}));
      },
      [] {
        cudaFuncAttributes found{};
        if (CALL(cudaFuncGetAttributes, mostly_at(found), a_kernel())) {
          show(found.maxThreadsPerBlock, found.sharedSizeBytes, found.maxDynamicSharedSizeBytes,
               found.preferredShmemCarveout);
        }
      },
      [] { CALL(cudaFuncSetCacheConfig, a_kernel(), a_cache_preference()); },
      [] {
        int blocks = 0;
        if (CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, mostly_at(blocks),
                 a_kernel(), mostly({32, 100, 256, 1024}, {-1, 0, 1025}), shared_bytes(),
                 mostly({0U, 1U}, {2U})))
          show(blocks);
      },
  };
}

// The L2 cache is set aside in tenths, whose size differs between cards.
inline void show_limit(cudaLimit limit, size_t value) {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxPersistingL2CacheSize, 0);
  show(limit == cudaLimitPersistingL2CacheSize ? value * 10 / most : value);
}

inline Steps device_steps() {
  return {
      get_last_error,
      [] { CALL(cudaPeekAtLastError); },
      [] { CALL(cudaDeviceSynchronize); },
      [] { CALL(cudaSetDevice, a_device()); },
      [] {
        int number = 0;
        if (one_in(2) ? CALL(cudaGetDevice, mostly_at(number))
                      : CALL(cudaGetDeviceCount, mostly_at(number)))
          show(number);
      },
      [] {
        int value = 0;
        if (CALL(cudaDeviceGetAttribute, mostly_at(value),
                 static_cast<cudaDeviceAttr>(mostly({1, 16, 75, 97}, {0, 200})), a_device()))
          show(value);
      },
      // cudaDeviceLmemResizeToMax is left out, because no later sequence could take it back.
      [] { CALL(cudaSetDeviceFlags, mostly({0U, 1U, 2U, 4U, 8U, 9U}, {3U, 7U, 32U, 0x100U})); },
      [] {
        unsigned flags = 0;
        if (CALL(cudaGetDeviceFlags, mostly_at(flags))) show(flags);
      },
      [] {
        const auto limit = static_cast<cudaLimit>(mostly({0, 1, 4, 5, 6}, {3, 7}));
        size_t value = any<size_t>({0, 1, 32, 100, 128, 1000, 4096});
        if (one_in(4) && limit != cudaLimitDevRuntimePendingLaunchCount) value = 1'000'000;
        objects.has_set_limit |= CALL(cudaDeviceSetLimit, limit, value);
        if (CALL(cudaDeviceGetLimit, &value, limit)) show_limit(limit, value);
      },
      [] {
        size_t value = 0;
        size_t* const at = mostly_at(value);
        const auto limit = static_cast<cudaLimit>(mostly({0, 1, 2, 4, 5, 6}, {3, 7}));
        if (CALL(cudaDeviceGetLimit, at, limit)) show_limit(limit, value);
      },
      [] {
        cudaFuncCache preference{};
        if (one_in(2)) CALL(cudaDeviceSetCacheConfig, a_cache_preference());
        if (CALL(cudaDeviceGetCacheConfig, mostly_at(preference))) show(preference);
      },
      [] {
        int lowest = 1, highest = 1;
        if (CALL(cudaDeviceGetStreamPriorityRange, mostly_at(lowest), mostly_at(highest)))
          show(lowest, highest);
      },
      [] {
        int can_access = 1;
        if (CALL(cudaDeviceCanAccessPeer, mostly_at(can_access), a_device(), a_device()))
          show(can_access);
      },
      [] {
        one_in(2) ? CALL(cudaDeviceEnablePeerAccess, a_device(), mostly({0U}, {1U}))
                  : CALL(cudaDeviceDisablePeerAccess, a_device());
      },
  };
}
