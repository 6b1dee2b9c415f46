#include "simulator/checks/host_pointer_wording.hpp"

#include <fmt/format.h>

#include "report/long_names.hpp"

namespace warpwise::checks {
namespace {

using events::PointerRoute;

constexpr const char* kCapturedByLambda =
    "A lambda that names a member of its class captures `this`, which points to the object on the "
    "host. Copy the member into a local variable before the lambda, or capture with [*this]. Any "
    "other pointer that it captures must come from cudaMalloc.";

bool is_of_library(const events::KernelStart& kernel) {
  return kernel.kernel.starts_with("cub::") || kernel.kernel.starts_with("thrust::");
}

std::string cause_of_host_pointer(const events::KernelStart& kernel, const PointerRoute& route) {
  if (is_of_library(kernel)) {
    const std::string ranges =
        "Thrust or CUB runs this algorithm on the device, so every range must be in device memory. "
        "Copy the data into a thrust::device_vector, or run the algorithm with thrust::host.";
    if (route.way == PointerRoute::lambda) return kCapturedByLambda + (' ' + ranges);
    return ranges + " A pointer inside a function object must point to device memory too.";
  }
  const std::string type =
      route.type.empty() ? "" : fmt::format(" (`{}`)", report::shorten_templates(route.type));
  switch (route.way) {
    case PointerRoute::reference:
      return fmt::format(
          "Argument {}{} is a reference, so the kernel receives the address of a variable on the "
          "host. Remove the & to pass a copy. For a result, pass a pointer from cudaMalloc.",
          route.argument, type);
    case PointerRoute::lambda:
      return fmt::format("The pointer was captured by the lambda in argument {}. {}",
                         route.argument, kCapturedByLambda);
    case PointerRoute::member:
      return fmt::format(
          "The pointer is a member of argument {}{}. A launch copies an object, but not the memory "
          "that its members point to. Allocate that memory with cudaMalloc, copy the data over, "
          "and store the device pointer in the object.",
          route.argument, type);
    case PointerRoute::memory:
      return "The kernel read this pointer from a struct or from an array of pointers. cudaMemcpy "
             "copies a pointer, but not the memory that it points to. Allocate that memory with "
             "cudaMalloc too, copy the data over, and store the device pointer in its place.";
    default:
      return "A kernel cannot reach ordinary host memory. Allocate with cudaMalloc, copy the data "
             "over, and pass that pointer.";
  }
}

}  // namespace

std::string describe_host_pointer(const events::KernelStart& kernel, const events::BadAccess& bad) {
  if (!bad.variable.empty()) {
    return fmt::format(
        "through a pointer to host memory: the host's stand-in for `{0}`.\nIn host code, `{0}` is "
        "only a name to give to calls such as cudaMemcpyToSymbol. Let the kernel use `{0}` itself, "
        "or pass it the pointer from cudaGetSymbolAddress.",
        bad.variable);
  }
  if (bad.route.way == PointerRoute::virtual_table) {
    return "the address of a virtual function from a table in host memory.\nAn object with virtual "
           "functions holds a pointer to that table, the vtable. This object was constructed on "
           "the host, so it points to the host's table, also after a copy. Construct the object in "
           "a kernel, with new or placement new.";
  }
  return "through a pointer to host memory.\n" + cause_of_host_pointer(kernel, bad.route);
}

}  // namespace warpwise::checks
