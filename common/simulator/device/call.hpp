/// @file
/// One call from the host: who makes it, and how it fails.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "simulator/checks/finding_log.hpp"
#include "simulator/device/error.hpp"
#include "simulator/device/settings.hpp"

namespace warpwise::device {

class System;
struct Context;
struct Stream;

/// What the program knows a stream, an event or the like by. It is a number, and points nowhere.
using Handle = void*;

/// In the order of `cudaStreamCaptureMode`.
enum class CaptureMode { global, thread_only, relaxed };

/// What each thread of the host has for itself.
struct HostThread {
  int device = 0;
  Error last_error = Error::none;
  CaptureMode capture_mode = CaptureMode::global;
  std::array<Stream*, kMostDevices> own_streams{};  ///< `cudaStreamPerThread`
  bool own_stream_is_default = false;  ///< During a call from `--default-stream per-thread` code.
  Handle context = nullptr;            ///< The current one, if any.
  std::vector<Handle>* covered_contexts = nullptr;  ///< The rest of its stack.
};

/// The words that messages use for a call.
struct Caller {
  const char* name;
  const char* (*error_name)(Error);
  const events::Place* place = nullptr;  ///< If null, the host is asked when it is needed.
  bool is_driver = false;                ///< Advice then names functions of the driver API.
  bool is_kernel = false;                ///< A kernel makes the call, not the host.
};

/// Every operation of `device/` takes one. It fails by throwing, which perform() turns into an
/// Error.
class Call {
 public:
  Call(System& called, HostThread& calling, Caller caller)
      : system(called), thread(calling), caller_(caller) {}

  const char* name() const { return caller_.name; }
  bool is_from_driver() const { return caller_.is_driver; }
  const Caller& caller() const { return caller_; }
  /// The user's line that made the call.
  const events::Place* place();
  const cards::Profile& profile() const;
  int device_number() const { return thread.device; }
  Context& context();

  /// Fails quietly, for an error that a correct program may provoke and handle.
  [[noreturn]] static void fail(Error error);
  /// Reports a mistake, and fails as hardware would. The call's own line comes first in `draft`.
  [[noreturn]] void fail(Error error, checks::Draft draft);
  /// The call is given `what`, such as "a stream", which `reset` has destroyed with its context.
  [[noreturn]] void fail_after_reset(Error error, const char* what, const Caller& reset);
  /// Unless `condition` holds, fails with an `api-error` warning: "cudaFoo fails because <reason>."
  void require(bool condition, std::string_view reason, Error error = Error::invalid_value);
  void require_device(int number, Error error = Error::invalid_device);
  /// Fails with an `unsupported` finding about `what`.
  [[noreturn]] void unsupported(std::string_view what);
  void report(checks::Draft draft);

  /// Fails if the pointer for a result is null.
  template <class Out>
  void require_room(const Out* out) {
    require(out != nullptr, "the pointer for its result is null");
  }
  /// Stores a result, failing if `out` is null.
  template <class Out, class Value>
  void give(Out* out, Value value) {
    require_room(out);
    *out = static_cast<Out>(value);
  }

  System& system;
  HostThread& thread;

 private:
  Caller caller_;
};

/// A reference to the body of a call. Unlike std::function, it costs little to compile.
class CallBody {
 public:
  template <class Body>
  CallBody(const Body& body)
      : body_(&body),
        invoke_([](const void* self, Call& call) { (*static_cast<const Body*>(self))(call); }) {}
  void operator()(Call& call) const { invoke_(body_, call); }

 private:
  const void* body_;
  void (*invoke_)(const void*, Call&);
};

/// Runs `body`. Once the host has seen a kernel fail on the current device, returns that instead.
Error perform(Call& call, CallBody body);

/// Like perform(), for calls that work whatever has happened on the device, and take no time.
Error perform_on_host(Call& call, CallBody body);

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

}  // namespace warpwise::device
