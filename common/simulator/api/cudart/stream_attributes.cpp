// The attributes of streams and kernel nodes. The simulator has no caches, so they change nothing.
#include <fmt/format.h>

#include <algorithm>

#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/graphs.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

void check_access_window(Call& call, const cudaAccessPolicyWindow& window) {
  const std::size_t widest = call.profile().widest_access_window();
  call.require(window.num_bytes <= widest,
               fmt::format("its window has {} bytes, and accessPolicyMaxWindowSize is {}",
                           window.num_bytes, widest));
  call.require(window.hitRatio >= 0 && window.hitRatio <= 1, "hitRatio is not between 0 and 1");
  call.require(static_cast<unsigned>(window.missProp) <= cudaAccessPropertyStreaming,
               "missProp is neither cudaAccessPropertyNormal nor cudaAccessPropertyStreaming");
}

void refuse_stream_attribute(Call& call, cudaStreamAttrID attribute) {
  if (attribute == cudaStreamAttributeMemSyncDomain ||
      attribute == cudaStreamAttributeMemSyncDomainMap)
    call.unsupported("memory synchronisation domains");
  call.require(false, "a stream has no such attribute");
}

}  // namespace

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return api(__func__, [&](Call& call) {
    Stream& stream = stream_of(call, handle);
    call.require(value != nullptr, "the pointer to the value is null");
    if (attribute == cudaStreamAttributeAccessPolicyWindow) {
      const cudaAccessPolicyWindow& window = value->accessPolicyWindow;
      check_access_window(call, window);
      stream.hints = {window.base_ptr, window.num_bytes, window.hitRatio,
                      window.hitProp,  window.missProp,  stream.hints.way_of_waiting};
    } else if (attribute == cudaStreamAttributeSynchronizationPolicy) {
      stream.hints.way_of_waiting = value->syncPolicy;
    } else if (attribute == cudaStreamAttributePriority) {
      stream.priority = std::clamp(value->priority, kHighestStreamPriority, 0);
    } else {
      refuse_stream_attribute(call, attribute);
    }
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  return api(__func__, [&](Call& call) {
    const Stream& stream = stream_of(call, handle);
    const StreamHints& hints = stream.hints;
    call.require(value != nullptr, "the pointer for its result is null");
    if (attribute == cudaStreamAttributeAccessPolicyWindow) {
      value->accessPolicyWindow = {hints.window_start, hints.window_bytes, hints.hit_ratio,
                                   static_cast<cudaAccessProperty>(hints.on_hit),
                                   static_cast<cudaAccessProperty>(hints.on_miss)};
    } else if (attribute == cudaStreamAttributeSynchronizationPolicy) {
      call.give(&value->syncPolicy, hints.way_of_waiting);
    } else if (attribute == cudaStreamAttributePriority) {
      value->priority = stream.priority;
    } else {
      refuse_stream_attribute(call, attribute);
    }
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return api(__func__, [&](Call& call) {
    const Stream& original = stream_of(call, from);
    Stream& copy = stream_of(call, to);
    copy.hints = original.hints;
    copy.priority = original.priority;
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return api(__func__, [&](Call& call) {
    call.require(node_of(call, node).type == NodeType::kernel, "the node is not a kernel");
    call.require(value != nullptr, "the pointer to the value is null");
    if (attribute == cudaKernelNodeAttributeAccessPolicyWindow) {
      check_access_window(call, value->accessPolicyWindow);
    } else if (attribute != cudaKernelNodeAttributePriority) {
      call.unsupported(fmt::format("the kernel node attribute {}", static_cast<int>(attribute)));
    }
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return api(__func__, [](Call&) {});
}
