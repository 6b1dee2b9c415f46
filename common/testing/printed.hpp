/// @file
/// Reads what a program printed, whatever spacing and number formats it chose.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace warpwise::testing {

/// Whether `text` has nothing but white space.
bool is_blank(std::string_view text);

/// The numbers in `text`, such as `3`, `-2.50`, `1e-3`, `nan` or the `12` of `12ms`. White space
/// and the characters `,;:=|()` separate words. Other words, such as `y[0]`, are left out.
std::vector<double> numbers_in(const std::string& text);

/// numbers_in() `output`. Fails the test unless there are `count`, which `what` describes: "the
/// elements of y".
std::vector<double> expect_numbers(const std::string& output, std::size_t count,
                                   const std::string& what);

/// `values` on one line, for a program's input.
std::string line_of(const std::vector<float>& values);

/// The start of `text`, indented for a message, with `?` for what a terminal should not get.
std::string quote(std::string_view text);

}  // namespace warpwise::testing
