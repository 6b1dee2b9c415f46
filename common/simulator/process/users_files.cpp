#include "simulator/process/users_files.hpp"

#include <algorithm>
#include <filesystem>

#include "simulator/process/toolchain.hpp"

namespace warpwise::process {
namespace {

// The file need not exist: a confined program does not see the headers that it was built from.
std::string real_path(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
  return error ? path.lexically_normal() : real;
}

}  // namespace

bool is_users_file(const std::string& path) {
  const std::string real = real_path(path);
  for (const char* generated : {"tmpxft_", ".cudafe1."}) {
    if (real.find(generated) != std::string::npos) return false;
  }
  // A program that was built elsewhere may have used another installation of the toolkit.
  for (const char* headers : {"/targets/x86_64-linux/include/", "/targets/sbsa-linux/include/"}) {
    if (real.find(headers) != std::string::npos) return false;
  }
  return std::ranges::none_of(kLibraryFolders, [&](const char* folder) {
    return real.starts_with(real_path(folder) + '/');
  });
}

}  // namespace warpwise::process
