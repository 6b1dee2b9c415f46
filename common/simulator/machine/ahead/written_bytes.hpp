/// @file
/// A set of addresses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

namespace warpwise::machine {

class WrittenBytes {
 public:
  void add(std::uint64_t address, std::uint64_t bytes) {
    lowest_ = std::min(lowest_, address);
    end_ = std::max(end_, address + bytes);
    for_words(address, bytes, [](std::uint64_t& word, std::uint64_t mask) { word |= mask; });
  }

  bool has_any_of(std::uint64_t address, std::uint64_t bytes) {
    if (address >= end_ || address + bytes <= lowest_) return false;
    std::uint64_t found = 0;
    for_words(address, bytes,
              [&](std::uint64_t word, std::uint64_t mask) { found |= word & mask; });
    return found != 0;
  }

 private:
  static constexpr std::uint64_t kBits = 64, kWordsInPage = 64, kAll = ~std::uint64_t{0};
  using Page = std::array<std::uint64_t, kWordsInPage>;

  template <class Visit>
  void for_words(std::uint64_t address, std::uint64_t bytes, Visit visit) {
    for (const std::uint64_t end = address + bytes; address < end;) {
      const std::uint64_t word = address / kBits, bit = address % kBits;
      const std::uint64_t count = std::min(kBits - bit, end - address);
      if (word / kWordsInPage != recent_number_) {
        recent_number_ = word / kWordsInPage;
        recent_ = &pages_[recent_number_];
      }
      visit((*recent_)[word % kWordsInPage], kAll >> (kBits - count) << bit);
      address += count;
    }
  }

  std::unordered_map<std::uint64_t, Page> pages_;
  Page* recent_ = nullptr;
  std::uint64_t recent_number_ = kAll;
  std::uint64_t lowest_ = kAll, end_ = 0;
};

}  // namespace warpwise::machine
