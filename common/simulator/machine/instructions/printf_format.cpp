#include "simulator/machine/instructions/printf_format.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstdio>

namespace warpwise::machine {
namespace {

using events::FormatFault;

template <class Value>
std::string printed(const std::string& specification, Value value) {
  constexpr int kLongestField = 1 << 16;
  const int length =
      std::clamp(std::snprintf(nullptr, 0, specification.c_str(), value), 0, kLongestField);
  std::string text(length, ' ');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

// %[flags][width][.precision][size]type
struct Conversion {
  std::string_view whole, flags, width, precision, size;
  char type = 0;  // 0 if the format ends first.

  bool is_integer() const { return is_one_of("diouxX"); }
  bool is_real() const { return is_one_of("eEfFgGaA"); }
  bool is_one_of(std::string_view types) const { return types.find(type) != std::string::npos; }

  bool has_known_size() const {
    if (size.empty() || size == "h") return true;
    return size == "l" ? !is_one_of("cs") : size == "ll" && is_integer();
  }
  // A card prints the sign in "50%, " as it is.
  bool is_lone_sign() const {
    return width.empty() && precision.empty() && size.empty() && !is_one_of("'%") &&
           std::isalpha(static_cast<unsigned char>(type)) == 0;
  }
};

// `format` starts with %.
Conversion conversion_at(std::string_view format) {
  std::size_t start = 1, end = 1;
  const auto skip = [&](std::string_view set) {
    end = std::min(format.find_first_not_of(set, end), format.size());
  };
  const auto skip_one = [&](char letter) {
    const bool is_next = format.substr(end).starts_with(letter);
    end += is_next ? 1 : 0;
    return is_next;
  };
  const auto skip_number = [&] {
    if (!skip_one('*')) skip("0123456789");
  };
  const auto part = [&] {
    const std::string_view skipped = format.substr(start, end - start);
    start = end;
    return skipped;
  };
  Conversion conversion;
  skip("-+ #0");
  conversion.flags = part();
  skip_number();
  conversion.width = part();
  if (skip_one('.')) skip_number();
  conversion.precision = part();
  skip("hlzjtLq");
  conversion.size = part();
  if (end < format.size()) conversion.type = format[end++];
  conversion.whole = format.substr(0, end);
  return conversion;
}

class Formatter {
 public:
  explicit Formatter(const PrintfMemory& memory) : memory_(memory) {}

  Formatted run(std::uint64_t format_address) && {
    if (format_address == 0) return {.arguments = -1};
    const std::string whole_format = string_at(format_address);
    std::string_view format = whole_format;
    for (std::size_t at = 0; (at = format.find('%')) != std::string::npos;) {
      result_.text += format.substr(0, at);
      conversion_ = conversion_at(format.substr(at));
      result_.text += convert(conversion_);
      format.remove_prefix(at + conversion_.whole.size());
    }
    result_.text += format;
    return std::move(result_);
  }

 private:
  static constexpr int kMostArguments = 32;

  std::string convert(const Conversion& c) {
    if (c.whole == "%%") return "%";
    if (c.is_lone_sign()) return std::string(c.whole);
    if (!c.is_integer() && !c.is_real() && !c.is_one_of("cps"))
      return refuse(FormatFault::unknown_type);
    if (!c.has_known_size()) return refuse(FormatFault::unknown_size);
    if (c.precision == ".*") return refuse(FormatFault::star_precision);
    if (result_.arguments + (c.width == "*" ? 2 : 1) > kMostArguments)
      return refuse(FormatFault::too_many_arguments);

    std::string start = '%' + std::string(c.flags);
    start += c.width == "*" ? std::to_string(static_cast<std::int32_t>(next(4))) : c.width;
    start += c.precision;
    if (c.is_real()) return printed(start + c.type, std::bit_cast<double>(next(8)));
    if (c.type == 'p') return printed(start + 'p', reinterpret_cast<void*>(next(8)));
    if (c.type == 'c') return printed(start + 'c', static_cast<int>(next(4)));
    if (c.type == 's') {
      const std::uint64_t address = next(8);
      return printed(start + 's', address == 0 ? "(null)" : string_at(address).c_str());
    }
    if (c.size.starts_with('l'))
      return printed(start + "ll" + c.type, static_cast<unsigned long long>(next(8)));
    return printed(start + std::string(c.size) + c.type, static_cast<unsigned>(next(4)));
  }

  // The arguments lie one after another, each aligned to its size.
  std::uint64_t next(std::uint64_t bytes) {
    offset_ = (offset_ + bytes - 1) / bytes * bytes + bytes;
    ++result_.arguments;
    const std::optional<std::uint64_t> value = memory_.listed(offset_ - bytes, bytes);
    if (!value) note(FormatFault::no_argument, !memory_.has_list());
    return value.value_or(0);
  }

  std::string string_at(std::uint64_t address) {
    const std::optional<std::string> text = memory_.string_at(address);
    if (!text)
      note(memory_.is_on_host(address) ? FormatFault::host_string : FormatFault::no_string, true);
    return text.value_or("");
  }

  // Like a card, it uses no argument for such a conversion.
  std::string refuse(FormatFault::Reason reason) {
    note(reason, false);
    return std::string(conversion_.whole);
  }

  void note(FormatFault::Reason reason, bool ends_kernel) {
    if (!result_.fault) result_.fault = {reason, std::string(conversion_.whole)};
    result_.fault->ends_kernel |= ends_kernel;
  }

  const PrintfMemory& memory_;
  Conversion conversion_{.whole = "printf"};  // Until the format itself has been read.
  std::uint64_t offset_ = 0;
  Formatted result_;
};

}  // namespace

Formatted format_on_device(std::uint64_t format_address, const PrintfMemory& memory) {
  return Formatter(memory).run(format_address);
}

}  // namespace warpwise::machine
