#include "grader/submissions/name_key.hpp"

#include <array>
#include <cstdint>
#include <cwctype>

#include "grader/submissions/utf8_locale.hpp"
#include "runner/system/encoding.hpp"

// The C library's iconv(3). In a conda prefix, <iconv.h> is another library's and renames these.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** in, std::size_t* in_left, char** out,
                  std::size_t* out_left);
}

namespace warpwise::grader {
namespace {

constexpr char32_t kEndOfLatin = 0x370, kLatinAdditional = 0x1E00, kEndOfLatinAdditional = 0x1F00;

// Other scripts stay as they are, because different names can have one spelling in ASCII.
std::u32string without_accent(char32_t letter) {
  static void* const converter = iconv_open("ASCII//TRANSLIT", "UTF-32LE");
  const bool is_latin =
      letter < kEndOfLatin || (letter >= kLatinAdditional && letter < kEndOfLatinAdditional);
  if (letter < 0x80 || !is_latin || reinterpret_cast<std::intptr_t>(converter) == -1) {
    return {letter};
  }
  std::array<char, 16> ascii{};
  char* in = reinterpret_cast<char*>(&letter);
  char* out = ascii.data();
  std::size_t in_left = sizeof letter, out_left = ascii.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  return in_left > 0 || ascii[0] == '?' ? std::u32string{letter}
                                        : std::u32string(ascii.data(), out);
}

}  // namespace

std::string name_key(const std::string& name) {
  const Utf8Locale locale;
  std::u32string key;
  for (const char32_t written : characters_of(name)) {
    for (const char32_t letter : without_accent(written)) {
      if (std::iswalnum(letter) != 0) key += static_cast<char32_t>(std::towlower(letter));
    }
  }
  return utf8_of(key);
}

}  // namespace warpwise::grader
