// replay FOLDER...: gives the fuzzer's entry point each file, bare and in a fatbin, then every
// prefix of it, then copies with one word or one byte replaced. It needs no libFuzzer; a crash is
// the failure.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <vector>

#include "../unit/fatbin_bytes.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "simulator/ptx/module.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

constexpr int kMutationsPerFile = 300;

// A copy of the exact size, so that AddressSanitizer sees a read past its end.
void feed(std::string_view text) {
  const std::vector<std::uint8_t> bytes(text.begin(), text.end());
  LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
}

void replay(const std::string& text) {
  const std::string fatbin = warpwise::fatbin_of({{.content = text}});
  feed(fatbin);
  for (std::size_t size = 0; size <= text.size(); ++size) feed(text.substr(0, size));
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const char byte : {'\1', '\xff'}) feed(std::string(text).replace(at, 1, 1, byte));
  }
  std::mt19937 random(text.size());
  const auto random_word = [&] {
    const std::size_t start = random() % text.size();
    return std::pair(start, text.find_first_of(" .,;", start + 1) - start);
  };
  for (int i = 0; i < kMutationsPerFile && !text.empty(); ++i) {
    const auto [to, removed] = random_word();
    const auto [from, added] = random_word();
    feed(std::string(text).replace(to, removed, text, from, added));
    std::string damaged = fatbin;
    damaged[random() % (fatbin.size() - text.size())] = static_cast<char>(i);
    feed(damaged);
  }
}

int replay_folder(const char* folder) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::fprintf(stderr, "%s\n", entry.path().c_str());
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    // A seed that the reader refused early would test little.
    using namespace warpwise::ptx;
    if (entry.path().extension() == ".ptx") parse(text);
    if (entry.path().extension() == ".fatbin") parse(ptx_for(parts_of(text), 90));
    replay(text);
    ++files;
  }
  return files;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return std::fputs("usage: replay FOLDER...\n", stderr), 2;
  for (int i = 1; i < argc; ++i) {
    if (replay_folder(argv[i]) == 0) return 1;
  }
}
