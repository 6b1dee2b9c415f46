#include "simulator/api/cudart/load_options.hpp"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>

namespace warpwise::cudart {
namespace {

void** value_of(const LoadOptions& options, int name) {
  const auto found = std::find(options.names.begin(), options.names.end(), name);
  return found == options.names.end() ? nullptr : options.values + (found - options.names.begin());
}

// A size is passed in place of a pointer, and is replaced by the length of the log.
void write_jit_log(void** buffer, void** size, const std::string& log) {
  if (!buffer || !*buffer || !size || !*size) return;
  char* text = static_cast<char*>(*buffer);
  const std::size_t length = log.copy(text, static_cast<unsigned>(device::address_of(*size)) - 1U);
  text[length] = '\0';
  *size = reinterpret_cast<void*>(length);
}

}  // namespace

void require_known_options(device::Call& call, const LoadOptions& jit, const LoadOptions& loading) {
  call.require(!jit.lacks_names && !loading.lacks_names && (jit.names.empty() || jit.values),
               "a list of options is null");
  // Apart from the logs, the time and the registers, these change no result.
  constexpr int kKnown[] = {CU_JIT_ERROR_LOG_BUFFER,
                            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                            CU_JIT_INFO_LOG_BUFFER,
                            CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                            CU_JIT_LOG_VERBOSE,
                            CU_JIT_WALL_TIME,
                            CU_JIT_MAX_REGISTERS,
                            CU_JIT_OPTIMIZATION_LEVEL,
                            CU_JIT_GENERATE_LINE_INFO,
                            CU_JIT_GENERATE_DEBUG_INFO,
                            CU_JIT_CACHE_MODE,
                            CU_JIT_TARGET,
                            CU_JIT_TARGET_FROM_CUCONTEXT,
                            CU_JIT_FALLBACK_STRATEGY};
  for (const int name : jit.names) {
    if (std::find(std::begin(kKnown), std::end(kKnown), name) == std::end(kKnown))
      call.unsupported(fmt::format("the JIT option {}", name));
  }
  for (const int name : loading.names) {
    if (name != CU_LIBRARY_BINARY_IS_PRESERVED)
      call.unsupported(fmt::format("the library option {}", name));
  }
}

unsigned most_registers(const LoadOptions& jit) {
  void** most = value_of(jit, CU_JIT_MAX_REGISTERS);
  return most ? static_cast<unsigned>(device::address_of(*most)) : 0;
}

void write_jit_logs(const LoadOptions& jit, const std::string& errors) {
  write_jit_log(value_of(jit, CU_JIT_ERROR_LOG_BUFFER),
                value_of(jit, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES), errors);
  write_jit_log(value_of(jit, CU_JIT_INFO_LOG_BUFFER),
                value_of(jit, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES), "");
  // The time model gives compiling no time. Zero bits are also the float 0.
  if (void** milliseconds = value_of(jit, CU_JIT_WALL_TIME)) *milliseconds = nullptr;
}

}  // namespace warpwise::cudart
