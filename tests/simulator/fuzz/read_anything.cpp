// The fuzzer's entry point. Whatever the bytes are, the simulator reads and binds them or throws a
// ReadError. They are an ELF file, a fatbin or PTX, in which a form feed separates units to link.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "simulator/loader/elf_file.hpp"
#include "simulator/machine/binding/program.hpp"
#include "simulator/machine/execution/launch.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "simulator/ptx/linker.hpp"

namespace {

using namespace warpwise;

void list_functions(std::string_view bytes) {
  const loader::ElfBytes file{bytes.data(), bytes.size()};
  for (const Elf64_Word table : {SHT_SYMTAB, SHT_DYNSYM}) {
    file.for_each_function(table, [&](const char* name, const Elf64_Sym& symbol) {
      if (name < bytes.begin() || name + std::strlen(name) >= bytes.end()) std::abort();
      file.is_code(symbol.st_value, symbol.st_size);
    });
  }
}

ptx::Module parse_and_link(std::string_view text) {
  std::vector<ptx::Module> units;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find('\f', start);
    units.push_back(ptx::parse(text.substr(start, end - start)));
  }
  return units.size() == 1 ? std::move(units[0]) : ptx::link(std::move(units));
}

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
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (bytes.starts_with(ELFMAG)) {
      list_functions(bytes);
    } else if (bytes.starts_with("\x50\xed")) {
      bind_every_function(parse_and_link(ptx::ptx_for(ptx::parts_of(bytes), 90)));
    } else {
      bind_every_function(parse_and_link(bytes));
    }
  } catch (const ptx::ReadError&) {
    return 0;
  } catch (const std::bad_alloc&) {
    return 0;  // A variable larger than the address space, which the runtime reports.
  }
  return 0;
}
