#include "simulator/machine/instructions/printf_format.hpp"

#include <algorithm>
#include <bit>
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

  bool is_one_of(std::string_view types) const { return types.find(type) != types.npos; }
};

// `format` starts with %.
Conversion conversion_at(std::string_view format) {
  std::size_t end = 1;
  const auto take = [&](std::string_view set) {
    const std::size_t start = end;
    end = std::min(format.find_first_not_of(set, start), format.size());
    return format.substr(start, end - start);
  };
  Conversion conversion;
  conversion.flags = take("-+ #0");
  conversion.width = take("*0123456789");
  conversion.precision = take(".*0123456789");
  conversion.size = take("hlzjtLq");
  if (end < format.size()) conversion.type = format[end++];
  conversion.whole = format.substr(0, end);
  return conversion;
}

class Formatter {
 public:
  explicit Formatter(const PrintfMemory& memory) : memory_(memory) {}

  Formatted run(std::string_view format) && {
    for (std::size_t at = 0; (at = format.find('%')) != format.npos;) {
      result_.text += format.substr(0, at);
      conversion_ = conversion_at(format.substr(at));
      result_.text += convert();
      format.remove_prefix(at + conversion_.whole.size());
    }
    result_.text += format;
    return std::move(result_);
  }

 private:
  std::string convert() {
    const Conversion& c = conversion_;
    if (c.type == '%') return "%";
    if (!c.is_one_of("cdiouxXpeEfgGaAs")) return refuse(FormatFault::unknown_type);
    if (c.size.find_first_not_of("hl") != c.size.npos) return refuse(FormatFault::unknown_size);
    if (c.precision.find('*') != c.precision.npos) return refuse(FormatFault::star_precision);
    if (c.width != "*" && c.width.find('*') != c.width.npos)
      return refuse(FormatFault::unknown_type);
    std::string start = '%' + std::string(c.flags);
    start += c.width == "*" ? std::to_string(static_cast<std::int32_t>(next(4))) : c.width;
    start += c.precision;
    if (c.is_one_of("eEfgGaA")) return printed(start + c.type, std::bit_cast<double>(next(8)));
    if (c.type == 'p') return printed(start + 'p', reinterpret_cast<void*>(next(8)));
    if (c.type == 'c') return printed(start + 'c', static_cast<int>(next(4)));
    if (c.type == 's') {
      const std::uint64_t address = next(8);
      return printed(start + 's', address == 0 ? "(null)" : memory_.string_at(address).c_str());
    }
    if (c.size.find('l') != c.size.npos)
      return printed(start + "ll" + c.type, static_cast<unsigned long long>(next(8)));
    return printed(start + std::string(c.size.substr(0, 2)) + c.type,
                   static_cast<unsigned>(next(4)));
  }

  // The arguments lie one after another, each aligned to its size.
  std::uint64_t next(std::uint64_t bytes) {
    offset_ = (offset_ + bytes - 1) / bytes * bytes + bytes;
    ++result_.arguments;
    const std::optional<std::uint64_t> value = memory_.listed(offset_ - bytes, bytes);
    if (!value) note(FormatFault::no_argument);
    return value.value_or(0);
  }

  std::string refuse(FormatFault::Reason reason) {
    note(reason);
    return std::string(conversion_.whole);
  }

  void note(FormatFault::Reason reason) {
    if (!result_.fault) result_.fault = {reason, std::string(conversion_.whole)};
  }

  const PrintfMemory& memory_;
  Conversion conversion_;
  std::uint64_t offset_ = 0;
  Formatted result_;
};

}  // namespace

Formatted format_on_device(std::string_view format, const PrintfMemory& memory) {
  return Formatter(memory).run(format);
}

}  // namespace warpwise::machine
