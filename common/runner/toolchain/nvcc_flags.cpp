#include "runner/toolchain/nvcc_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runner/system/error.hpp"
#include "runner/system/text.hpp"

namespace warpwise::runner {
namespace {

struct KnownFlag {
  std::string name;
  bool takes_value = false;
};

// By both names. A flag's line in the help reads "--library <library>,...      (-l)".
std::map<std::string, KnownFlag> flags_in_help(const std::string& help) {
  std::map<std::string, KnownFlag> known;
  for (const std::string& line : split_lines(help)) {
    const std::size_t space = line.find(' '), open = line.rfind("(-"), close = line.rfind(')');
    if (!line.starts_with("--") || open == std::string::npos || close < open) continue;
    const KnownFlag flag{line.substr(0, space), !trim(line.substr(space, open - space)).empty()};
    known[flag.name] = known[line.substr(open + 1, close - open - 1)] = flag;
  }
  known.erase("-h");
  known.erase("--help");
  return known;
}

const Option* own_option(const std::string& word, const std::vector<Option>& own) {
  for (const Option& option : own) {
    const bool is_joined = option.name.size() == 2 && !option.value_name.empty();
    if (is_joined ? word.starts_with(option.name) : word == option.name) return &option;
  }
  return nullptr;
}

bool is_one_of(const NvccFlag& flag, std::string_view names) {
  return contains(names, ' ' + flag.name.substr(2) + ' ');
}

std::vector<std::string> comma_separated(const std::string& value) {
  return split_lines(replace_all(value, ",", "\n"));
}

void refuse_impossible(const NvccFlag& flag) {
  const auto refuse = [&](const char* why) {
    throw CommandError(kExitUsage, fmt::format("sim cannot take {}: {}", flag.written, why));
  };
  if (is_one_of(flag,
                " cuda cubin fatbin ptx optix-ir ltoir preprocess generate-dependencies "
                "generate-nonsystem-dependencies compile device-c device-w device-link lib shared "
                "relocatable-link no-device-link dryrun clean-targets version list-gpu-code "
                "list-gpu-arch fdevice-syntax-only ")) {
    refuse(
        "with it nvcc makes no program, and sim builds one and runs it.\nBuild with nvcc itself, "
        "and run the result with ./course exec -- PROGRAM");
  }
  if (is_one_of(flag, " dlink-time-opt lto gen-opt-lto ") || contains(flag.value, "lto_")) {
    refuse("link-time optimisation leaves no PTX for the simulator to run. Leave it out.");
  }
  if (flag.name == "--run-args") refuse("write the program's arguments after --.");
  if (flag.name == "--options-file") refuse("write that file's flags on the command line.");
}

bool is_passed_unquoted(const NvccFlag& flag) { return flag.name.ends_with("-options"); }

void pass_on(const NvccFlag& flag, const std::string& value, ProgramRequest& request) {
  if (value.find_first_of(is_passed_unquoted(flag) ? "$`\"\n;&|<>()" : "$`\"\n") !=
      std::string::npos) {
    throw CommandError(
        kExitUsage, printable(fmt::format(
                        "sim cannot take {} {}: nvcc would let a shell interpret its punctuation.",
                        flag.written, value)));
  }
  request.nvcc_flags.push_back(value.empty() ? flag.name : flag.name + '=' + value);
}

// nvcc runs in another folder. A header that is not here is looked for on the include path.
void pass_paths_on(const NvccFlag& flag, ProgramRequest& request) {
  for (const std::string& path : comma_separated(flag.value)) {
    const bool is_here = flag.name != "--pre-include" || fs::exists(path);
    pass_on(flag, is_here ? fs::absolute(path).string() : path, request);
    if (flag.name == "--library-path") request.library_folders.push_back(fs::absolute(path));
  }
}

// As "90a", from every compute_90a and sm_90a in `value`.
void collect_architectures(const std::string& value, std::set<std::pair<int, std::string>>& found) {
  for (std::size_t at = value.find('_'); at != std::string::npos; at = value.find('_', at + 1)) {
    char* end = nullptr;
    const long number = std::strtol(value.c_str() + at + 1, &end, 10);
    if (number > 0 && number < 1000) found.emplace(number, *end == 'a' ? "a" : "");
  }
}

struct Card {
  const char* profile;
  int architecture;
};

// Those that nvcc still compiles for, oldest first.
constexpr Card kCards[] = {{"t4", 75}, {"rtx-3060", 86}, {"h100", 90}};

void choose_architecture(const std::set<std::pair<int, std::string>>& named,
                         const std::string& card, ProgramRequest& request, FlagEffects& effects) {
  int newest = card.empty() ? std::end(kCards)[-1].architecture : kCards[0].architecture;
  for (const Card& known : kCards) {
    if (card == known.profile) newest = known.architecture;
  }
  const auto beyond = named.lower_bound({newest + 1, ""});
  const auto& [wanted, suffix] = beyond == named.begin() ? *beyond : *std::prev(beyond);
  if (wanted > newest && !card.empty()) {
    throw CommandError(kExitUsage, fmt::format("the card {} cannot run code for sm_{}. Leave out "
                                               "--device, or name an older architecture.",
                                               card, wanted));
  }
  request.architecture = std::clamp(wanted, kCards[0].architecture, newest);
  if (request.architecture == wanted) {
    request.architecture_suffix = suffix;
  } else {
    effects.notes.push_back(fmt::format(
        "the simulator runs code for sm_{} to sm_{}, so the "
        "program is compiled for sm_{} in place of sm_{}.",
        kCards[0].architecture, std::end(kCards)[-1].architecture, request.architecture, wanted));
  }
  // A card between two of ours may have more shared memory than the older one.
  effects.fitting_card = std::end(kCards)[-1].profile;
  for (const Card& known : kCards) {
    if (request.architecture == known.architecture) effects.fitting_card = known.profile;
  }
}

}  // namespace

std::vector<NvccFlag> take_nvcc_flags(std::vector<std::string>& words, const std::string& help,
                                      const std::vector<Option>& own) {
  const std::map<std::string, KnownFlag> known = flags_in_help(help);
  std::vector<NvccFlag> flags;
  std::vector<std::string> rest;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (const Option* option = own_option(word, own); option && word.starts_with('-')) {
      rest.push_back(word);
      const bool has_value = word == option->name && !option->value_name.empty();
      if (has_value && i + 1 < words.size()) rest.push_back(words[++i]);
      continue;
    }
    // As in -arch=sm_80, or else -O3.
    std::size_t name_end = std::min(word.find('='), word.size()), value_start = name_end + 1;
    auto found = known.find(word.substr(0, name_end));
    if (found == known.end()) {
      found = known.find(word.substr(0, name_end = value_start = 2));
      const bool is_number = word.find_first_not_of("0123456789", 2) == std::string::npos;
      if (found != known.end() && !is_number && !contains("lLU", word.substr(1, 1)))
        found = known.end();
    }
    if (found == known.end()) {
      rest.push_back(word);
      continue;
    }
    NvccFlag flag{found->second.name, word.substr(std::min(value_start, word.size())),
                  found->first};
    if (found->second.takes_value && name_end == word.size() && i + 1 < words.size()) {
      flag.value = words[++i];
    }
    if (found->second.takes_value == flag.value.empty()) {
      throw CommandError(kExitUsage, fmt::format("{} {} value.", flag.written,
                                                 flag.value.empty() ? "needs a" : "takes no"));
    }
    flags.push_back(std::move(flag));
  }
  words = std::move(rest);
  return flags;
}

FlagEffects apply_nvcc_flags(const std::vector<NvccFlag>& flags, const std::string& card,
                             ProgramRequest& request) {
  FlagEffects effects;
  std::set<std::pair<int, std::string>> architectures;
  for (const NvccFlag& flag : flags) {
    refuse_impossible(flag);
    if (is_one_of(flag, " gpu-architecture generate-code ")) {
      const std::size_t count = architectures.size();
      // The PTX is for arch=, and code= only says what is made of it.
      const std::size_t arch = flag.value.find("arch=");
      collect_architectures(arch == std::string::npos
                                ? flag.value
                                : flag.value.substr(arch, flag.value.find(',', arch) - arch),
                            architectures);
      if (count == 0 && architectures.empty() &&
          !contains(" native all all-major ", ' ' + flag.value + ' ')) {
        throw CommandError(kExitUsage,
                           fmt::format("{} takes an architecture such as sm_80, not \"{}\".",
                                       flag.written, printable(flag.value)));
      }
    } else if (is_one_of(flag, " output-file output-directory keep keep-dir save-temps ")) {
      effects.notes.push_back(flag.written +
                              " has no effect, because sim keeps nothing that it builds.");
    } else if (flag.name == "--maxrregcount") {
      effects.notes.push_back(
          flag.written + " has no effect, because the simulator runs PTX. __launch_bounds__ does.");
    } else if (flag.name == "--device-debug") {
      request.device_debug = true;
    } else if (flag.name == "--relocatable-device-code" && flag.value == "true") {
      request.is_relocatable = true;
    } else if (is_one_of(flag, " include-path system-include library-path pre-include ")) {
      pass_paths_on(flag, request);
    } else if (!is_one_of(flag, " gpu-code cudart run link generate-line-info compress-mode ")) {
      request.ptx_is_assembled |= is_one_of(flag, " ptxas-options resource-usage ");
      pass_on(flag, flag.value, request);
    }
  }
  if (!architectures.empty()) choose_architecture(architectures, card, request, effects);
  return effects;
}

}  // namespace warpwise::runner
