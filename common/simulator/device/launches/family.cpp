#include "simulator/device/launches/family.hpp"

#include <fmt/format.h>

#include <cstring>

#include "simulator/device/contexts.hpp"
#include "simulator/device/memory/allocations.hpp"
#include "simulator/device/memory/copies.hpp"
#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

using machine::RuntimeCall;

constexpr std::uint64_t kTailStream = 3, kFireAndForgetStream = 4;
constexpr std::uint64_t kDisableTimingFlag = 2;

// "__cudaCDP2EventRecord_ptsz" is what the program calls cudaEventRecord.
std::string name_in_source(std::string_view symbol) {
  constexpr std::string_view kPrefix = "__cudaCDP2", kPerThread = "_ptsz";
  if (symbol.ends_with(kPerThread)) symbol.remove_suffix(kPerThread.size());
  if (!symbol.starts_with(kPrefix)) return std::string(symbol);
  return "cuda" + std::string(symbol.substr(kPrefix.size()));
}

Handle handle_argument(const RuntimeCall& from, std::size_t index) {
  return reinterpret_cast<Handle>(from.argument(index));
}

// The first argument points to where the result goes.
void give_to_kernel(Call& call, const RuntimeCall& from, std::uint64_t value, std::uint64_t bytes) {
  call.require(from.store(from.argument(0), value, bytes),
               "the pointer for its result leads nowhere");
}

CopyEnd global_argument(Call& call, const RuntimeCall& from, std::size_t index) {
  call.require(call.system.memory().nearest(from.argument(index)) != nullptr,
               "it is given a pointer that is not to global memory");
  return {from.argument(index)};
}

// Reports a copy or memset whose memory a kernel has freed since it was issued.
bool has_memory_for(System& system, const Job& job, const events::Place* launched) {
  for (const auto& [address, bytes] : job.ranges) {
    if (system.memory().holding(address)) continue;
    system.log.add({.kind = "use-after-free",
                    .message = fmt::format(
                        "A kernel frees memory that its {} may still use.\nThat call only queues "
                        "the work. Free the memory in a tail launch.",
                        job.name),
                    .places = {job.place, launched}});
    return false;
  }
  return true;
}

}  // namespace

Family::Family(System& system, Module& module, const Stream& stream, const Caller& launcher)
    : system_(system),
      module_(module),
      stream_(stream),
      launcher_(launcher),
      streams_(system.registry.latest_handle,
               "a stream that was destroyed, or that the kernel did not create",
               Error::invalid_resource_handle),
      events_(system.registry.latest_handle,
              "an event that was destroyed, or that the kernel did not create",
              Error::invalid_resource_handle) {}

Family::~Family() {
  for (const auto& [address, prepared] : prepared_) system_.free(*prepared.parameters, nullptr);
  for (const auto& [bytes, spare] : spare_parameters_) system_.free(*spare, nullptr);
}

Family::Function Family::function_called(std::string_view name) {
  static const std::pair<std::string_view, Function> kFunctions[] = {
      {"cudaLaunchDeviceV2",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.launch(call, from.argument(0), from.argument(1));
       }},
      {"cudaGraphSetConditional",
       [](Family&, Call& call, const RuntimeCall& from) {
         call.system.conditions.at(call, handle_argument(from, 0)).value = from.argument(1);
       }},
      {"cudaStreamCreateWithFlags",
       [](Family& self, Call& call, const RuntimeCall& from) {
         give_to_kernel(call, from, address_of(self.streams_.add({})), sizeof(Handle));
       }},
      {"cudaStreamDestroy",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.streams_.at(call, handle_argument(from, 0));
         self.streams_.remove(handle_argument(from, 0));
       }},
      {"cudaStreamWaitEvent",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.require_ordered_stream(call, from.argument(0));
         self.events_.at(call, handle_argument(from, 1));
       }},
      {"cudaEventCreateWithFlags",
       [](Family& self, Call& call, const RuntimeCall& from) {
         call.require((from.argument(1) & kDisableTimingFlag) != 0,
                      "a kernel must create events with cudaEventDisableTiming");
         give_to_kernel(call, from, address_of(self.events_.add({})), sizeof(Handle));
       }},
      {"cudaEventRecord",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.events_.at(call, handle_argument(from, 0));
         self.require_ordered_stream(call, from.argument(1));
       }},
      {"cudaEventDestroy",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.events_.at(call, handle_argument(from, 0));
         self.events_.remove(handle_argument(from, 0));
       }},
      {"cudaMalloc",
       [](Family&, Call& call, const RuntimeCall& from) {
         machine::Heap& heap = call.context().heap;
         const machine::Allocation* block = heap.allocate(call.system.memory(), from.argument(1),
                                                          call.place(), call.device_number());
         call.require(
             block != nullptr,
             fmt::format(
                 "the device's heap has no room for {} bytes, and cudaLimitMallocHeapSize is {}",
                 from.argument(1), heap.limit()),
             Error::memory_allocation);
         give_to_kernel(call, from, block->buffer.address, sizeof(void*));
       }},
      {"cudaFree",
       [](Family&, Call& call, const RuntimeCall& from) {
         if (const void* pointer = handle_argument(from, 0))
           call.system.free(allocation_to_free(call, pointer, false), call.place());
       }},
      {"cudaMemcpyAsync",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.issue(call, from.argument(4),
                    copy_job(call, global_argument(call, from, 0), global_argument(call, from, 1),
                             {from.argument(2)}, Direction::inferred));
       }},
      {"cudaMemsetAsync",
       [](Family& self, Call& call, const RuntimeCall& from) {
         self.issue(call, from.argument(3),
                    fill_job(call, global_argument(call, from, 0), from.argument(1), 1,
                             {from.argument(2)}));
       }},
      {"cudaGetDevice",
       [](Family&, Call& call, const RuntimeCall& from) {
         give_to_kernel(call, from, call.device_number(), sizeof(int));
       }},
      {"cudaGetDeviceCount",
       [](Family&, Call& call, const RuntimeCall& from) {
         give_to_kernel(call, from, device_count(call), sizeof(int));
       }},
  };
  for (const auto& [known, function] : kFunctions) {
    if (known == name) return function;
  }
  return nullptr;
}

std::optional<std::uint64_t> Family::serve(const RuntimeCall& from) {
  const std::string name = name_in_source(from.callee());
  const std::tuple who{from.at().block, from.at().warp, from.lane()};
  if (name == "cudaGetLastError" || name == "cudaPeekAtLastError") {
    const auto found = last_errors_.find(who);
    if (found == last_errors_.end()) return 0;
    const Error error = found->second;
    if (name == "cudaGetLastError") last_errors_.erase(found);
    return static_cast<std::uint64_t>(error);
  }
  if (name == "cudaGetErrorName" || name == "cudaGetErrorString") {
    return text_on_device(system_.host.describe_error(static_cast<Error>(from.argument(0)),
                                                      name == "cudaGetErrorName"));
  }
  const bool prepares = name == "cudaGetParameterBufferV2";
  const Function function = function_called(name);
  if (!prepares && !function) return std::nullopt;

  HostThread thread;
  thread.device = stream_.device;
  const bool is_launch = prepares || name == "cudaLaunchDeviceV2";
  const events::Place* place = from.at().place ? from.at().place : launcher_.place;
  Call call(system_, thread,
            {is_launch ? "the launch" : name.c_str(), launcher_.error_name, place, false, true});
  std::uint64_t parameters = 0;
  const Error error = perform_on_host(call, [&](Call& /*same*/) {
    if (prepares) {
      parameters = prepare_launch(call, from);
    } else {
      function(*this, call, from);
    }
  });
  if (error != Error::none) last_errors_[who] = error;
  return prepares ? parameters : static_cast<std::uint64_t>(error);
}

// The host's registration holds the kernel's attributes. One that only kernels launch may lack it.
const void* Family::kernel_at(Call& call, std::uint64_t address) {
  const machine::Routine* routine = system_.program(module_, stream_.device).routine_at(address);
  call.require(routine && routine->function->is_kernel,
               "it is given a function that is not a kernel", Error::invalid_device_function);
  const ptx::Function* function = routine->function;
  const void*& key = kernels_[function];
  if (key) return key;
  for (const auto& [known, symbol] : system_.registry.kernels) {
    if (symbol.module == &module_ && symbol.name == function->name) return key = known;
  }
  system_.registry.kernels[function] = {&module_, function->name};
  return key = function;
}

// Buffers are used again, because the counters keep a record of each one that a kernel touches.
machine::Allocation& Family::parameter_buffer(std::uint64_t bytes) {
  if (const auto spare = spare_parameters_.extract(bytes)) return *spare.mapped();
  machine::Allocation& fresh =
      system_.memory().allocate(events::BufferKind::global, bytes, nullptr, stream_.device);
  fresh.buffer.name = "the arguments of a launch";
  return fresh;
}

// A launch is two calls. Between them, the kernel writes the arguments to the returned address.
std::uint64_t Family::prepare_launch(Call& call, const RuntimeCall& from) {
  const void* kernel = kernel_at(call, from.argument(0));
  machine::Allocation& parameters = parameter_buffer(Kernel(call, kernel).routine.parameter_bytes);
  prepared_[parameters.buffer.address] = {
      kernel, {from.dim_argument(1), from.dim_argument(2), from.argument(3)}, &parameters};
  return parameters.buffer.address;
}

void Family::launch(Call& call, std::uint64_t parameters, std::uint64_t stream) {
  const auto found = prepared_.extract(parameters);
  call.require(!found.empty(), "its parameters are not from cudaGetParameterBufferV2");
  const Prepared& prepared = found.mapped();
  const machine::Storage& written = prepared.parameters->storage;
  std::vector<std::uint8_t> bytes(written.data, written.data + written.size);
  // The checks must forget who wrote it, or its next user would race with this one.
  system_.environment.audience.announce(&events::Listener::on_free, prepared.parameters->buffer);
  spare_parameters_.emplace(written.size, prepared.parameters);

  const Kernel kernel(call, prepared.kernel);
  check_launch_limits(call, kernel, prepared.shape, Error::invalid_configuration);
  // Other children may finish while their parent runs, but all of these must wait for its end.
  const std::size_t most = limit_of(call, Limit::pending_launches);
  if (stream == kTailStream && tail_.size() >= most) {
    call.fail(Error::launch_pending_count_exceeded,
              {.kind = "invalid-launch",
               .message = fmt::format(
                   "The launch of `{}` is refused, so the kernel never runs: {} tail launches are "
                   "pending already.\nLaunch from fewer threads, or raise "
                   "cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit.",
                   machine::readable_name(kernel.symbol.name), most)});
  }
  std::vector<void*> arguments;
  arguments.reserve(kernel.routine.parameters.size());
  for (const machine::Field field : kernel.routine.parameters)
    arguments.push_back(bytes.data() + field.offset);
  issue(call, stream, kernel_job(call, kernel, prepared.shape, arguments.data(), this));
}

void Family::require_stream(Call& call, std::uint64_t stream) {
  if (stream > kFireAndForgetStream) streams_.at(call, reinterpret_cast<Handle>(stream));
}

void Family::require_ordered_stream(Call& call, std::uint64_t stream) {
  call.require(stream != kTailStream && stream != kFireAndForgetStream,
               "the tail launch and fire-and-forget streams have no events");
  require_stream(call, stream);
}

void Family::issue(Call& call, std::uint64_t stream, Job job) {
  require_stream(call, stream);
  if (job.name.empty()) job.name = call.name();
  job.place = call.place();
  if (job.run) (stream == kTailStream ? tail_ : children_).push_back(std::move(job));
}

std::uint64_t Family::text_on_device(std::string_view text) {
  std::uint64_t& address = system_.contexts[stream_.device].texts[std::string(text)];
  if (address != 0) return address;
  machine::Allocation& copy = system_.memory().allocate(events::BufferKind::global, text.size() + 1,
                                                        nullptr, stream_.device);
  copy.buffer.name = "the text of an error";
  std::memcpy(copy.storage.data, text.data(), text.size());
  return address = copy.buffer.address;
}

double Family::run_descendants() {
  Error& fault = system_.contexts[stream_.device].fault;
  std::vector<Queued> waiting;  // The next to run is last.
  double time = 0;
  for (std::uint64_t generation = 0; fault == Error::none;) {
    for (std::vector<Job>* jobs : {&tail_, &children_}) {
      for (; !jobs->empty(); jobs->pop_back())
        waiting.push_back({std::move(jobs->back()), generation + 1});
    }
    if (waiting.empty()) break;
    const Queued next = std::move(waiting.back());
    waiting.pop_back();
    generation = next.generation;
    if (generation > system_.settings.limits.launches_in_a_row()) {
      system_.log.add(
          {.kind = "timeout",
           .message = fmt::format(
               "`{}` is launched here after {} kernels that each launched the next, so they were "
               "stopped.\nThe recursion probably has no base case. If it is meant to be that deep, "
               "raise --budget.",
               next.job.name, generation),
           .places = {next.job.place, launcher_.place}});
      fault = Error::launch_timeout;
    } else if (has_memory_for(system_, next.job, launcher_.place)) {
      last_errors_.clear();
      time += next.job.run(stream_);
    }
  }
  return time;
}

}  // namespace warpwise::device
