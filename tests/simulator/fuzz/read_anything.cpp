// The fuzzer's entry point. Whatever the bytes are, the simulator reads and binds them or throws a
// ReadError.
#include <cstdint>
#include <string_view>

#include "simulator/machine/binding/program.hpp"
#include "simulator/machine/execution/launch.hpp"
#include "simulator/ptx/fatbin.hpp"

namespace {

using namespace warpwise;

void bind_every_function(const ptx::Module& module) {
  // Device memory is address space that is never reused, so each input has its own.
  machine::Environment environment;
  machine::SharedVariables managed;
  machine::Program program(module, environment, 0, managed);
  for (const ptx::Function& function : module.functions) {
    if (program.routine(function.name) && function.is_kernel) program.static_shared_bytes(function);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    const bool is_fatbin = bytes.starts_with("\x50\xed");
    bind_every_function(
        ptx::parse(is_fatbin ? ptx::ptx_for(ptx::parts_of(bytes), 90) : std::string(bytes)));
  } catch (const ptx::ReadError&) {
    return 0;
  } catch (const std::bad_alloc&) {
    return 0;  // A variable larger than the address space, which the runtime reports.
  }
  return 0;
}
