// The last error, and the names of errors.
#include "simulator/api/cudart/errors.hpp"

#include <dlfcn.h>

#include "simulator/api/cudart/front.hpp"
#include "simulator/process/process.hpp"

using namespace warpwise::cudart;
using namespace warpwise::device;

namespace {

bool reads_error_text = false;

// The real libcudart is loaded too, and knows its texts without a driver. It has a lock of its own
// and calls back, so ours must always be taken first.
const char* error_text(const char* function, cudaError_t error) {
  const auto real = reinterpret_cast<const char* (*)(cudaError_t)>(dlsym(RTLD_NEXT, function));
  const std::lock_guard lock(warpwise::process::Process::get().mutex);
  reads_error_text = true;
  const char* text = real ? real(error) : "unrecognized error code";
  reads_error_text = false;
  return text;
}

cudaError_t read_last_error(const char* function, bool clears) {
  Error error = Error::none;
  host_api(function, [&](Call& call) {
    error = call.thread.last_error;
    if (clears) call.thread.last_error = Error::none;
  });
  return static_cast<cudaError_t>(error);
}

}  // namespace

bool warpwise::cudart::is_reading_error_text() { return reads_error_text; }

const char* cudaGetErrorName(cudaError_t error) { return error_text(__func__, error); }
const char* cudaGetErrorString(cudaError_t error) { return error_text(__func__, error); }

cudaError_t cudaPeekAtLastError() { return read_last_error(__func__, false); }

cudaError_t cudaGetLastError() { return read_last_error(__func__, true); }
