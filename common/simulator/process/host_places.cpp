#include "simulator/process/host_places.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <map>

#include "simulator/process/debug_lines.hpp"
#include "simulator/process/users_files.hpp"

namespace warpwise::process {
namespace {

// The line of an instruction, then those of the calls that were inlined there.
std::vector<events::SourceLine> lines_at(const void* instruction) {
  static auto& objects = *new std::map<std::string, DebugLines>;
  Dl_info info{}, own{};
  link_map* object = nullptr;
  if (dladdr1(instruction, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return {};
  dladdr(reinterpret_cast<const void*>(&lines_at), &own);
  const std::string name = object->l_name;
  // Versioned libraries are the system's: libc, libstdc++, GoogleTest.
  if (info.dli_fbase == own.dli_fbase || name.find(".so.") != std::string::npos) return {};
  const std::string file = name.empty() ? "/proc/self/exe" : name;
  return objects.try_emplace(file, file)
      .first->second.at(reinterpret_cast<std::uintptr_t>(instruction) - object->l_addr);
}

// The innermost of them that is the user's.
events::SourceLine line_at(const void* instruction) {
  for (const events::SourceLine& at : lines_at(instruction)) {
    if (at.line > 0 && is_users_file(at.file)) return at;
  }
  return {};
}

std::vector<void*> frames_of_stack(const void* interrupted) {
  constexpr int kDeepest = 48;
  std::vector<void*> frames(kDeepest);
  frames.resize(backtrace(frames.data(), kDeepest));
  for (void*& frame : frames) {
    if (frame == interrupted) frame = static_cast<char*>(frame) + 1;
  }
  return frames;
}

class HostPlace : public events::Place {
 public:
  explicit HostPlace(std::vector<void*> frames) : frames_(std::move(frames)) {}

  events::SourceLine line() const override {
    static auto& lines = *new std::map<void*, events::SourceLine>;
    for (void* frame : frames_) {
      // A frame holds a return address; the call is just before it.
      const auto [known, is_new] = lines.try_emplace(frame);
      if (is_new) known->second = line_at(static_cast<char*>(frame) - 1);
      if (!known->second.file.empty()) return known->second;
    }
    return {};
  }

 private:
  std::vector<void*> frames_;
};

}  // namespace

const events::Place* host_place(const void* interrupted) {
  static auto& places = *new std::map<std::vector<void*>, HostPlace>;
  const std::vector<void*> frames = frames_of_stack(interrupted);
  return &places.try_emplace(frames, frames).first->second;
}

bool is_called_from_library(std::string_view folder, const void* interrupted) {
  for (void* frame : frames_of_stack(interrupted)) {
    for (const events::SourceLine& at : lines_at(static_cast<char*>(frame) - 1)) {
      if (at.file.find(folder) != std::string::npos && !is_users_file(at.file)) return true;
    }
  }
  return false;
}

}  // namespace warpwise::process
