#include "simulator/device/graphs/capture.hpp"

#include <algorithm>

#include "simulator/device/graphs/escapes.hpp"
#include "simulator/device/graphs/graphs.hpp"
#include "simulator/device/graphs/nodes.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

constexpr const char* kNothingRunsYet =
    "a stream is being captured: its work is only recorded, so nothing can wait for it or ask "
    "about it before cudaStreamEndCapture";

Capture& capture_behind(Call& call, const CapturedPoint& point) {
  const auto found = std::ranges::find(call.system.captures, point.capture, &Capture::id);
  call.require(found != call.system.captures.end(),
               "the event was last recorded in a capture, where it only marks a dependency; "
               "record it outside the capture, or with cudaEventRecordExternal");
  call.require(!found->is_invalidated, "the event was last recorded in a capture that has failed");
  return *found;
}

NodeType node_type_for(report::Activity activity) {
  if (activity == report::Activity::kernel) return NodeType::kernel;
  if (activity == report::Activity::memset) return NodeType::fill;
  return activity == report::Activity::host_function ? NodeType::host : NodeType::copy;
}

// The default stream waits for every stream that is not non-blocking.
bool would_join(const Stream& stream, const Capture& capture) {
  return stream.number == 0 && std::ranges::any_of(capture.frontiers, [&](const auto& member) {
           return member.first->device == stream.device && member.first->blocks;
         });
}

// Like break_capture(), for every capture that `forbids` the call. There may be none.
template <class Forbids>
void break_captures(Call& call, std::string_view reason, Error error, Forbids forbids) {
  bool is_forbidden = false, is_news = false;
  for (Capture& capture : call.system.captures) {
    if (!forbids(capture)) continue;
    is_forbidden = true;
    is_news |= !std::exchange(capture.is_invalidated, true);
  }
  call.require(!is_news, reason, error);
  if (is_forbidden) Call::fail(error);
}

// Whether the stream that began the capture has waited for the work of all the others.
bool is_joined(Call& call, const Capture& capture) {
  const Graph& graph = graph_of(call, capture.graph);
  std::vector<bool> is_awaited(graph.nodes.size());
  std::vector<std::size_t> pending;
  for (Handle node : capture.frontiers.at(capture.origin))
    pending.push_back(index_in(call, capture.graph, node));
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (is_awaited[index]) continue;
    is_awaited[index] = true;
    pending.insert(pending.end(), graph.nodes[index].after.begin(), graph.nodes[index].after.end());
  }
  for (const auto& [stream, frontier] : capture.frontiers) {
    for (Handle node : frontier) {
      if (!is_awaited[index_in(call, capture.graph, node)]) return false;
    }
  }
  return true;
}

}  // namespace

void begin_capture(Call& call, const Stream& stream, CaptureMode mode, Handle graph,
                   const NodeList& dependencies) {
  call.require(mode >= CaptureMode::global && mode <= CaptureMode::relaxed,
               "its mode is not a cudaStreamCaptureMode");
  forbid_if_joining_capture(call, stream);
  call.require(stream.number != 0,
               "the default stream cannot be captured; use one from cudaStreamCreate",
               Error::stream_capture_unsupported);
  call.require(!capture_of(call, stream), "the stream is already being captured",
               Error::illegal_state);
  if (graph) graph_of(call, graph);
  for (Handle node : dependencies) index_in(call, graph, node);
  call.system.captures.push_back({.id = ++call.system.registry.latest_capture,
                                  .graph = graph ? graph : create_graph(call),
                                  .mode = mode,
                                  .thread = std::this_thread::get_id(),
                                  .origin = &stream,
                                  .frontiers = {{&stream, dependencies}},
                                  .owns_graph = !graph,
                                  .escapes = std::make_shared<Escapes>(Escapes{call.place()})});
}

void update_capture_dependencies(Call& call, const Stream& stream, const NodeList& nodes,
                                 bool replaces) {
  Capture* capture = capture_for_work(call, stream);
  call.require(capture != nullptr, "the stream is not being captured", Error::illegal_state);
  for (Handle node : nodes) index_in(call, capture->graph, node);
  NodeList& frontier = capture->frontiers[&stream];
  if (replaces) frontier.clear();
  for (Handle node : nodes) {
    if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
  }
}

Handle end_capture(Call& call, const Stream& stream) {
  forbid_if_joining_capture(call, stream);
  Capture* open = capture_of(call, stream);
  call.require(open != nullptr, "the stream is not being captured", Error::illegal_state);
  if (open->origin != &stream) {
    break_capture(call, *open, "the capture began in another stream",
                  Error::stream_capture_unmatched);
  }
  call.require(open->mode == CaptureMode::relaxed || open->thread == std::this_thread::get_id(),
               "the capture began in another host thread", Error::stream_capture_wrong_thread);
  std::vector<Capture>& captures = call.system.captures;
  const Capture capture = std::move(*open);
  captures.erase(captures.begin() + (open - captures.data()));
  const bool is_sound = !capture.is_invalidated && is_joined(call, capture);
  if (!is_sound && capture.owns_graph) destroy_graph(call, capture.graph);
  if (capture.is_invalidated) Call::fail(Error::stream_capture_invalidated);
  call.require(is_sound,
               "a stream that branched off has not been joined; record an event after its last "
               "work and make this stream wait for it",
               Error::stream_capture_unjoined);
  if (graph_of(call, capture.graph).nodes.empty())
    report_escapes_from_empty_graph(call.system, *capture.escapes);
  return capture.graph;
}

Capture* capture_of(Call& call, const Stream& stream) {
  for (Capture& capture : call.system.captures) {
    if (capture.frontiers.contains(&stream)) return &capture;
  }
  return nullptr;
}

void break_capture(Call& call, Capture& capture, std::string_view reason, Error error) {
  if (std::exchange(capture.is_invalidated, true)) Call::fail(error);
  call.require(false, reason, error);
}

void forbid_if_joining_capture(Call& call, const Stream& stream) {
  break_captures(call,
                 "it uses the default stream, which would wait for a stream that is being "
                 "captured; issue the work to the capturing stream",
                 Error::stream_capture_implicit,
                 [&](const Capture& capture) { return would_join(stream, capture); });
}

bool is_held_by_capture(Call& call, const Stream& stream) {
  return std::ranges::any_of(call.system.captures,
                             [&](const Capture& capture) { return would_join(stream, capture); });
}

Capture* capture_for_work(Call& call, const Stream& stream) {
  forbid_if_joining_capture(call, stream);
  Capture* capture = capture_of(call, stream);
  if (capture && capture->is_invalidated) Call::fail(Error::stream_capture_invalidated);
  return capture;
}

void capture_node(Call& call, const Stream& stream, Node node) {
  Capture& capture = *capture_for_work(call, stream);
  NodeList& frontier = capture.frontiers[&stream];
  node.device = stream.device;
  node.context_lifetime = call.system.contexts[stream.device].lifetime;
  node.escapes = capture.escapes;
  frontier = {add_node(call, capture.graph, std::move(node), frontier)};
}

void capture_job(Call& call, const Stream& stream, Job job) {
  const NodeType type = node_type_for(job.activity);
  capture_node(call, stream, make_node(call, type, std::move(job)));
}

void capture_wait(Call& call, const Stream& stream, const Event& event) {
  Capture* own = capture_for_work(call, stream);
  if (!event.captured) {
    if (!own || !event.recorded) return;
    return break_capture(call, *own,
                         "a capturing stream cannot wait for an event from outside its capture",
                         Error::stream_capture_isolation);
  }
  Capture& capture = capture_behind(call, *event.captured);
  if (stream.number == 0) {
    break_capture(call, capture, "the default stream cannot join a capture",
                  Error::stream_capture_implicit);
  }
  if (own && own != &capture) {
    capture.is_invalidated = true;
    break_capture(call, *own, "the stream and the event belong to two separate captures",
                  Error::stream_capture_merge);
  }
  NodeList& frontier = capture.frontiers[&stream];
  for (Handle node : event.captured->nodes) {
    if (std::ranges::count(frontier, node) == 0) frontier.push_back(node);
  }
}

void forbid_if_capturing(Call& call, const Stream& stream, const char* reason) {
  forbid_if_joining_capture(call, stream);
  if (Capture* capture = capture_of(call, stream))
    break_capture(call, *capture, reason ? reason : kNothingRunsYet,
                  Error::stream_capture_unsupported);
}

void forbid_if_device_is_capturing(Call& call) {
  break_captures(
      call, kNothingRunsYet, Error::stream_capture_unsupported,
      [&](const Capture& capture) { return capture.origin->device == call.device_number(); });
}

void require_usable(Call& call, const Event& event) {
  if (event.captured) capture_behind(call, *event.captured);
}

void forbid_if_captured(Call& call, const Event& event) {
  if (!event.captured) return;
  break_capture(call, capture_behind(call, *event.captured), kNothingRunsYet,
                Error::captured_event);
}

void forbid_if_unsafe_in_capture(Call& call) {
  const CaptureMode own_mode = call.thread.capture_mode;
  if (own_mode == CaptureMode::relaxed) return;
  const auto forbids = [&](const Capture& capture) {
    return capture.thread == std::this_thread::get_id()
               ? capture.mode != CaptureMode::relaxed
               : capture.mode == CaptureMode::global && own_mode == CaptureMode::global;
  };
  break_captures(call,
                 "a stream is being captured, and the graph would not repeat this call; move it "
                 "out of the capture",
                 Error::stream_capture_unsupported, forbids);
}

}  // namespace warpwise::device
