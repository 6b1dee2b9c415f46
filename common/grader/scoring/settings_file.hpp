/// @file
/// JSON that an instructor writes by hand. Whatever is not understood throws CommandError.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "grader/runner_names.hpp"

namespace warpwise::grader {

/// Allows comments, and refuses a key that an object has twice.
nlohmann::json parse_settings(const std::string& bytes);

/// With no `keys`, any will do.
void require_object(const nlohmann::json& json, const std::string& what,
                    const std::vector<std::string>& keys = {});

/// A number of points, or a weight.
double points_in(const nlohmann::json& json, const std::string& what);

[[noreturn]] void refuse_settings(const std::string& why);

}  // namespace warpwise::grader
