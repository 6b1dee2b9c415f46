// Functions of the C library that the simulator replaces in order to watch them. Each passes the
// call on to the next library that has it, which may be a sanitizer or another allocator.
#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <ctime>

#include "simulator/process/clock_readings.hpp"
#include "simulator/process/heap_blocks.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace warpwise::process {
namespace {

template <class Pointer>
Pointer next_definition(const char* name) {
  return reinterpret_cast<Pointer>(dlsym(RTLD_NEXT, name));
}

// Gives no memory.
struct Allocator {
  void* (*malloc)(std::size_t) noexcept = [](std::size_t) noexcept -> void* { return nullptr; };
  void* (*calloc)(std::size_t, std::size_t) noexcept =
      [](std::size_t, std::size_t) noexcept -> void* { return nullptr; };
  void* (*realloc)(void*, std::size_t) noexcept = [](void*, std::size_t) noexcept -> void* {
    return nullptr;
  };
  void (*free)(void*) noexcept = [](void*) noexcept {};
};

// The first allocation comes before any constructor, and before there is a second thread. An old
// dlsym allocates too, and does without the memory if it gets none.
const Allocator& next_allocator() {
  static constinit Allocator next;
  static bool is_known = false;
  if (!is_known) [[unlikely]] {
    is_known = true;
    next = {next_definition<decltype(next.malloc)>("malloc"),
            next_definition<decltype(next.calloc)>("calloc"),
            next_definition<decltype(next.realloc)>("realloc"),
            next_definition<decltype(next.free)>("free")};
  }
  return next;
}

// It judges a block by the function that asked for it, so it must be reached by a tail call.
bool has_leak_sanitizer() { return __lsan_do_leak_check != nullptr; }

// An allocator may read a clock while dlsym runs, so no lock guards the search.
template <class Result, class... Parameters>
Result pass_on(std::atomic<Result (*)(Parameters...)>& next, const char* name,
               Parameters... arguments) {
  if (!next) next = next_definition<Result (*)(Parameters...)>(name);
  return next.load()(arguments...);
}

}  // namespace
}  // namespace warpwise::process

using namespace warpwise::process;

extern "C" {

void* malloc(std::size_t bytes) noexcept {
  if (has_leak_sanitizer()) return next_allocator().malloc(bytes);
  return note_allocation(next_allocator().malloc(bytes), bytes);
}

void* calloc(std::size_t count, std::size_t bytes) noexcept {
  if (has_leak_sanitizer()) return next_allocator().calloc(count, bytes);
  return note_allocation(next_allocator().calloc(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  if (!has_leak_sanitizer()) return reallocate_and_note(block, bytes, next_allocator().realloc);
  note_free(block);
  return next_allocator().realloc(block, bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  static std::atomic<void* (*)(std::size_t, std::size_t)> next;
  return note_allocation(pass_on(next, __func__, alignment, bytes), bytes);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  static std::atomic<int (*)(void**, std::size_t, std::size_t)> next;
  const int error = pass_on(next, __func__, block, alignment, bytes);
  if (error == 0) note_allocation(*block, bytes);
  return error;
}

void free(void* block) noexcept {
  note_free(block);
  next_allocator().free(block);
}

// The clocks of <chrono> and omp_get_wtime come here too.
int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static std::atomic<int (*)(clockid_t, timespec*)> next;
  note_clock_reading();
  return pass_on(next, __func__, clock, time);
}

int gettimeofday(timeval* time, void* zone) noexcept {
  static std::atomic<int (*)(timeval*, void*)> next;
  note_clock_reading();
  return pass_on(next, __func__, time, zone);
}

int timespec_get(timespec* time, int base) noexcept {
  static std::atomic<int (*)(timespec*, int)> next;
  note_clock_reading();
  return pass_on(next, __func__, time, base);
}

std::clock_t clock() noexcept {
  static std::atomic<std::clock_t (*)()> next;
  note_clock_reading();
  return pass_on(next, __func__);
}

}  // extern "C"
