/// @file
/// Finds the PTX in code that is loaded at run time. ptxas stands in for the driver's compiler.
#pragma once

#include <string>
#include <vector>

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// The PTX that a card would compile, or why it has none.
struct DeviceCode {
  std::string ptx;
  Error error = Error::none;
  std::string reason;
  std::string log;  ///< The compiler's errors.
};

/// `code` points to a fatbin, which says how long it is, or to text that ends in a zero byte.
DeviceCode compile_from_memory(Call& call, const void* code);
DeviceCode compile_code(Call& call, std::string_view code);

/// Like compile_code(), but the code may use names that another unit defines.
DeviceCode compile_unit(Call& call, std::string_view code);
/// Adds a unit to `linked`, a text that stands in for the cubin from the driver's linker.
void link_unit(std::string& linked, const std::string& unit);
/// The units of DeviceCode::ptx. Most code has only one.
std::vector<std::string> linked_units(std::string_view ptx);

/// Notes in the text of a unit how many registers a thread may have, so that the note survives
/// linking. 0 means no limit.
void limit_registers(std::string& unit, unsigned most);
unsigned register_limit_of(std::string_view unit);

std::string read_code_file(Call& call, const char* path);

}  // namespace warpwise::device
