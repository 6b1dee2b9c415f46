// Calls of printf that a device gets wrong, although the host's printf may accept them.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

using events::FormatFault;

// How to write the same conversion with a size that the device knows.
std::string cure_for_size(std::string conversion) {
  const char type = conversion.back();
  const bool is_byte = conversion.find("hh") != std::string::npos;
  conversion.erase(conversion.find_first_of("hlzjtLq"));
  if (is_byte || std::string_view("diouxX").find(type) == std::string_view::npos)
    return fmt::format("Write `{}{}`.", conversion, type);
  return fmt::format("Write `{}ll{}`, and cast the value to `{}long long`.", conversion, type,
                     type == 'd' || type == 'i' ? "" : "unsigned ");
}

std::string cause_of_bad_format(const FormatFault& fault) {
  constexpr const char* kUnknown = "which printf does not support in a kernel.\n";
  switch (fault.reason) {
    case FormatFault::unknown_size:
      return fmt::format(
          "{}The device knows only the sizes h, l and ll for integers. With another size, this "
          "value and the later ones may be printed wrongly. {}",
          kUnknown, cure_for_size(fault.conversion));
    case FormatFault::star_precision:
      return fmt::format(
          "{}The device cannot take a precision from an argument, so this value and the later ones "
          "may be printed wrongly. Write the precision as a number in the format.",
          kUnknown);
    case FormatFault::unknown_type:
      return fmt::format(
          "{}A conversion may have the flags - + # 0 and space, and must end in one of the letters "
          "c d i o u x X p e E f F g G a A s. To print a percent sign, write `%%`.",
          kUnknown);
    case FormatFault::too_many_arguments:
      return "which needs argument 33.\nIn a kernel, printf takes at most 32 arguments after the "
             "format. Split this call into several.";
    case FormatFault::host_string:
      return "but the string is in host memory.\nA kernel cannot reach ordinary host memory, not "
             "even a string literal that the host passes to it. Copy the string to memory from "
             "cudaMalloc, or write the literal in the kernel.";
    case FormatFault::no_string:
      return "but its argument is not the address of a string.\nCheck that the arguments have the "
             "order and the types of the conversions.";
    default:
      return "but passes no value of that size.\nGive each conversion one argument of its type: an "
             "int for %d, a long long for %lld, and a float or a double for %f. To print a percent "
             "sign, write `%%`.";
  }
}

// A fault that ends the kernel is reported even without checks.
template <bool EndsKernel>
class FormatCheck : public events::Listener {
 public:
  explicit FormatCheck(FindingLog& log) : log_(log) {}

  void on_bad_format(const events::WarpAt& at, int lane, const FormatFault& fault) override {
    if (fault.ends_kernel != EndsKernel || (!EndsKernel && !log_.is_first("bad format", at.place)))
      return;
    const bool is_on_host = fault.reason == FormatFault::host_string;
    log_.add({.kind = is_on_host ? "host-pointer" : "bad-printf",
              .severity = EndsKernel ? report::Severity::error : report::Severity::warning,
              .message = fmt::format(
                  "{} prints with `{}`, {}{}", wording::in_kernel(log_.kernel(), at, lane),
                  fault.conversion, cause_of_bad_format(fault),
                  EndsKernel ? " This call stops the kernel with cudaErrorIllegalAddress." : ""),
              .places = {at.place, is_on_host ? log_.kernel().place : nullptr}});
  }

 private:
  FindingLog& log_;
};

using WrongOutputCheck = FormatCheck<false>;
using FatalFormatCheck = FormatCheck<true>;

WARPWISE_CHECK(WrongOutputCheck, Runs::with_checks);
WARPWISE_CHECK(FatalFormatCheck, Runs::always);

}  // namespace
}  // namespace warpwise::checks
