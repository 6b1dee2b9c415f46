#include "simulator/ptx/decompression.hpp"

#include <dlfcn.h>

#include <memory>
#include <span>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {
namespace {

constexpr std::uint64_t kMostUnpackedBytes = 512 << 20;

// Loaded on first use, so that the lessons, whose PTX is never compressed, need no more packages.
template <class Function>
Function* function_of(const char* library, const char* name) {
  void* const handle = dlopen(library, RTLD_NOW);
  if (!handle) {
    throw ReadError(std::string("the PTX is compressed, and ") + library +
                    " is not installed; install it, or compile with -Xfatbin -compress=false");
  }
  return reinterpret_cast<Function*>(dlsym(handle, name));
}

std::uint64_t unpack(Compression method, std::string_view packed, std::span<char> text) {
  if (method == Compression::zstd) {
    using Function = std::size_t(void*, std::size_t, const void*, std::size_t);
    static auto* const zstd = function_of<Function>("libzstd.so.1", "ZSTD_decompress");
    return zstd(text.data(), text.size(), packed.data(), packed.size());
  }
  using Function = int(const char*, char*, int, int);
  static auto* const lz4 = function_of<Function>("liblz4.so.1", "LZ4_decompress_safe");
  return lz4(packed.data(), text.data(), static_cast<int>(packed.size()),
             static_cast<int>(text.size()));
}

}  // namespace

std::string decompress(Compression method, std::string_view packed, std::uint64_t bytes) {
  if (method == Compression::none) return std::string(packed);
  if (bytes > kMostUnpackedBytes || packed.size() > kMostUnpackedBytes) {
    throw ReadError("the PTX of one source file is larger than 512 MiB");
  }
  // Left uninitialised, so that a size that the file only claims takes no memory.
  const auto text = std::make_unique_for_overwrite<char[]>(bytes);
  if (unpack(method, packed, {text.get(), bytes}) != bytes)
    throw ReadError("the compressed PTX is damaged");
  return {text.get(), bytes};
}

}  // namespace warpwise::ptx
