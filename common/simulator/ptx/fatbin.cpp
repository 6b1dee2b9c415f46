#include "simulator/ptx/fatbin.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {
namespace {

// NVIDIA does not document the format. These are the fields as nvcc 12 and 13 write them.
struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t content_bytes;
};

struct EntryHeader {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t content_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t unused[2];
  std::uint32_t architecture;
  std::uint32_t name[2];
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpacked_bytes;
};

constexpr std::uint32_t kFatbinMagic = 0xBA55ED50;
constexpr std::uint16_t kPtxEntry = 1;
constexpr std::uint64_t kLz4Flag = 0x2000;

// Removes one header and its content from the front of `bytes`, and returns the content.
template <class Header>
std::string_view take_section(std::string_view& bytes, Header& header) {
  if (bytes.size() >= sizeof header) bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
  if (header.header_bytes < sizeof header || header.header_bytes > bytes.size() ||
      header.content_bytes > bytes.size() - header.header_bytes) {
    throw ReadError("the fatbin is cut short or damaged");
  }
  const std::string_view content = bytes.substr(header.header_bytes, header.content_bytes);
  bytes.remove_prefix(header.header_bytes + header.content_bytes);
  return content;
}

void require_fatbin(const FatbinHeader& header) {
  if (header.magic != kFatbinMagic) throw ReadError("the device code is not a fatbin");
}

}  // namespace

std::string_view fatbin_at(const void* start) {
  FatbinHeader header{};
  std::memcpy(&header, start, sizeof header);
  require_fatbin(header);
  return {static_cast<const char*>(start), header.header_bytes + header.content_bytes};
}

std::vector<FatbinPart> parts_of(std::string_view fatbin) {
  FatbinHeader header{};
  std::string_view entries = take_section(fatbin, header);
  require_fatbin(header);
  std::vector<FatbinPart> parts;
  while (!entries.empty()) {
    EntryHeader entry{};
    const std::string_view content = take_section(entries, entry);
    parts.push_back({content, entry.architecture, entry.kind == kPtxEntry});
    if (entry.compressed_bytes == 0) continue;
    FatbinPart& part = parts.back();
    part.content = content.substr(0, entry.compressed_bytes);
    part.compression = (entry.flags & kLz4Flag) != 0 ? Compression::lz4 : Compression::zstd;
    part.unpacked_bytes = entry.unpacked_bytes;
  }
  return parts;
}

std::string ptx_for(const std::vector<FatbinPart>& parts, std::uint32_t architecture) {
  const auto misfit = [&](const FatbinPart& part) {
    const bool fits = part.architecture <= architecture;
    return std::pair(!fits, fits ? architecture - part.architecture : part.architecture);
  };
  const FatbinPart* best = nullptr;
  for (const FatbinPart& part : parts) {
    if (part.is_ptx && (!best || misfit(part) <= misfit(*best))) best = &part;
  }
  if (!best) {
    throw ReadError(
        "it holds machine code but no PTX. Give nvcc -arch=sm_75, or add -gencode "
        "arch=compute_75,code=compute_75. In CMake, set CMAKE_CUDA_ARCHITECTURES to 75");
  }
  std::string text = decompress(best->compression, best->content, best->unpacked_bytes);
  text.erase(std::min(text.find('\0'), text.size()));
  return text;
}

}  // namespace warpwise::ptx
