/// @file
/// The variable or parameter from which each address of a function is computed.
#pragma once

#include <set>

#include "simulator/ptx/module.hpp"

namespace warpwise::ptx {

/// What an address is an offset from.
struct Base {
  enum Kind : std::uint8_t {
    unset,
    none,          ///< A number, or an address that came from somewhere untraceable.
    loaded,        ///< 64 bits that were read from memory.
    parameter,     ///< The 64 bits at `offset` in the kernel's parameter `index`.
    variable,      ///< The variable `name`.
    frame,         ///< The variable `index`, in which the compiler keeps all local objects.
    local_object,  ///< The object that starts at `offset` in that variable.
    mixed,         ///< It differs between runs, or is computed from two bases.
  };
  Kind kind = unset;
  bool is_global = false;  ///< The compiler has converted it to a global address.
  int index = 0;
  std::uint64_t offset = 0;
  std::string_view name;

  bool operator==(const Base&) const = default;
};

/// A register has a base only if every instruction that writes it gives it the same one.
class AddressBases {
 public:
  /// `function` must outlive this.
  explicit AddressBases(const Function& function);

  /// The base of a register, a name or an `[address]`.
  Base of(const Operand& operand) const;
  /// Where the local objects whose addresses are taken start in the frame's variable.
  const std::set<std::uint64_t>& local_starts() const { return local_starts_; }

 private:
  Base result_of(const Instruction& instruction, std::size_t element);
  Base load_result(const Instruction& instruction, std::size_t element) const;

  const Function& function_;
  std::vector<Base> registers_;
  std::set<std::uint64_t> local_starts_;
};

/// Whether the result of the instruction `writer` may be read after the instruction `after`.
bool is_read_after(const Function& function, int writer, int after);

}  // namespace warpwise::ptx
