/// @file
/// Streams: issuing work to them, and waiting for it.
#pragma once

#include "simulator/device/call.hpp"
#include "simulator/device/streams/timeline.hpp"

namespace warpwise::device {

inline constexpr int kHighestStreamPriority = -5;

/// Also takes the handles that CUDA reserves: 1 for the legacy default stream, 2 for the calling
/// thread's own, and null for whichever of them is the caller's default.
Stream& stream_of(Call& call, Handle handle);
Handle create_stream(Call& call, bool blocks, int priority);
void destroy_stream(Call& call, Handle handle);
/// A number that no other stream has, or had.
std::uint64_t stream_id(const Call& call, const Stream& stream);

/// Issues `job` from this call, unless a kernel has failed on the device. A capture only keeps it.
void submit(Call& call, Stream& stream, Job job);
/// For a call that queues no work. Like work, it orders the default stream and the blocking ones.
void pass_through(Call& call, Stream& stream);

/// @name Waiting on the host
/// Each fails if a kernel on that device has.
/// @{
void synchronize_stream(Call& call, const Stream& stream);
void synchronize_device(Call& call);
/// Fails with Error::not_ready while the stream has work left.
void query_stream(Call& call, const Stream& stream);

/// The wait that is part of another call, such as freeing memory.
void wait_for_device(Call& call, int device);
void wait_until(Call& call, const Moment& moment, report::Activity activity, int device,
                int stream = 0);
/// Fails with Error::not_ready unless `moment` has come.
void query_moment(Call& call, const Moment& moment, int device);
/// What a call does once it has waited: shows `printf` output and reveals a kernel's failure.
void after_waiting(Call& call, int device);
/// @}

}  // namespace warpwise::device
