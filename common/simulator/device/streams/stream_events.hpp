/// @file
/// CUDA's events: marks in a stream that can be waited for and timed.
#pragma once

#include "simulator/device/call.hpp"

namespace warpwise::device {

struct Event;

/// The only flag of a record or a wait, in both of CUDA's interfaces.
inline constexpr unsigned kExternalEvent = 1;

Event& event_of(Call& call, Handle handle);
Handle create_event(Call& call, bool is_timed);
void destroy_event(Call& call, Handle handle);

/// In a capture, an external record or wait becomes a node, and any other only a dependency.
void record_event(Call& call, Handle handle, Handle stream_handle, unsigned flags);
/// Makes the stream's later work wait for the event.
void wait_in_stream(Call& call, Stream& stream, Handle handle, unsigned flags);

void synchronize_event(Call& call, const Event& event);
/// Fails with Error::not_ready until the event has happened.
void query_event(Call& call, const Event& event);
/// The modelled time between two events.
double elapsed_microseconds(Call& call, Handle start_handle, Handle stop_handle);

}  // namespace warpwise::device
