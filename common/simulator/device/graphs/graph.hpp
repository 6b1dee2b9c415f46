/// @file
/// Graphs, and the captures that record them, as data.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "simulator/device/launches/kernels.hpp"
#include "simulator/device/memory/host_ranges.hpp"
#include "simulator/device/streams/timeline.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpwise::device {

using NodeList = std::vector<Handle>;

/// With the numbers of `cudaGraphNodeType`.
enum class NodeType {
  kernel = 0,
  copy = 1,
  fill = 2,
  host = 3,
  child = 4,
  empty = 5,
  wait_event = 6,
  event_record = 7,
  allocation = 10,
  free = 11,
  conditional = 13
};

/// How a conditional node chooses among its bodies. In the order of `cudaGraphConditionalNodeType`.
enum class Choice { if_else, loop, by_number };

/// What a `cudaGraphConditionalHandle` stands for. Executables use it after its graph is gone.
struct Condition {
  Handle graph = nullptr;
  std::optional<unsigned> at_launch;  ///< The value that each launch starts with, if any.
  std::optional<unsigned> value;      ///< Nothing until it is first set.
  bool has_node = false;
};

struct Escapes;
struct Executable;

/// What a kernel's node was given. `arguments` point into `bytes`.
struct KernelParameters {
  const void* function = nullptr;
  LaunchShape shape;
  std::vector<std::uint8_t> bytes;
  std::vector<void*> arguments;
};

struct Node {
  NodeType type = NodeType::empty;
  Job job;
  std::shared_ptr<KernelParameters> kernel;
  Handle event = nullptr;                     ///< Of a node that records or waits.
  machine::Allocation* allocation = nullptr;  ///< Of a node that allocates or frees.
  /// The graphs that a child or conditional node owns. The program keeps a pointer to the list.
  std::shared_ptr<std::vector<Handle>> bodies;
  std::vector<std::shared_ptr<Executable>> instantiated_bodies;  ///< Only in an Executable.
  Condition* condition = nullptr;
  Choice choice = Choice::if_else;
  int device = 0;
  std::weak_ptr<const int> context_lifetime;  ///< Expires when the device is reset.
  KeptHostMemories host_memory;
  std::shared_ptr<Escapes> escapes;  ///< From the capture that made it.

  Handle handle = nullptr;
  std::vector<std::size_t> after;  ///< The nodes that it depends on, by their index.
  bool is_enabled = true;

  /// Takes over what `other` does, and keeps its own place in the graph.
  void take_work_of(Node other);
};

struct Graph {
  /// Whether it allocates, frees or has conditions. No two copies of such a graph may exist.
  bool is_unique() const;

  std::vector<Node> nodes;
  Handle parent = nullptr;  ///< The graph with the node that owns this one.
  Handle latest_executable = nullptr;
  std::vector<const Condition*> conditions;  ///< Those that were created for it.
};

/// What a node's handle stands for.
struct NodeAt {
  Handle graph = nullptr;
  std::size_t index = 0;
};

/// An instantiated graph: a copy, which later changes to the original do not reach.
struct Executable {
  Graph graph;
  std::vector<std::size_t> order;  ///< Each node comes after those it depends on.
  bool frees_on_launch = false;    ///< What its last launch allocated and left.
  std::optional<Moment> last_launch;
};

struct Capture {
  unsigned long long id = 0;
  Handle graph = nullptr;
  CaptureMode mode = CaptureMode::global;
  std::thread::id thread;
  const Stream* origin = nullptr;
  /// For each stream that takes part, the nodes that its next work will depend on.
  std::map<const Stream*, NodeList> frontiers;
  bool is_invalidated = false;
  bool owns_graph = true;  ///< False if it adds to a graph of the program's.
  std::shared_ptr<Escapes> escapes;
};

/// An event that was recorded in a capture stands for these nodes, not for a time.
struct CapturedPoint {
  unsigned long long capture = 0;
  NodeList nodes;
};

}  // namespace warpwise::device
