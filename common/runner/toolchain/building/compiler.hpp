/// @file
/// Turns a user's source files into object files.
#pragma once

#include "runner/toolchain/building/stand_ins.hpp"
#include "runner/toolchain/building/tools.hpp"

namespace warpwise::runner {

/// nvcc, with the flags that compiling and linking share.
Words nvcc_command(const ProgramRequest& request, const Recipe& recipe, const Tools& tools);

/// The names of the objects in the tools' folder, one for each source. Throws BuildFailed at the
/// first source that does not compile.
Words compile_sources(const ProgramRequest& request, const Recipe& recipe, Tools& tools,
                      StandIns& stand_ins);

}  // namespace warpwise::runner
