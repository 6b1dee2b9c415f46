#include "simulator/device/graphs/nodes.hpp"

#include <cstring>

#include "simulator/device/streams/stream_events.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {

void Node::take_work_of(Node other) {
  other.handle = handle;
  other.after = std::move(after);
  other.is_enabled = is_enabled;
  other.instantiated_bodies = std::move(instantiated_bodies);
  *this = std::move(other);
}

Node make_node(Call& call, NodeType type, Job job) {
  if (job.name.empty()) job.name = call.name();
  job.place = call.place();
  job.is_in_graph = true;
  KeptHostMemories host_memory = keep_host_memory(call, job);
  return {.type = type,
          .job = std::move(job),
          .device = call.device_number(),
          .context_lifetime = call.context().lifetime,
          .host_memory = std::move(host_memory)};
}

Node kernel_node(Call& call, const void* function, const LaunchShape& shape, void** arguments) {
  const Kernel kernel(call, function);
  check_launch_limits(call, kernel, shape);
  Node node = make_node(call, NodeType::kernel, kernel_job(call, kernel, shape, arguments));
  node.kernel = std::make_shared<KernelParameters>(KernelParameters{function, shape});
  KernelParameters& kept = *node.kernel;
  kept.bytes.resize(kernel.routine.parameter_bytes);
  for (const machine::Field field : kernel.routine.parameters) {
    kept.arguments.push_back(std::memcpy(kept.bytes.data() + field.offset,
                                         arguments[kept.arguments.size()], field.bytes));
  }
  return node;
}

Node event_node(Call& call, NodeType type, Handle event) {
  call.require(event != nullptr, "its event is null");
  event_of(call, event);
  Node node = make_node(call, type);
  node.event = event;
  return node;
}

void change_node(Call& call, Node& node, Node changed) {
  call.require(changed.type == node.type, "the node is of another type");
  node.take_work_of(std::move(changed));
}

}  // namespace warpwise::device
