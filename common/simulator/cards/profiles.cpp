#include "simulator/cards/profiles.hpp"

namespace warpwise::cards {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

// The H100's figures were read from a card. The others' limits are those that the CUDA programming
// guide gives for their compute capability, and their clocks and sizes those of the data sheets.
constexpr Profile kProfiles[] = {
    {.name = "geforce-8400gs",
     .card = "GeForce 8400 GS",
     .major = 1,
     .minor = 1,
     .multiprocessors = 1,
     .memory_bytes = 255 * kMebibyte,
     .clock_khz = 1400000,
     .memory_clock_khz = 400000,
     .bus_bits = 64,
     .l2_bytes = 0,
     .threads_per_multiprocessor = 768,
     .blocks_per_multiprocessor = 8,
     .shared_per_block_opt_in = 16 << 10,
     .shared_per_multiprocessor = 16 << 10,
     .copy_engines = 0,
     .pinned_gb_per_s = 3,
     .pageable_gb_per_s = 1.5,
     .pci_device = 0x06E4,
     .floats_for_a_double = 0,
     .shared_per_block = 16 << 10,
     .threads_per_block = 512,
     .block_limit = {512, 512, 64},
     .grid_limit = {65535, 65535, 1},
     .registers_per_block = 8 << 10,
     .registers_per_multiprocessor = 8 << 10,
     .texture_2d_limit = {65536, 32768},
     .texture_3d_limit = {2048, 2048, 2048},
     .layered_limit = {8192, 8192, 512}},
    {.name = "tesla-k80",
     .card = "Tesla K80",
     .major = 3,
     .minor = 7,
     .multiprocessors = 13,
     .memory_bytes = 11441 * kMebibyte,
     .clock_khz = 824000,
     .memory_clock_khz = 2505000,
     .bus_bits = 384,
     .l2_bytes = 1536 << 10,
     .threads_per_multiprocessor = 2048,
     .blocks_per_multiprocessor = 16,
     .shared_per_block_opt_in = 48 << 10,
     .shared_per_multiprocessor = 112 << 10,
     .copy_engines = 2,
     .pinned_gb_per_s = 12,
     .pageable_gb_per_s = 6,
     .pci_device = 0x102D,
     .floats_for_a_double = 3,
     .is_for_servers = true,
     .registers_per_multiprocessor = 128 << 10,
     .texture_2d_limit = {65536, 65536},
     .texture_3d_limit = {4096, 4096, 4096},
     .layered_limit = {16384, 16384, 2048}},
    {.name = "t4",
     .card = "Tesla T4",
     .major = 7,
     .minor = 5,
     .multiprocessors = 40,
     .memory_bytes = 15360 * kMebibyte,
     .clock_khz = 1590000,
     .memory_clock_khz = 5001000,
     .bus_bits = 256,
     .l2_bytes = 4 << 20,
     .threads_per_multiprocessor = 1024,
     .blocks_per_multiprocessor = 16,
     .shared_per_block_opt_in = 64 << 10,
     .shared_per_multiprocessor = 64 << 10,
     .copy_engines = 3,
     .pinned_gb_per_s = 12,
     .pageable_gb_per_s = 6,
     .pci_device = 0x1EB8,
     .floats_for_a_double = 32,
     .is_for_servers = true},
    {.name = "rtx-3060",
     .card = "NVIDIA GeForce RTX 3060",
     .major = 8,
     .minor = 6,
     .multiprocessors = 28,
     .memory_bytes = 12288 * kMebibyte,
     .clock_khz = 1777000,
     .memory_clock_khz = 7501000,
     .bus_bits = 192,
     .l2_bytes = 2304 << 10,
     .threads_per_multiprocessor = 1536,
     .blocks_per_multiprocessor = 16,
     .shared_per_block_opt_in = 99 << 10,
     .shared_per_multiprocessor = 100 << 10,
     .copy_engines = 2,
     .pinned_gb_per_s = 24,
     .pageable_gb_per_s = 10,
     .pci_device = 0x2503,
     .floats_for_a_double = 64},
    {.name = "h100",
     .card = "NVIDIA H100 80GB HBM3",
     .major = 9,
     .minor = 0,
     .multiprocessors = 132,
     .memory_bytes = 85017493504,
     .clock_khz = 1980000,
     .memory_clock_khz = 2619000,
     .bus_bits = 5120,
     .l2_bytes = 50 << 20,
     .threads_per_multiprocessor = 2048,
     .blocks_per_multiprocessor = 32,
     .shared_per_block_opt_in = 227 << 10,
     .shared_per_multiprocessor = 228 << 10,
     .copy_engines = 3,
     .pinned_gb_per_s = 50,
     .pageable_gb_per_s = 12,
     .pci_device = 0x2330,
     .floats_for_a_double = 2,
     .is_for_servers = true,
     .pci_subsystem = 0x16C1},
};

}  // namespace

const Profile* find_profile(std::string_view name) {
  for (const Profile& profile : kProfiles) {
    if (profile.name == name) return &profile;
  }
  return nullptr;
}

std::string profile_names() {
  std::string names;
  for (const Profile& profile : kProfiles)
    names += (names.empty() ? "" : ", ") + std::string(profile.name);
  return names;
}

}  // namespace warpwise::cards
