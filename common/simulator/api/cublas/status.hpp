/// @file
/// The values of `cublasStatus_t`. The stand-in has its own numbers for all of cuBLAS's
/// enumerations, so that it builds without the library's headers.
#pragma once

#include "simulator/api/stand_ins/front.hpp"

namespace warpwise::cublas {

inline constexpr device::Error kNotInitialized = stand_ins::as_error(1),
                               kAllocationFailed = stand_ins::as_error(3),
                               kInvalidValue = stand_ins::as_error(7),
                               kMappingError = stand_ins::as_error(11),
                               kExecutionFailed = stand_ins::as_error(13),
                               kInternalError = stand_ins::as_error(14),
                               kNotSupported = stand_ins::as_error(15);

struct StatusWords {
  int status;
  const char *name, *text;
};

inline StatusWords words_for(int status) {
  static constexpr StatusWords kWords[] = {
      {0, "CUBLAS_STATUS_SUCCESS", "success"},
      {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
      {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
      {7, "CUBLAS_STATUS_INVALID_VALUE",
       "an unsupported value or parameter was passed to the function"},
      {8, "CUBLAS_STATUS_ARCH_MISMATCH",
       "the function requires an architectural feature absent from the device"},
      {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
      {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
      {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
      {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
      {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"}};
  for (const StatusWords& words : kWords) {
    if (words.status == status) return words;
  }
  return {status, "unrecognized status", "unrecognized status"};
}

inline int status_for(device::Error error) {
  using device::Error;
  if (error >= Error::stream_capture_unsupported) return -static_cast<int>(kInternalError);
  return -static_cast<int>(error == Error::invalid_value       ? kInvalidValue
                           : error == Error::memory_allocation ? kAllocationFailed
                           : error == Error::not_supported     ? kNotSupported
                                                               : kExecutionFailed);
}

inline constexpr stand_ins::Library kLibrary{
    status_for,
    [](device::Error error) { return words_for(stand_ins::status_of({status_for}, error)).name; }};

}  // namespace warpwise::cublas
