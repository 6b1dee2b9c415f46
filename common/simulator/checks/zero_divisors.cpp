// Integer division by zero. Its result is undefined, and is announced like any undefined value.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

const char* use_of_quotient(events::UndefinedUse::Use use) {
  switch (use) {
    case events::UndefinedUse::stored:
      return "stores a value";
    case events::UndefinedUse::address:
      return "uses an index or pointer";
    case events::UndefinedUse::branch:
      return "takes a decision with a value";
    case events::UndefinedUse::atomic:
      return "makes an atomic update with a value";
    default:
      return "prints a value";
  }
}

class ZeroDivisorCheck : public events::Listener {
 public:
  explicit ZeroDivisorCheck(FindingLog& log) : log_(log) {}

  void on_undefined_use(const events::UndefinedUse& use) override {
    const events::Place* division = use.origin.place;
    if (use.origin.source != events::Origin::zero_divisor ||
        !log_.is_first("zero divisor", division))
      return;
    std::string who = wording::in_kernel(log_.kernel(), use.at, use.lane);
    if (division && division != use.at.place)
      who += ", at " + wording::line_name(use.at.place, division) + ',';
    std::string where = division ? " at " + wording::line_name(division, division) : "";
    if (division && use.origin.element_bytes == sizeof(std::uint64_t))
      where += " or soon after; the compiler keeps no exact line for a division of 64 bits";
    log_.add({.kind = "divide-by-zero",
              .message = fmt::format(
                  "{} {} that comes from an integer division by zero{}.\n"
                  "The operators / and % do not stop a kernel, as they stop a program on the host. "
                  "They give a meaningless number. Test the divisor first, and decide what the "
                  "result is when it is 0.",
                  who, use_of_quotient(use.use), where),
              .places = {division, use.at.place}});
  }

 private:
  FindingLog& log_;
};

WARPWISE_CHECK(ZeroDivisorCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
