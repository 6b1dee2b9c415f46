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
  const UsersCode code = users_code_at(instruction);
  return code.lines ? code.lines->at(code.address) : std::vector<events::SourceLine>{};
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

// The user's lines among the calls that were inlined in a frame, innermost first.
const std::vector<events::SourceLine>& users_lines(void* frame) {
  static auto& known = *new std::map<void*, std::vector<events::SourceLine>>;
  const auto [entry, is_new] = known.try_emplace(frame);
  if (!is_new) return entry->second;
  // A frame holds a return address; the call is just before it.
  entry->second = lines_at(static_cast<char*>(frame) - 1);
  std::erase_if(entry->second, [](auto& at) { return at.line <= 0 || !is_users_file(at.file); });
  return entry->second;
}

class HostPlace : public events::Place {
 public:
  explicit HostPlace(std::vector<void*> frames) : frames_(std::move(frames)) {}

  events::SourceLine line() const override {
    for (void* frame : frames_) {
      if (const auto& lines = users_lines(frame); !lines.empty()) return lines.front();
    }
    return {};
  }

  std::vector<events::SourceLine> calling_lines() const override {
    std::vector<events::SourceLine> all;
    for (void* frame : frames_) {
      const auto& lines = users_lines(frame);
      all.insert(all.end(), lines.begin(), lines.end());
    }
    return all;
  }

 private:
  std::vector<void*> frames_;
};

}  // namespace

UsersCode users_code_at(const void* instruction) {
  Dl_info info{}, own{};
  link_map* object = nullptr;
  if (dladdr1(instruction, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return {};
  dladdr(reinterpret_cast<const void*>(&users_code_at), &own);
  const std::string name = *object->l_name ? object->l_name : "/proc/self/exe";
  // Versioned libraries are the system's: libc, libstdc++, GoogleTest.
  if (info.dli_fbase == own.dli_fbase || name.find(".so.") != std::string::npos) return {};
  static auto& objects = *new std::map<std::string, DebugLines>;
  return {&objects.try_emplace(name, name).first->second,
          reinterpret_cast<std::uintptr_t>(instruction) - object->l_addr};
}

const events::Place* place_of_stack(const std::vector<void*>& frames) {
  static auto& places = *new std::map<std::vector<void*>, HostPlace>;
  return &places.try_emplace(frames, frames).first->second;
}

const events::Place* host_place(const void* interrupted) {
  return place_of_stack(frames_of_stack(interrupted));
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
