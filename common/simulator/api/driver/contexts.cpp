// Primary and created contexts.
#include "simulator/device/contexts.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/context_handles.hpp"
#include "simulator/device/limits.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

void require_context_flags(Call& call, unsigned flags) {
  call.require((flags & ~unsigned{CU_CTX_FLAGS_MASK}) == 0, "its flags are unknown");
}

}  // namespace

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return after_init(__func__, [&](Call& call) {
    call.give(context, primary_context(call, device));
    retain_primary_context(call, device);
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return after_init(__func__, [&](Call& call) { release_primary_context(call, device); });
}
WARPWISE_ALSO_FIRST_VERSION(cuDevicePrimaryCtxRelease);

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  return after_init(__func__, [&](Call& call) { reset_primary_context(call, device); });
}
WARPWISE_ALSO_FIRST_VERSION(cuDevicePrimaryCtxReset);

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  return after_init(__func__, [&](Call& call) {
    require_context_flags(call, flags);
    primary_context_flags(call, device) = flags;
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuDevicePrimaryCtxSetFlags);

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return after_init(__func__, [&](Call& call) {
    call.give(flags, primary_context_flags(call, device));
    call.give(is_active, is_primary_context_active(call, device));
  });
}

// CUDA 12 calls this one cuCtxCreate, and CUDA 13 the fourth.
extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return cuCtxCreate_v4(context, nullptr, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                        CUdevice device) {
  return after_init(__func__, [&](Call& call) {
    if (parameters && (parameters->numExecAffinityParams != 0 || parameters->cigParams))
      call.unsupported("contexts that use a part of a GPU, or share it with graphics");
    call.require(context != nullptr, "the pointer for its result is null");
    require_context_flags(call, flags);
    call.give(context, create_context(call, device, flags));
  });
}

CUresult cuCtxDestroy(CUcontext context) {
  return after_init(__func__, [&](Call& call) { destroy_context(call, context); });
}
WARPWISE_ALSO_FIRST_VERSION(cuCtxDestroy);

// Without cuCtxAttach, a context has only one user.
CUresult cuCtxDetach(CUcontext context) {
  return after_init(__func__, [&](Call& call) { destroy_context(call, context); });
}

CUresult cuCtxPushCurrent(CUcontext context) {
  return after_init(__func__, [&](Call& call) { push_context(call, context); });
}
WARPWISE_ALSO_FIRST_VERSION(cuCtxPushCurrent);

CUresult cuCtxPopCurrent(CUcontext* context) {
  return after_init(__func__, [&](Call& call) {
    Handle popped = pop_context(call);
    if (context) call.give(context, popped);
  });
}
WARPWISE_ALSO_FIRST_VERSION(cuCtxPopCurrent);

CUresult cuCtxSetCurrent(CUcontext context) {
  return after_init(__func__, [&](Call& call) { set_current_context(call, context); });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return after_init(__func__, [&](Call& call) { call.give(context, call.thread.context); });
}

// This is how a program asks whether it has a context.
extern "C" CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return after_init(__func__, [&](Call& call) {
    if (!context && !call.thread.context) Call::fail(Error::invalid_context);
    call.give(device, context_of(call, context).device);
  });
}

CUresult cuCtxGetDevice(CUdevice* device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return after_init(__func__, [&](Call& call) {
    context_of(call, context);
    call.give(id, address_of(context ? context : call.thread.context));
  });
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  constexpr unsigned kVersionOfContexts = 3020;
  return after_init(__func__, [&](Call& call) {
    context_of(call, context);
    call.give(version, kVersionOfContexts);
  });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return in_context(__func__, [&](Call& call) {
    NamedContext& context = context_of(call);
    call.give(flags, context_flags(call, context) | (context.is_primary ? CU_CTX_MAP_HOST : 0));
  });
}

CUresult cuCtxSynchronize() {
  return in_context(__func__, [](Call& call) { synchronize_device(call); });
}

extern "C" CUresult cuCtxSynchronize_v2(CUcontext context) {
  return after_init(__func__, [&](Call& call) {
    const OnDevice chosen(call, context_of(call, context).device);
    synchronize_device(call);
  });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return in_context(__func__,
                    [&](Call& call) { set_limit(call, static_cast<Limit>(limit), value); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return in_context(
      __func__, [&](Call& call) { call.give(value, limit_of(call, static_cast<Limit>(limit))); });
}

CUresult cuCtxGetStreamPriorityRange(int* lowest, int* highest) {
  return in_context(__func__, [&](Call& /*call*/) {
    if (lowest) *lowest = 0;
    if (highest) *highest = kHighestStreamPriority;
  });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned /*flags*/) {
  return in_context(__func__,
                    [&](Call& call) { enable_peer_access(call, context_of(call, peer).device); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return in_context(__func__,
                    [&](Call& call) { disable_peer_access(call, context_of(call, peer).device); });
}

// A cache preference changes no result, and there is no profiler to start.
CUresult cuCtxSetCacheConfig(CUfunc_cache /*preference*/) {
  return in_context(__func__, [](Call&) {});
}
extern "C" CUresult cuProfilerStart() {
  return in_context(__func__, [](Call&) {});
}
extern "C" CUresult cuProfilerStop() {
  return in_context(__func__, [](Call&) {});
}
