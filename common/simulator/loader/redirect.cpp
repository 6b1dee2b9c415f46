// nvcc links the runtime statically by default, and preloading cannot replace that. So `course
// exec` names this library in LD_AUDIT. The dynamic linker shows it each executable and library
// before any of their code runs, and it makes their own copies of the runtime's functions jump to
// the simulator.
#include <link.h>

#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "simulator/loader/elf_file.hpp"

namespace warpwise::loader {
namespace {

constexpr int kCannotJudge = 3;
constexpr const char* kSimulatorName = "/libwarpwise_simulator.so";
constexpr const char* kStandInFolder = "/stand_ins/";

#ifdef __x86_64__
constexpr unsigned char kJump[] = {0xFF, 0x25, 0, 0, 0, 0};  // jmp *0(%rip)
#else
constexpr unsigned char kJump[] = {0x50, 0, 0, 0x58, 0, 0x02, 0x1F, 0xD6};  // ldr x16, .+8; br x16
#endif
constexpr std::size_t kPatchBytes = sizeof kJump + sizeof(std::uintptr_t);
constexpr std::size_t kFunctionAlignment = 16;

const link_map* program = nullptr;
const link_map* simulator = nullptr;

const char* path_of(const link_map& object) {
  return &object == program ? "/proc/self/exe" : object.l_name;
}

void write_jump(std::uintptr_t from, std::uintptr_t to) {
  const std::uintptr_t page = from - from % sysconf(_SC_PAGESIZE);
  const auto protect = [&](int access) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (mprotect(reinterpret_cast<void*>(page), from + kPatchBytes - page, access) == 0) return;
    std::perror("warpwise: cannot replace the program's CUDA runtime; link with -cudart shared");
    _exit(kCannotJudge);
  };
  auto* code = reinterpret_cast<char*>(from);  // NOLINT(performance-no-int-to-ptr)
  protect(PROT_READ | PROT_WRITE);
  std::memcpy(code, kJump, sizeof kJump);
  std::memcpy(code + sizeof kJump, &to, sizeof to);
  protect(PROT_READ | PROT_EXEC);
  __builtin___clear_cache(code, code + kPatchBytes);
}

// A shorter function is followed by padding.
bool has_room_for_jump(const ElfFile& file, const Elf64_Sym& function) {
  return (function.st_size >= kPatchBytes || function.st_value % kFunctionAlignment == 0) &&
         file.is_code(function.st_value, kPatchBytes);
}

// A cubin is machine code. NVRTC makes PTX on the way to it, and a driver loads either.
void make_nvrtc_give_ptx(const link_map& object) {
  const ElfFile file(path_of(object));
  const Elf64_Word table = std::strstr(object.l_name, "/libnvrtc") ? SHT_DYNSYM : SHT_SYMTAB;
  const auto redirect = [&](const char* from, const char* to) {
    const Elf64_Sym *old = file.function(table, from),
                    *replacement = old ? file.function(table, to) : nullptr;
    if (replacement && has_room_for_jump(file, *old))
      write_jump(object.l_addr + old->st_value, object.l_addr + replacement->st_value);
    return replacement != nullptr;
  };
  if (redirect("nvrtcGetCUBIN", "nvrtcGetPTX")) redirect("nvrtcGetCUBINSize", "nvrtcGetPTXSize");
}

void redirect_runtime_of(const link_map& object) {
  // Unlike NVIDIA's other libraries it is not stripped, but its kernels cannot be simulated either.
  if (std::strstr(object.l_name, "/libnccl.so")) return;
  const ElfFile file(path_of(object));
  if (!file.function(SHT_SYMTAB, "__cudaRegisterFatBinary")) return;
  const ElfFile replacements(simulator->l_name);
  file.for_each_function(SHT_SYMTAB, [&](const char* name, const Elf64_Sym& own) {
    if (std::strncmp(name + std::strspn(name, "_"), "cuda", std::strlen("cuda")) != 0) return;
    if (!has_room_for_jump(file, own)) return;
    replacements.for_each_function(SHT_DYNSYM, [&](const char* other, const Elf64_Sym& ours) {
      if (std::strcmp(name, other) != 0) return;
      write_jump(object.l_addr + own.st_value, simulator->l_addr + ours.st_value);
    });
  });
}

void adapt(const link_map& object) {
  redirect_runtime_of(object);
  make_nvrtc_give_ptx(object);
}

bool is_simulator(const link_map& object) {
  const char* name = std::strrchr(object.l_name, '/');
  return name && std::strcmp(name, kSimulatorName) == 0;
}

// Null unless the simulator's folder has a stand-in for the library of this name or path. A
// stand-in may itself open the real library.
char* stand_in_for(const char* name, const link_map& requester) {
  static char path[PATH_MAX];
  if (!simulator || std::strstr(requester.l_name, kStandInFolder)) return nullptr;
  const char* slash = std::strrchr(name, '/');
  const auto folder_bytes = std::strlen(simulator->l_name) - std::strlen(kSimulatorName);
  std::snprintf(path, sizeof path, "%.*s%s%s", static_cast<int>(folder_bytes), simulator->l_name,
                kStandInFolder, slash ? slash + 1 : name);
  return access(path, R_OK) == 0 ? path : nullptr;
}

}  // namespace
}  // namespace warpwise::loader

extern "C" {

unsigned la_version(unsigned /*version*/) { return 1; }

// LD_LIBRARY_PATH alone would lose against a program's RPATH, and against a whole path.
char* la_objsearch(const char* name, std::uintptr_t* cookie, unsigned step) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto& requester = *reinterpret_cast<const link_map*>(*cookie);
  char* stand_in = step == LA_SER_ORIG ? warpwise::loader::stand_in_for(name, requester) : nullptr;
  return stand_in ? stand_in : const_cast<char*>(name);
}

// The program comes first, and the simulator, which is preloaded, before any other library.
unsigned la_objopen(link_map* object, Lmid_t name_space, std::uintptr_t* /*cookie*/) {
  using namespace warpwise::loader;
  if (name_space != LM_ID_BASE) return 0;
  if (!program) {
    program = object;
  } else if (simulator) {
    adapt(*object);
  } else if (is_simulator(*object)) {
    simulator = object;
    adapt(*program);
  }
  return 0;
}

}  // extern "C"
