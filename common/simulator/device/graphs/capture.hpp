/// @file
/// Stream capture: turning what is issued to a stream into nodes, and what is forbidden meanwhile.
#pragma once

#include "simulator/device/graphs/graph.hpp"

namespace warpwise::device {

struct Event;

/// Records into a new graph, or into `graph` after its nodes `dependencies`.
void begin_capture(Call& call, const Stream& stream, CaptureMode mode, Handle graph = nullptr,
                   const NodeList& dependencies = {});
/// Makes the stream's next work depend on `nodes`, and unless `replaces`, on what it did before.
void update_capture_dependencies(Call& call, const Stream& stream, const NodeList& nodes,
                                 bool replaces);
/// Returns the graph. Fails if the capture was invalidated, or a branch of it was not joined.
Handle end_capture(Call& call, const Stream& stream);

/// Null if the stream is not capturing.
Capture* capture_of(Call& call, const Stream& stream);
/// The same for a stream that is about to be used. Fails if the capture is invalidated, or if
/// is_held_by_capture().
Capture* capture_for_work(Call& call, const Stream& stream);
/// Whether this is the default stream, and would have to wait for a stream that is capturing.
bool is_held_by_capture(Call& call, const Stream& stream);

/// Adds `node` after the earlier work of a stream that is capturing.
void capture_node(Call& call, const Stream& stream, Node node);
void capture_job(Call& call, const Stream& stream, Job job);
/// `cudaStreamWaitEvent` where the stream is capturing or the event was captured.
void capture_wait(Call& call, const Stream& stream, const Event& event);

/// Fails if the event was last recorded in a capture that has ended or is invalidated.
void require_usable(Call& call, const Event& event);

/// Invalidates the capture and fails, as Call::require() does.
void break_capture(Call& call, Capture& capture, std::string_view reason, Error error);

/// @name Calls that a capture forbids
/// @{
/// Without a `reason`, the call is taken to wait for the stream or to ask about it.
void forbid_if_capturing(Call& call, const Stream& stream, const char* reason = nullptr);
/// For any use of a stream: fails if is_held_by_capture().
void forbid_if_joining_capture(Call& call, const Stream& stream);
void forbid_if_device_is_capturing(Call& call);
void forbid_if_captured(Call& call, const Event& event);
/// For calls such as `cudaMalloc`, which a graph would not repeat. The capture modes decide.
void forbid_if_unsafe_in_capture(Call& call);
/// @}

}  // namespace warpwise::device
