/// @file
/// Small mistakes, each with the one finding that it must get.
#pragma once

#include <string>
#include <vector>

struct Mistake {
  const char* name;
  const char* kind;
  bool is_error;
  std::vector<std::string> says;
  void (*make)(int* numbers);  ///< Gets 256 ints on the device, which count up from 1.
  std::string beside;          ///< The kind of a second finding that is right, if there is one.
};

std::vector<Mistake> mistakes();
