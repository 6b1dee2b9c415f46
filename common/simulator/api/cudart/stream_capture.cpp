// Beginning, ending and asking about a stream's capture.

#include "simulator/api/cudart/conversions.hpp"
#include "simulator/api/cudart/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

cudaError_t describe_capture(const char* name, cudaStream_t handle, cudaStreamCaptureStatus* status,
                             unsigned long long* id = nullptr, cudaGraph_t* graph = nullptr,
                             const cudaGraphNode_t** dependencies = nullptr,
                             size_t* count = nullptr) {
  return api(name, [&](Call& call) {
    const Stream& stream = stream_of(call, handle);
    Capture* capture = capture_of(call, stream);
    call.give(status, !capture                  ? cudaStreamCaptureStatusNone
                      : capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                                : cudaStreamCaptureStatusActive);
    if (is_held_by_capture(call, stream)) Call::fail(Error::stream_capture_implicit);
    if (!capture) return;
    if (id) *id = capture->id;
    if (graph) *graph = static_cast<cudaGraph_t>(capture->graph);
    NodeList& frontier = capture->frontiers[&stream];
    if (dependencies) *dependencies = reinterpret_cast<cudaGraphNode_t*>(frontier.data());
    if (count) *count = frontier.size();
  });
}

cudaError_t update_dependencies(cudaStream_t stream, const cudaGraphNode_t* nodes,
                                const cudaGraphEdgeData* edges, size_t count, unsigned flags) {
  return api("cudaStreamUpdateCaptureDependencies", [&](Call& call) {
    call.require(flags <= cudaStreamSetCaptureDependencies, "its flags are unknown");
    update_capture_dependencies(call, stream_of(call, stream),
                                dependencies_of(call, nodes, edges, count),
                                flags == cudaStreamSetCaptureDependencies);
  });
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    begin_capture(call, stream_of(call, handle), static_cast<CaptureMode>(mode));
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph,
                                          const cudaGraphNode_t* nodes,
                                          const cudaGraphEdgeData* edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return api(__func__, [&](Call& call) {
    call.require(graph != nullptr, "the graph is null");
    begin_capture(call, stream_of(call, handle), static_cast<CaptureMode>(mode), graph,
                  dependencies_of(call, nodes, edges, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return api(__func__, [&](Call& call) {
    // A program that gave the graph, or asked for it during the capture, need not be told again.
    if (graph) *graph = nullptr;
    Handle captured = end_capture(call, stream_of(call, handle));
    if (graph) call.give(graph, captured);
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return describe_capture(__func__, stream, status);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies,
                                     const cudaGraphEdgeData** edges, size_t* count) {
  if (edges) *edges = nullptr;  // Every edge is an ordinary one.
  return describe_capture(__func__, stream, status, id, graph, dependencies, count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                const cudaGraphEdgeData* edges, size_t count,
                                                unsigned flags) {
  return update_dependencies(stream, nodes, edges, count, flags);
}
#else
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* nodes,
                                                size_t count, unsigned flags) {
  return update_dependencies(stream, nodes, nullptr, count, flags);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** dependencies, size_t* count) {
  return describe_capture("cudaStreamGetCaptureInfo", stream, status, id, graph, dependencies,
                          count);
}
#endif

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return host_api(__func__, [&](Call& call) {
    call.require(mode != nullptr, "its argument is null");
    const CaptureMode earlier = call.thread.capture_mode;
    call.thread.capture_mode = static_cast<CaptureMode>(*mode);
    call.give(mode, earlier);
  });
}
