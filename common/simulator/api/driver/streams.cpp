// Streams, events and host functions.
#include "simulator/device/streams/streams.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/streams/host_functions.hpp"
#include "simulator/device/streams/stream_events.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return in_context("cuStreamCreate", [&](Call& call) {
    call.require(flags <= CU_STREAM_NON_BLOCKING, "its flags are unknown");
    call.give(stream, create_stream(call, flags != CU_STREAM_NON_BLOCKING, priority));
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  return on_stream(__func__, stream, [&](Call& call) { destroy_stream(call, stream); });
}
WARPWISE_ALSO_FIRST_VERSION(cuStreamDestroy);

CUresult cuStreamGetPriority(CUstream stream, int* priority) {
  return on_stream(__func__, stream,
                   [&](Call& call) { call.give(priority, stream_of(call, stream).priority); });
}

CUresult cuStreamGetFlags(CUstream stream, unsigned* flags) {
  return on_stream(__func__, stream, [&](Call& call) {
    call.give(flags, stream_of(call, stream).blocks ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING);
  });
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice* device) {
  return on_stream(__func__, stream,
                   [&](Call& call) { call.give(device, stream_of(call, stream).device); });
}

// The contexts of one GPU share its streams.
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return on_stream(__func__, stream, [&](Call& call) {
    const int device = stream_of(call, stream).device;
    const bool is_current = call.thread.context && device == call.device_number();
    call.give(context, is_current ? call.thread.context : primary_context(call, device));
  });
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green_context) {
  if (green_context) *green_context = nullptr;
  return cuStreamGetCtx(stream, context);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return on_stream(__func__, stream,
                   [&](Call& call) { synchronize_stream(call, stream_of(call, stream)); });
}

CUresult cuStreamQuery(CUstream stream) {
  return on_stream(__func__, stream,
                   [&](Call& call) { query_stream(call, stream_of(call, stream)); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return on_stream(__func__, stream, [&](Call& call) {
    wait_in_stream(call, stream_of(call, stream), event, flags);
  });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  return on_stream(__func__, stream, [&](Call& call) {
    call.require(function != nullptr, "its function is null");
    submit(call, stream_of(call, stream), host_function_job(call, [=] { function(data); }));
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data,
                             unsigned /*flags*/) {
  return on_stream(__func__, stream, [&](Call& call) {
    call.require(callback != nullptr, "its function is null");
    if (Capture* capture = capture_for_work(call, stream_of(call, stream))) {
      break_capture(call, *capture, "it cannot be captured; cuLaunchHostFunc can",
                    Error::stream_capture_unsupported);
    }
    submit(call, stream_of(call, stream),
           host_function_job(call, [=] { callback(stream, CUDA_SUCCESS, data); }));
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  constexpr unsigned kKnown =
      CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
  return in_context(__func__, [&](Call& call) {
    call.require((flags & ~kKnown) == 0, "its flags are unknown");
    call.give(event, create_event(call, (flags & CU_EVENT_DISABLE_TIMING) == 0));
  });
}

CUresult cuEventDestroy(CUevent event) {
  return after_init(__func__, [&](Call& call) { destroy_event(call, event); });
}
WARPWISE_ALSO_FIRST_VERSION(cuEventDestroy);

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
  return on_stream("cuEventRecord", stream,
                   [&](Call& call) { record_event(call, event, stream, flags); });
}

CUresult cuEventSynchronize(CUevent event) {
  return on_handle(__func__, [&](Call& call) { synchronize_event(call, event_of(call, event)); });
}

CUresult cuEventQuery(CUevent event) {
  return on_handle(__func__, [&](Call& call) { query_event(call, event_of(call, event)); });
}

CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent stop) {
  return on_handle(__func__, [&](Call& call) {
    call.give(milliseconds, elapsed_microseconds(call, start, stop) / 1e3);
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuEventElapsedTime);
