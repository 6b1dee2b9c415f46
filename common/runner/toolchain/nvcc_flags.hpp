/// @file
/// The flags that people give nvcc, as `course sim` takes them.
#pragma once

#include <string>
#include <vector>

#include "runner/system/option.hpp"
#include "runner/toolchain/program_request.hpp"

namespace warpwise::runner {

struct NvccFlag {
  std::string name;     ///< The long one: `--gpu-architecture`.
  std::string value;    ///< Empty if it takes none.
  std::string written;  ///< The name as the user wrote it: `-arch`.
};

/// Removes from `words` the flags that `help`, the text of `nvcc --help`, lists, and returns them.
/// The options in `own` stay. Throws CommandError for a flag that lacks its value.
std::vector<NvccFlag> take_nvcc_flags(std::vector<std::string>& words, const std::string& help,
                                      const std::vector<Option>& own);

/// What the flags mean besides the changes to a request.
struct FlagEffects {
  std::string fitting_card;  ///< For the architectures that they name. Empty if they name none.
  std::vector<std::string> notes;  ///< On flags that were left out or changed.
};

/// `card` is the profile that the user chose, or empty. Throws CommandError, with the reason, for a
/// flag that cannot work.
FlagEffects apply_nvcc_flags(const std::vector<NvccFlag>& flags, const std::string& card,
                             ProgramRequest& request);

}  // namespace warpwise::runner
