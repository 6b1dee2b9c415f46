// Shuffles, votes, matches, reductions and __syncwarp whose lanes do not agree.
#include <fmt/format.h>

#include "simulator/checks/checks.hpp"
#include "simulator/wording/wording.hpp"

namespace warpwise::checks {
namespace {

using events::BadWarpCall;

class MaskCheck : public events::Listener {
 public:
  explicit MaskCheck(FindingLog& log) : log_(log) {}

  void on_bad_warp_call(const BadWarpCall& call) override {
    const bool is_width = call.fault == BadWarpCall::odd_width;
    if (!log_.is_first(is_width ? "width" : "mask", call.at.place)) return;
    log_.add(
        {.kind = "barrier-divergence",
         // The card does something definite, though CUDA C++ does not promise it.
         .severity = is_width ? report::Severity::warning : report::Severity::error,
         .message = wording::in_kernel(log_.kernel(), call.at, call.lane) + ' ' + describe(call),
         .places = {call.at.place, call.rival_place}});
  }

 private:
  static std::string describe(const BadWarpCall& call) {
    const std::string own = fmt::format(
        "is lane {} of its warp, and makes this call with the mask {:#010x}", call.lane, call.mask);
    const std::string rival_line = wording::line_name(call.rival_place, call.at.place);
    switch (call.fault) {
      case BadWarpCall::caller_left_out:
        return fmt::format(
            "{}, in which bit {} is not set.\nThe mask of a *_sync call must name every lane that "
            "makes the call, or the result is undefined. For all 32 lanes, write 0xffffffff.",
            own, call.lane);
      case BadWarpCall::other_mask:
        return fmt::format(
            "{}. That mask names lane {}, which passes the mask {:#010x} at {}.\nAll lanes that a "
            "mask names must pass the same mask, or the result is undefined and the kernel may "
            "hang. Compute one mask for the whole group, as with __ballot_sync before the branch.",
            own, call.rival, call.rival_mask, rival_line);
      case BadWarpCall::other_function:
        return fmt::format(
            "{}. That mask names lane {}, which waits in a different *_sync function at {}.\nAll "
            "lanes that a mask names must call the same function, or the result is undefined and "
            "the kernel may hang. Move the call out of the branch, or give it the mask of the "
            "lanes that take the branch, from __ballot_sync.",
            own, call.rival, rival_line);
      default:
        return "makes a shuffle whose width is not 1, 2, 4, 8, 16 or 32.\nThe result is undefined. "
               "Round the width up to a power of two, and give the spare lanes a value that "
               "changes nothing.";
    }
  }

  FindingLog& log_;
};

WARPWISE_CHECK(MaskCheck, Runs::with_checks);

}  // namespace
}  // namespace warpwise::checks
