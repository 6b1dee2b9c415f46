#include "simulator/process/static_variables.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <elfutils/libdwfl.h>
#include <link.h>

#include <cstdlib>
#include <map>
#include <memory>

namespace warpwise::process {
namespace {

struct DataSymbol {
  std::uint64_t size = 0;
  std::string name;
};
using DataSymbols = std::map<std::uint64_t, DataSymbol>;  // By their address in the file.

DataSymbols read_data_symbols(const char* path) {
  // The usual search for a separate file of symbols may ask a server.
  static constexpr Dwfl_Callbacks kOnlyThisFile{
      .find_debuginfo = [](Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                           GElf_Word, char**) { return -1; }};
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&kOnlyThisFile), dwfl_end);
  Dwfl_Module* file = session ? dwfl_report_elf(session.get(), path, path, -1, 0, true) : nullptr;
  DataSymbols symbols;
  for (int i = 0, count = file ? dwfl_module_getsymtab(file) : 0; i < count; ++i) {
    GElf_Sym symbol;
    const char* name = dwfl_module_getsym(file, i, &symbol, nullptr);
    if (!name || GELF_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
    if (DataSymbol& known = symbols[symbol.st_value]; symbol.st_size > known.size)
      known = {symbol.st_size, name};
  }
  return symbols;
}

// `main::table` and C's `table.0` are both `table` in the source.
std::string name_in_source(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> readable(
      symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
                               : nullptr,
      std::free);
  const std::string name = readable ? readable.get() : symbol.substr(0, symbol.find('.'));
  return name.substr(name.rfind(':') + 1);
}

}  // namespace

std::optional<device::HostObject> static_variable_holding(std::uint64_t address) {
  Dl_info info{};
  link_map* object = nullptr;
  if (dladdr1(reinterpret_cast<const void*>(address), &info, reinterpret_cast<void**>(&object),
              RTLD_DL_LINKMAP) == 0) {
    return std::nullopt;
  }
  static auto& files = *new std::map<std::string, DataSymbols>;
  const auto [file, is_new] = files.try_emplace(object->l_name);
  if (is_new) file->second = read_data_symbols(*object->l_name ? object->l_name : "/proc/self/exe");
  const auto after = file->second.upper_bound(address - object->l_addr);
  if (after == file->second.begin()) return std::nullopt;
  const auto& [offset, symbol] = *std::prev(after);
  const std::uint64_t start = object->l_addr + offset;
  if (address - start >= symbol.size) return std::nullopt;
  return device::HostObject{device::HostObject::variable, start, symbol.size,
                            name_in_source(symbol.name)};
}

}  // namespace warpwise::process
