/// @file
/// Chooses arguments at random, makes a call and prints it with its result.
///
/// No choice depends on a result, so two devices make the same calls even after they disagree.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <initializer_list>
#include <iterator>
#include <random>
#include <string>
#include <tuple>
#include <type_traits>

/// A pointer or a handle, which is printed by name because its value differs from run to run.
template <class T>
struct Named {
  T value;
  const char* name;
};

inline std::mt19937& engine() {
  static std::mt19937 only;  // NOLINT(bugprone-random-generator-seed)
  return only;
}

inline bool one_in(unsigned count) { return engine()() % count == 0; }

template <class Range>
auto& any_of(Range& choices) {
  return *(std::begin(choices) + engine()() % std::size(choices));
}

template <class T>
T any(std::initializer_list<T> choices) {
  return any_of(choices);
}

template <class T>
T mostly(std::initializer_list<T> usual, std::initializer_list<T> odd) {
  return any(one_in(8) ? odd : usual);
}

/// Where a call is to put its result.
template <class T>
T* mostly_at(T& result) {
  return one_in(24) ? nullptr : &result;
}

inline std::string text_of(dim3 size) {
  return std::to_string(size.x) + 'x' + std::to_string(size.y) + 'x' + std::to_string(size.z);
}

inline std::string text_of(cudaExtent size) {
  return text_of(dim3(size.width, size.height, size.depth));
}

template <class T>
std::string text_of(Named<T> named) {
  return named.value ? named.name : "null";
}

template <class T>
std::string text_of(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return value ? "_" : "null";
  } else {
    return std::to_string(static_cast<long long>(value));
  }
}

template <class T>
T value_of(T value) {
  return value;
}

template <class T>
T value_of(Named<T> named) {
  return named.value;
}

template <class... Values>
std::string list_of(Values... values) {
  std::string text;
  ((text += (text.empty() ? "" : ", ") + text_of(values)), ...);
  return text;
}

/// Adds values to the line of the latest call: its results, or what a structure held.
template <class... Values>
void show(Values... values) {
  std::printf(" [%s]", list_of(values...).c_str());
}

template <class Function, class... Arguments>
bool make_call(const char* name, Function function, std::tuple<Arguments...> arguments) {
  return std::apply(
      [&](auto... all) {
        std::printf("\n%s(%s)", name, list_of(all...).c_str());
        std::fflush(stdout);  // The call may crash.
        const cudaError_t error = function(value_of(all)...);
        std::printf(" %s", error == cudaSuccess ? "ok" : cudaGetErrorName(error));
        return error == cudaSuccess;
      },
      arguments);
}

/// Whether the call succeeded. The braces make every compiler choose the arguments in their order.
#define CALL(function, ...) \
  make_call(#function, [](auto... all) { return function(all...); }, std::tuple{__VA_ARGS__})
