// Streams, events and host functions.
#include "simulator/device/streams/streams.hpp"
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/streams/host_functions.hpp"
#include "simulator/device/streams/stream_events.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithPriority(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api("cudaStreamCreate", [&](Call& call) {
    call.require(flags <= cudaStreamNonBlocking, "its flags are unknown");
    call.give(stream, create_stream(call, flags != cudaStreamNonBlocking, priority));
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api(__func__, [&](Call& call) { destroy_stream(call, stream); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return api(__func__, [&](Call& /*call*/) {
    if (lowest) *lowest = 0;
    if (highest) *highest = kHighestStreamPriority;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api(__func__, [&](Call& call) {
    call.give(priority, stream_of(call, stream).priority);
    capture_for_work(call, stream_of(call, stream));
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api(__func__, [&](Call& call) {
    call.give(flags, stream_of(call, stream).blocks ? cudaStreamDefault : cudaStreamNonBlocking);
    forbid_if_capturing(call, stream_of(call, stream));
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return api(__func__, [&](Call& call) { call.give(device, stream_of(call, stream).device); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return api(__func__,
             [&](Call& call) { call.give(id, stream_id(call, stream_of(call, stream))); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle) {
  return api(__func__, [&](Call& call) { synchronize_stream(call, stream_of(call, handle)); });
}

cudaError_t cudaStreamQuery(cudaStream_t handle) {
  return api(__func__, [&](Call& call) { query_stream(call, stream_of(call, handle)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream_handle, cudaEvent_t handle, unsigned flags) {
  return api(__func__, [&](Call& call) {
    wait_in_stream(call, stream_of(call, stream_handle), handle, flags);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api(__func__, [&](Call& call) {
    call.require(function != nullptr, "its function is null");
    submit(call, stream_of(call, stream), host_function_job(call, [=] { function(data); }));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return api(__func__, [&](Call& call) {
    call.require(callback != nullptr, "its function is null");
    call.require(flags == 0, "its flags are not 0");
    forbid_if_capturing(call, stream_of(call, stream),
                        "it cannot be captured; cudaLaunchHostFunc can");
    submit(call, stream_of(call, stream),
           host_function_job(call, [=] { callback(stream, cudaSuccess, data); }));
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api("cudaEventCreate", [&](Call& call) {
    const bool is_timed = (flags & cudaEventDisableTiming) == 0;
    call.require(flags < 2 * cudaEventInterprocess, "its flags are unknown");
    call.require(!is_timed || (flags & cudaEventInterprocess) == 0,
                 "cudaEventInterprocess needs cudaEventDisableTiming too");
    call.give(event, create_event(call, is_timed));
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api(__func__, [&](Call& call) { destroy_event(call, event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t stream_handle,
                                     unsigned flags) {
  return api("cudaEventRecord",
             [&](Call& call) { record_event(call, handle, stream_handle, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle) {
  return api(__func__, [&](Call& call) { synchronize_event(call, event_of(call, handle)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api(__func__, [&](Call& call) { query_event(call, event_of(call, event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start_handle,
                                 cudaEvent_t stop_handle) {
  return api("cudaEventElapsedTime", [&](Call& call) {
    call.require_room(milliseconds);
    call.give(milliseconds, elapsed_microseconds(call, start_handle, stop_handle) / 1e3);
  });
}
