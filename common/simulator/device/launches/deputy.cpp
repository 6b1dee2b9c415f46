#include "simulator/device/launches/deputy.hpp"

#include "simulator/checks/checks.hpp"

namespace warpwise::device {
namespace {

class Copies : public events::Deputy {
 public:
  Copies(events::Audience& audience, timing::LaunchCounter& total, bool with_checks)
      : total_(total), counter_(audience.repeats), checks_(checks::make_checks(log_, with_checks)) {
    audience.add(log_);
    audience.add_counter(counter_);
    for (const auto& check : checks_) {
      if (check->wants_accesses()) audience.add(*check);
    }
  }

  void start() override { counter_.reset(); }
  void hand_in() override { total_.add_accesses_of(counter_); }

 private:
  timing::LaunchCounter& total_;
  checks::FindingLog log_{nullptr};
  timing::LaunchCounter counter_;
  std::vector<std::unique_ptr<events::Listener>> checks_;
};

}  // namespace

std::unique_ptr<events::Deputy> make_deputy(events::Audience& audience,
                                            timing::LaunchCounter& total, bool with_checks) {
  return std::make_unique<Copies>(audience, total, with_checks);
}

}  // namespace warpwise::device
