/// @file
/// How messages name threads, buffers, elements and lines.
#pragma once

#include <string>

#include "report/report.hpp"
#include "simulator/events/events.hpp"

namespace warpwise::wording {

/// "(3, 1)": as many coordinates as `extent` has dimensions, and no brackets around one.
std::string coordinates(events::Dim at, events::Dim extent);
/// "16 x 16"
std::string shape(events::Dim extent);
/// "thread (3, 1) of block (0, 2)"
std::string thread_name(const events::KernelStart& kernel, std::uint64_t block, int thread);
/// "In kernel `add`, thread 3 of block 0"
std::string in_kernel(const events::KernelStart& kernel, const events::WarpAt& at, int lane);
/// Empty for a null place.
report::Location location_of(const events::Place* place);
/// "line 12" if it is in the file of `beside`, else "other.cu:12".
std::string line_name(const events::Place* place, const events::Place* beside = nullptr);

/// A label, a variable's name, or the pointer that the allocating line names; else a description.
std::string short_name(const events::Buffer& buffer);
/// "`a` (allocated at main.cu:12)", or "the shared array `tile`".
std::string buffer_name(const events::Buffer& buffer);
/// "element 70 (row 1, column 6) of `a`". The buffer's own element size is used if it has one.
std::string element_name(const events::Buffer& buffer, std::int64_t offset, int element_bytes);
std::uint64_t element_size(const events::Buffer& buffer, int accessed_bytes);

/// The runtime function that frees such a buffer.
const char* freeing_call(const events::Buffer& buffer);
/// For the use of something that `call`, such as `cudaDeviceReset`, has destroyed.
std::string reset_advice(std::string_view call);
/// "reads", "writes" or "updates".
const char* verb(events::Operation operation);
/// "1 thread", "2 threads".
std::string counted(std::uint64_t count, std::string_view noun);

/// Empty if the file cannot be read.
std::string source_text(const events::SourceLine& at);
/// The name of the pointer that a line of source allocates, or nothing if that is not plain.
std::string allocated_name(std::string_view source_line);

}  // namespace warpwise::wording
