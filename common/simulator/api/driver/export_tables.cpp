// NVIDIA's own code reaches the driver through tables of undocumented functions. So whoever asks
// for one is code that the simulator could not replace, and cannot serve.
#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>
#include <set>

#include "simulator/api/cudart/errors.hpp"
#include "simulator/api/driver/front.hpp"

using namespace warpwise;
using namespace warpwise::device;
using namespace warpwise::driver;

namespace {

struct ClosedLibrary {
  const char* file;  // How its name begins.
  const char* title;
};

constexpr ClosedLibrary kClosedLibraries[] = {{"libcublasLt.", "cuBLASLt"},
                                              {"libcublas.", "cuBLAS"},
                                              {"libcurand.", "cuRAND"},
                                              {"libcufft", "cuFFT"},
                                              {"libcusparse", "cuSPARSE"},
                                              {"libcusolver", "cuSOLVER"},
                                              {"libcudnn", "cuDNN"},
                                              {"libcutensor", "cuTENSOR"},
                                              {"libcudss", "cuDSS"},
                                              {"libcufile", "cuFile"},
                                              {"libcupti.", "CUPTI"},
                                              {"libnccl.", "NCCL"},
                                              {"libnpp", "NPP"},
                                              {"libnvjpeg", "nvJPEG"},
                                              {"libnvinfer", "TensorRT"}};

// Tables, by the first bytes of their UUIDs. Every copy of the runtime needs the first. It can do
// without the second, and NVRTC without the third.
constexpr std::string_view kRuntimeTable = "\x6B\xD5\xFB\x6C";
constexpr std::string_view kOptionalTables[] = {"\xF8\xCF\xF9\x51", "\xDA\x91\x51\xD3"};

std::string file_holding(const void* instruction) {
  Dl_info info{};
  if (dladdr(instruction, &info) == 0 || !info.dli_fname) return "the program";
  const char* slash = std::strrchr(info.dli_fname, '/');
  return slash ? slash + 1 : info.dli_fname;
}

// Empty if the caller goes on without the table.
std::string what_is_missing(const std::string& file, std::string_view table) {
  for (const ClosedLibrary& library : kClosedLibraries) {
    if (file.starts_with(library.file))
      return fmt::format("{} ({}), which runs only on NVIDIA's own driver", library.title, file);
  }
  if (file.starts_with("libnvrtc") || file.starts_with("libnvJitLink")) return "";
  for (const std::string_view optional : kOptionalTables) {
    if (table.starts_with(optional)) return "";
  }
  if (file.starts_with("libcudart")) {
    return fmt::format(
        "the driver's private functions, which {} needs.\nThe program has opened that library "
        "itself, so its calls pass the simulator by. Link with it, or look its functions up with "
        "dlsym(RTLD_DEFAULT, ...)",
        file);
  }
  if (table.starts_with(kRuntimeTable)) {
    return fmt::format(
        "the driver's private functions, which the copy of the CUDA runtime in `{}` needs.\nIn a "
        "file that was stripped of its symbols, that copy cannot be replaced. Do not strip it (-s, "
        "strip), or link it with -cudart shared",
        file);
  }
  return fmt::format(
      "the driver's private functions, which `{}` asks for.\nIt probably holds one of NVIDIA's "
      "closed libraries, linked statically",
      file);
}

}  // namespace

CUresult cuGetExportTable(const void** table, const CUuuid* id) {
  const void* caller = __builtin_return_address(0);
  return at_any_time(__func__, [&](Call& call) {
    static auto& reported = *new std::set<std::string>;
    call.require(id != nullptr, "the table's UUID is null");
    call.give(table, nullptr);
    const std::string file = file_holding(caller);
    const std::string missing = what_is_missing(file, {id->bytes, sizeof id->bytes});
    if (!missing.empty() && !cudart::is_reading_error_text() && reported.insert(file).second)
      call.unsupported(missing);
    Call::fail(Error::not_supported);
  });
}
