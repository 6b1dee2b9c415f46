// Formats that the host's printf may accept, and that the device's prints wrongly.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

using events::FormatFault;

// The same conversion with a size that the device knows.
std::string with_known_size(std::string conversion) {
  const char type = conversion.back();
  conversion.erase(conversion.find_first_of("hlzjtLq"));
  const std::string_view integer_types = "diouxX";
  if (integer_types.find(type) == integer_types.npos)
    return fmt::format("Write `{}{}`.", conversion, type);
  return fmt::format("Write `{}ll{}`, and cast the value to `{}long long`.", conversion, type,
                     type == 'd' || type == 'i' ? "" : "unsigned ");
}

std::string cause_of_bad_format(const FormatFault& fault) {
  constexpr const char* kUnknown = "which printf does not support in a kernel.\n";
  switch (fault.reason) {
    case FormatFault::unknown_size:
      return fmt::format(
          "{}The device knows only the sizes h, l and ll. It prints this conversion as text, and "
          "gives later ones the wrong arguments. {}",
          kUnknown, with_known_size(fault.conversion));
    case FormatFault::star_precision:
      return fmt::format(
          "{}The device cannot take a precision from an argument, and prints a wrong value. Write "
          "the precision as a number in the format.",
          kUnknown);
    case FormatFault::unknown_type:
      return fmt::format(
          "{}A conversion must end in one of the letters c, d, i, o, u, x, X, p, e, E, f, g, G, a, "
          "A and s. To print a percent sign, write `%%`.",
          kUnknown);
    case FormatFault::too_many_arguments:
      return "which needs argument 33.\nIn a kernel, printf takes at most 32 arguments after the "
             "format. Split this call into several.";
    default:
      return "but passes no value of that size.\nGive each conversion one argument of its type: an "
             "int for %d, a long long for %lld, and a float or a double for %f. To print a percent "
             "sign, write `%%`.";
  }
}

class PrintfCheck : public events::Listener {
 public:
  explicit PrintfCheck(FindingLog& log) : log_(log) {}

  void on_bad_format(const events::WarpAt& at, int lane, const FormatFault& fault) override {
    if (!log_.is_first("bad format", at.place)) return;
    log_.add({.kind = "bad-printf",
              .severity = report::Severity::warning,
              .message = fmt::format("{} prints with `{}`, {}",
                                     wording::in_kernel(log_.kernel(), at, lane), fault.conversion,
                                     cause_of_bad_format(fault)),
              .places = {at.place}});
  }

 private:
  FindingLog& log_;
};

WARPWISE_CHECK(PrintfCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
