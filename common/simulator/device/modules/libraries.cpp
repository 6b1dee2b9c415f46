#include "simulator/device/modules/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "simulator/device/system.hpp"

namespace warpwise::device {
namespace {

std::vector<const ptx::Function*> kernel_functions(const Library& library) {
  std::vector<const ptx::Function*> kernels;
  if (library.error != Error::none) return kernels;
  for (const ptx::Function& function : library.module->parsed().functions) {
    if (function.is_kernel && function.is_defined) kernels.push_back(&function);
  }
  return kernels;
}

Handle handle_of(const ptx::Function* kernel) { return const_cast<ptx::Function*>(kernel); }

}  // namespace

const Library& library_of(Call& call, Handle handle) {
  call.require(handle != nullptr, "its library is null: none was loaded",
               Error::invalid_resource_handle);
  return call.system.libraries.at(call, handle);
}

Handle load_library(Call& call, const DeviceCode& code) {
  Registry& registry = call.system.registry;
  Module& module = registry.modules.emplace_back(linked_units(code.ptx));
  const Library library{
      &module,     call.place(), code.error,
      code.reason, nullptr,      call.is_from_driver() ? "cuLibraryUnload" : "cudaLibraryUnload"};
  for (const ptx::Function* kernel : kernel_functions(library))
    registry.kernels[handle_of(kernel)] = {&module, kernel->name};
  return call.system.libraries.add(library);
}

Handle load_module(Call& call, const DeviceCode& code) {
  call.require(code.error == Error::none, code.reason, code.error);
  Handle handle = load_library(call, code);
  Library& module = call.system.libraries.at(call, handle);
  module.context = call.thread.context;
  module.unloading_call = "cuModuleUnload";
  return handle;
}

void unload_library(Call& call, Handle handle) {
  call.system.unload(*library_of(call, handle).module, call.place());
  call.system.libraries.remove(handle);
}

std::vector<Handle> kernels_in(const Library& library) {
  const std::vector<const ptx::Function*> kernels = kernel_functions(library);
  std::vector<Handle> handles(kernels.size());
  // CUDA promises no order, and a card does not keep that of the file.
  std::transform(kernels.rbegin(), kernels.rend(), handles.begin(), handle_of);
  return handles;
}

void warn_if_unusable(Call& call, const Library& library) {
  if (library.error == Error::none) return;
  call.report({.kind = "api-error",
               .severity = report::Severity::warning,
               .message = fmt::format("{} succeeds, but counts no kernels because {}.", call.name(),
                                      library.reason),
               .places = {library.loaded_at}});
}

const Library& library_to_search(Call& call, Handle handle, const char* name) {
  const Library& library = library_of(call, handle);
  call.require(name != nullptr, "the name is null");
  call.require(library.error == Error::none, library.reason, library.error);
  return library;
}

Handle find_kernel(const Library& library, const char* name) {
  for (const ptx::Function* kernel : kernel_functions(library)) {
    if (kernel->name == name) return handle_of(kernel);
  }
  Call::fail(Error::symbol_not_found);
}

const events::Buffer& find_variable(Call& call, const Library& library, const char* name,
                                    bool must_be_managed) {
  const machine::Program& program = call.system.program(*library.module, call.device_number());
  const machine::Allocation* variable = program.variable(name);
  call.require(variable || must_be_managed || !program.address_of(name),
               fmt::format("`{}` is not a variable in global or constant memory", name));
  if (!variable || (must_be_managed && variable->buffer.kind != events::BufferKind::managed))
    Call::fail(Error::symbol_not_found);
  return variable->buffer;
}

}  // namespace warpwise::device
