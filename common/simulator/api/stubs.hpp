/// @file
/// What the functions that stubs.cmake generates are made of.
#pragma once

extern "C" {

/// Each reports that the function `name` is not implemented, and returns that API's error.
int warpwise_unsupported_in_runtime(const char* name);
int warpwise_unsupported_in_driver(const char* name);

/// Says whether a null stream means the calling thread's own.
void warpwise_use_own_stream(bool is_default);
}

#define WARPWISE_STUB(api, name) \
  extern "C" [[gnu::weak]] int name() { return warpwise_unsupported_in_##api(#name); }

/// With `--default-stream per-thread`, a program calls `name` in place of `plain`. None of these
/// functions has a floating-point parameter, and the arguments of each fit in 14 words of registers
/// and stack. So passing on these words passes on the arguments, whatever they are.
#define WARPWISE_PER_THREAD(name, plain)                                                      \
  extern "C" int name(long a, long b, long c, long d, long e, long f, long g, long h, long i, \
                      long j, long k, long l, long m, long n) {                               \
    warpwise_use_own_stream(true);                                                            \
    const int error =                                                                         \
        reinterpret_cast<decltype(&(name))>(plain)(a, b, c, d, e, f, g, h, i, j, k, l, m, n); \
    warpwise_use_own_stream(false);                                                           \
    return error;                                                                             \
  }
