// These handlers allocate and start addr2line, which a signal handler may not do in general. A
// fault arrives in the user's code, where that is safe, and after any other signal the program
// is about to die anyway.
#include "simulator/runtime/signals.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <ucontext.h>

#include <csignal>

#include "simulator/checks/wording.hpp"
#include "simulator/runtime/host_places.hpp"
#include "simulator/runtime/simulation.hpp"

namespace warpwise::runtime {
namespace {

#ifdef __x86_64__
constexpr greg_t kTrapFlag = 0x100, kWriteFault = 2;

const void* interrupted_at(const ucontext_t& context) {
  return reinterpret_cast<const void*>(context.uc_mcontext.gregs[REG_RIP]);
}
bool is_write(const ucontext_t& context) {
  return (context.uc_mcontext.gregs[REG_ERR] & kWriteFault) != 0;
}
// With the trap flag set, the processor raises SIGTRAP after one instruction.
void set_single_step(ucontext_t& context, bool on) {
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
}
#else
const void* interrupted_at(const ucontext_t& context) {
  return reinterpret_cast<const void*>(context.uc_mcontext.pc);
}
// The kernel appends the fault's syndrome register to the context as a tagged record.
bool is_write(const ucontext_t& context) {
  constexpr std::uint64_t kWriteNotRead = 1 << 6;
  const unsigned char* next = context.uc_mcontext.__reserved;
  for (const _aarch64_ctx* record;
       (record = reinterpret_cast<const _aarch64_ctx*>(next))->magic != 0; next += record->size) {
    if (record->magic == ESR_MAGIC)
      return (reinterpret_cast<const esr_context*>(record)->esr & kWriteNotRead) != 0;
  }
  return false;
}
// A program cannot step itself here, so an opened page stays open until work is next issued.
void set_single_step(ucontext_t& /*context*/, bool /*on*/) {}
#endif

thread_local bool is_stepping = false;

// True if the access may go on: it hit pinned or managed memory, in time or too early.
bool let_through(Simulation& state, std::uint64_t address, ucontext_t& context) {
  const machine::Allocation* allocation = state.memory().holding(address);
  if (!state.page_guard.protects(address)) {
    // Another thread may have lifted the protection in the meantime.
    return allocation && allocation->buffer.is_host_visible() && !allocation->is_borrowed;
  }
  const events::StreamClock& finished = state.timeline.known_to_host();
  if (allocation && state.stream_races.check_host_access(
                        allocation->buffer, address - allocation->buffer.address, is_write(context),
                        finished, [&] { return host_place(interrupted_at(context)); })) {
    state.page_guard.refresh(finished);
  } else {
    PageGuard::open_page(address);
    set_single_step(context, is_stepping = true);
  }
  return true;
}

// The C library's free() looks just before a pointer for the size of its block.
bool is_reading_heap_header(const events::Buffer& buffer, std::uint64_t address,
                            const ucontext_t& context) {
  Dl_info library{};
  return address + sizeof(std::size_t) == buffer.address && !is_write(context) &&
         dladdr(interrupted_at(context), &library) != 0 &&
         std::string_view(library.dli_fname).find("/libc.so") != std::string_view::npos;
}

checks::Draft describe_fault(Simulation& state, std::uint64_t address, const ucontext_t& context) {
  constexpr std::uint64_t kNearNull = 1 << 16;
  const char* action = is_write(context) ? "writes" : "reads";
  const machine::Allocation* allocation = state.memory().nearest(address);
  if (!allocation) {
    return {
        .kind = "crash",
        .message =
            address < kNearNull
                ? fmt::format("The program crashed: the host {} through a null or invalid pointer.",
                              action)
                : fmt::format(
                      "The program crashed: the host {} memory that is not its own.\nLook for an "
                      "index or a size that is too large, or recursion without end.",
                      action)};
  }
  const events::Buffer& buffer = allocation->buffer;
  const std::string name = checks::buffer_name(buffer);
  checks::Draft draft{.places = {buffer.freed, buffer.allocated}};
  if (is_reading_heap_header(buffer, address, context)) {
    draft.kind = "bad-free";
    draft.message =
        fmt::format("free or delete is given {}, which CUDA allocated.\nFree it with {}.", name,
                    checks::freeing_call(buffer));
  } else if (!buffer.is_host_visible()) {
    draft.kind = "device-pointer-on-host";
    draft.message = fmt::format(
        "The host {} {}, which is in device memory.\nOnly kernels can follow a pointer from "
        "cudaMalloc. Move the data with cudaMemcpy.",
        action, name);
  } else if (allocation->is_freed) {
    draft.kind = "use-after-free";
    draft.message = fmt::format("The host {} {}, which was freed at {}.", action, name,
                                checks::line_name(buffer.freed));
  } else {
    draft.kind = "out-of-bounds";
    draft.message = fmt::format("The host {} byte {} of {}, which holds {}.", action,
                                static_cast<std::int64_t>(address - buffer.address), name,
                                checks::counted(buffer.size, "byte"));
  }
  return draft;
}

checks::Draft describe_signal(Simulation& state, int signal, std::uint64_t address,
                              const ucontext_t& context) {
  switch (signal) {
    case SIGSEGV:
    case SIGBUS:
      return describe_fault(state, address, context);
    case SIGALRM:
      return {.kind = "timeout",
              .message =
                  "The program was still running here when its time was up.\nLook for a loop that "
                  "never ends, or for far more work than the task needs."};
    case SIGFPE:
      return {.kind = "crash",
              .message = "The program crashed: the host divided an integer by zero."};
    case SIGABRT:
      return {.kind = "crash",
              .message =
                  "The program aborted.\nAn assertion failed, an exception was not caught, or the "
                  "heap is damaged."};
    default:
      return {.kind = "crash",
              .message =
                  "The program crashed on an illegal instruction.\nA function may be missing its "
                  "return statement."};
  }
}

void on_signal(int signal, siginfo_t* info, void* raw_context) {
  auto& context = *static_cast<ucontext_t*>(raw_context);
  const auto address = reinterpret_cast<std::uint64_t>(info->si_addr);
  if (Simulation* state = started_simulation()) {
    std::unique_lock lock(simulation_mutex(), std::defer_lock);
    if (signal != SIGALRM) lock.lock();
    if (signal == SIGTRAP && std::exchange(is_stepping, false)) {
      set_single_step(context, false);
      return state->page_guard.reapply();
    }
    if (signal == SIGSEGV && let_through(*state, address, context)) return;
    checks::Draft draft = describe_signal(*state, signal, address, context);
    draft.places.insert(draft.places.begin(),
                        {state->environment.running, host_place(interrupted_at(context))});
    // An abort is how many programs answer an error that has been reported already.
    if (signal != SIGABRT || !state->log.has_errors()) state->log.add(std::move(draft));
    state->log.flush();
    std::fflush(stdout);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void install_signal_handlers() {
  // A stack of their own lets the handlers report a stack overflow.
  static std::array<char, 1 << 18> handler_stack;
  static bool is_installed = false;
  if (std::exchange(is_installed, true)) return;
  host_place();  // The first backtrace loads a library, which a handler should not.
  const stack_t stack{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM})
    sigaction(signal, &action, nullptr);
}

}  // namespace warpwise::runtime
