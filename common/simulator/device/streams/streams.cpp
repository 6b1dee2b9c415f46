#include "simulator/device/streams/streams.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/device/graphs/capture.hpp"
#include "simulator/device/graphs/escapes.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

constexpr std::uint64_t kLegacyStream = 1, kPerThreadStream = 2;

// The point that the host waits for, or asks about, when it names a stream.
Moment end_for_host(Call& call, const Stream& stream) {
  forbid_if_capturing(call, stream);
  forbid_if_unsafe_in_capture(call);
  return stream.number == 0 ? call.system.timeline.end_of(stream) : stream.last;
}

}  // namespace

Stream& stream_of(Call& call, Handle handle) {
  Timeline& timeline = call.system.timeline;
  const int device = call.device_number();
  std::uint64_t number = address_of(handle);
  if (number == 0) number = call.thread.own_stream_is_default ? kPerThreadStream : kLegacyStream;
  if (number == kLegacyStream) return timeline.default_stream(device);
  if (number != kPerThreadStream) return *call.system.streams.at(call, handle);
  Stream*& own = call.thread.own_streams[device];
  if (!own) own = &timeline.add_stream(device, true, 0);
  return *own;
}

Handle create_stream(Call& call, bool blocks, int priority) {
  return call.system.streams.add(&call.system.timeline.add_stream(
      call.device_number(), blocks, std::clamp(priority, kHighestStreamPriority, 0)));
}

void destroy_stream(Call& call, Handle handle) {
  call.require(stream_of(call, handle).number != 0, "the default stream cannot be destroyed",
               Error::invalid_resource_handle);
  // A capture knows its streams by their address.
  if (Stream& stream = stream_of(call, handle);
      call.system.streams.find(handle) && !capture_of(call, stream))
    call.system.timeline.retire(stream);
  call.system.streams.remove(handle);
}

std::uint64_t stream_id(const Call& call, const Stream& stream) {
  return stream.number == 0 ? stream.device + 1 : call.system.settings.devices + stream.number;
}

void submit(Call& call, Stream& stream, Job job) {
  if (capture_for_work(call, stream)) return capture_job(call, stream, std::move(job));
  if (call.system.contexts[stream.device].fault != Error::none) return;
  if (job.name.empty()) job.name = call.name();
  job.place = call.place();
  call.system.timeline.submit(stream, job);
  call.system.timers.note_work(job, stream, job.place);
  note_possible_escape(call, stream, job);
}

void pass_through(Call& call, Stream& stream) {
  if (!capture_of(call, stream))
    call.system.timeline.order_after(stream, call.system.timeline.end_of(stream));
}

void synchronize_stream(Call& call, const Stream& stream) {
  wait_until(call, end_for_host(call, stream), report::Activity::wait_for_stream, stream.device,
             stream.number);
}

void synchronize_device(Call& call) {
  forbid_if_device_is_capturing(call);
  wait_for_device(call, call.device_number());
}

void query_stream(Call& call, const Stream& stream) {
  query_moment(call, end_for_host(call, stream), stream.device);
}

void wait_for_device(Call& call, int device) {
  wait_until(call, call.system.timeline.end_of_device(device), report::Activity::wait_for_device,
             device);
}

void wait_until(Call& call, const Moment& moment, report::Activity activity, int device,
                int stream) {
  call.system.timeline.wait(
      moment, {.activity = activity, .name = call.name(), .device = device, .stream = stream},
      call.place());
  after_waiting(call, device);
}

void query_moment(Call& call, const Moment& moment, int device) {
  const bool is_ready = call.system.timeline.query(moment);
  call.system.timers.note_query(is_ready);
  if (!is_ready) Call::fail(Error::not_ready);
  after_waiting(call, device);
}

void after_waiting(Call& call, int device) {
  call.system.show_printed();
  call.system.timers.note_wait(std::strstr(call.name(), "Synchronize") != nullptr);
  Context& waited_for = call.system.contexts[device];
  if (waited_for.fault == Error::none) return;
  waited_for.host_saw_fault = true;
  Call::fail(waited_for.fault);
}

}  // namespace warpwise::device
