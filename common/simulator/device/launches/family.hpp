/// @file
/// A kernel that the host launched, and the runtime that it and its descendants call.
#pragma once

#include <map>

#include "simulator/device/handles.hpp"
#include "simulator/device/launches/kernels.hpp"
#include "simulator/machine/execution/device_runtime.hpp"
#include "simulator/machine/memory/memory.hpp"

namespace warpwise::device {

/// CUDA lets a child start as late as the end of its parent, and here it always does. Children
/// then run in the order of their launches, each with its own descendants, and tail launches last.
/// That satisfies every order that the kernel's streams and events can ask for. To the host's
/// streams, the whole family is one piece of work.
class Family final : public machine::DeviceRuntime {
 public:
  Family(System& system, Module& module, const Stream& stream, const Caller& launcher);
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  ~Family() override;

  std::optional<std::uint64_t> serve(const machine::RuntimeCall& from) override;

  /// Call it once the first kernel has ended. Returns the modelled time.
  double run_descendants();

 private:
  struct Prepared {
    const void* kernel;
    LaunchShape shape;
    machine::Allocation* parameters;
  };
  struct Queued {
    Job job;
    std::uint64_t generation;
  };
  /// One that returns an error code. It fails as any operation of the device does.
  using Function = void (*)(Family&, Call&, const machine::RuntimeCall&);

  static Function function_called(std::string_view name);
  const void* kernel_at(Call& call, std::uint64_t address);
  machine::Allocation& parameter_buffer(std::uint64_t bytes);
  std::uint64_t prepare_launch(Call& call, const machine::RuntimeCall& from);
  void launch(Call& call, std::uint64_t parameters, std::uint64_t stream);
  void require_stream(Call& call, std::uint64_t stream);
  void require_ordered_stream(Call& call, std::uint64_t stream);
  void issue(Call& call, std::uint64_t stream, Job job);
  std::uint64_t text_on_device(std::string_view text);

  System& system_;
  Module& module_;
  const Stream& stream_;
  Caller launcher_;
  Handles<bool> streams_, events_;
  std::map<const void*, const void*> kernels_;  ///< The registry's keys, by PTX function.
  std::map<std::uint64_t, Prepared> prepared_;  ///< By the address of their parameters.
  std::multimap<std::uint64_t, machine::Allocation*> spare_parameters_;  ///< By size.

  /// Of the running grid.
  std::vector<Job> children_, tail_;
  std::map<std::tuple<std::uint64_t, int, int>, Error> last_errors_;
};

}  // namespace warpwise::device
