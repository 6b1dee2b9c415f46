// Capturing a stream, and launching the graph.
#include "simulator/device/graphs/graphs.hpp"
#include "simulator/api/driver/front.hpp"
#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/graphs/executables.hpp"
#include "simulator/device/streams/streams.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return on_stream(__func__, stream, [&](Call& call) {
    begin_capture(call, stream_of(call, stream), static_cast<CaptureMode>(mode));
  });
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  return on_stream(__func__, stream, [&](Call& call) {
    call.give(graph, nullptr);
    call.give(graph, end_capture(call, stream_of(call, stream)));
  });
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return on_stream(__func__, stream, [&](Call& call) {
    const Capture* capture = capture_of(call, stream_of(call, stream));
    call.give(status, !capture                  ? CU_STREAM_CAPTURE_STATUS_NONE
                      : capture->is_invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                                : CU_STREAM_CAPTURE_STATUS_ACTIVE);
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
  return in_context("cuGraphInstantiate", [&](Call& call) {
    const bool frees = (flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0;
    call.give(executable, instantiate(call, graph_of(call, graph), frees));
  });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  return on_stream(__func__, stream,
                   [&](Call& call) { launch_graph(call, executable, stream_of(call, stream)); });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
  return on_handle(__func__, [&](Call& call) { destroy_executable(call, executable); });
}

CUresult cuGraphDestroy(CUgraph graph) {
  return on_handle(__func__, [&](Call& call) { destroy_graph(call, graph); });
}
