#include "simulator/process/stack_frames.hpp"

#include <dwarf.h>
#include <pthread.h>
#include <unwind.h>

#include <cstring>
#include <map>
#include <vector>

#include "simulator/process/debug_lines.hpp"
#include "simulator/process/host_places.hpp"

namespace warpwise::process {
namespace {

bool is_on_own_stack(std::uint64_t address) {
  thread_local void* lowest = nullptr;
  thread_local std::size_t size = 0;
  pthread_attr_t attributes;
  if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  return address - reinterpret_cast<std::uint64_t>(lowest) < size;
}

struct FrameSearch {
  std::uint64_t address;
  StackFrame frame;
};

// Each step gives a function's stack pointer, which is where the frame of its callee ends.
_Unwind_Reason_Code visit_frame(_Unwind_Context* context, void* state) {
  auto& [address, frame] = *static_cast<FrameSearch*>(state);
  const std::uint64_t stack_pointer = _Unwind_GetCFA(context);
  if (address < stack_pointer) {
    frame.end = stack_pointer;
    frame.returns_to = _Unwind_GetIP(context);
    return _URC_NORMAL_STOP;
  }
  frame = {.begin = stack_pointer,
           .function = _Unwind_GetRegionStart(context),
           .resumes_at = _Unwind_GetIP(context)};
  return _URC_NO_REASON;
}

struct LocalVariable {
  std::int64_t offset;  // From the end of the frame.
  std::uint64_t size;
  const char* name;
  bool is_in_scope;
};

// Null unless the attribute is that one operation, wherever in the function the program is.
const Dwarf_Op* only_operation(Dwarf_Die& entry, unsigned name, unsigned wanted) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  const bool is_read = dwarf_attr(&entry, name, &attribute) &&
                       dwarf_getlocation(&attribute, &operations, &count) == 0;
  return is_read && count == 1 && operations->atom == wanted ? operations : nullptr;
}

std::uint64_t size_of_variable(Dwarf_Die& variable) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  Dwarf_Word size = 0;
  const bool is_known =
      dwarf_formref_die(dwarf_attr_integrate(&variable, DW_AT_type, &attribute), &type) &&
      dwarf_aggregate_size(&type, &size) == 0;
  return is_known ? size : 0;
}

void collect_variables(Dwarf_Die& scope, Dwarf_Addr address, std::vector<LocalVariable>& found) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
      collect_variables(child, address, found);
    } else if (const Dwarf_Op* at = only_operation(child, DW_AT_location, DW_OP_fbreg)) {
      const char* name = dwarf_diename(&child);
      found.push_back({static_cast<std::int64_t>(at->number), size_of_variable(child),
                       name ? name : "", dwarf_haspc(&scope, address) > 0});
    }
  }
}

// Otherwise a variable may share its place with a larger temporary, of which nothing is recorded.
bool has_a_place_for_each_variable(Dwarf_Die& function) {
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  if (!dwarf_diecu(&function, &unit, nullptr, nullptr)) return false;
  const char* compiler = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
  return compiler && std::strstr(compiler, "-fstack-reuse=none");
}

const std::vector<LocalVariable>& variables_of(const StackFrame& frame) {
  static auto& known = *new std::map<std::uintptr_t, std::vector<LocalVariable>>;
  const auto [entry, is_new] = known.try_emplace(frame.resumes_at);
  if (!is_new) return entry->second;
  const UsersCode call = users_code_at(reinterpret_cast<const void*>(frame.resumes_at - 1));
  std::optional<Dwarf_Die> function;
  if (call.lines) function = call.lines->function_at(call.address);
  if (function && has_a_place_for_each_variable(*function) &&
      only_operation(*function, DW_AT_frame_base, DW_OP_call_frame_cfa))
    collect_variables(*function, call.address, entry->second);
  return entry->second;
}

}  // namespace

std::optional<StackFrame> stack_frame_holding(std::uint64_t address) {
  // A coroutine or a signal handler may be running on a stack of its own.
  const auto here = reinterpret_cast<std::uint64_t>(__builtin_frame_address(0));
  if (!is_on_own_stack(address) || !is_on_own_stack(here)) return std::nullopt;
  FrameSearch search{address};
  _Unwind_Backtrace(visit_frame, &search);
  if (search.frame.end == 0) return std::nullopt;
  return search.frame;
}

std::optional<device::HostObject> local_variable_holding(const StackFrame& frame,
                                                         std::uint64_t address) {
  for (const LocalVariable& variable : variables_of(frame)) {
    const std::uint64_t start = frame.end + variable.offset;
    if (variable.is_in_scope && address - start < variable.size)
      return device::HostObject{device::HostObject::variable, start, variable.size, variable.name};
  }
  return std::nullopt;
}

}  // namespace warpwise::process
