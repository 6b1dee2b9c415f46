/// @file
/// Looks after a user's program while it runs: its progress, its memory and Ctrl-C.
#pragma once

#include <chrono>
#include <optional>

#include "report/report.hpp"
#include "runner/system/interruption.hpp"
#include "runner/system/process.hpp"
#include "runner/system/status_line.hpp"

namespace warpwise::runner {

class Attendant : public Meter {
 public:
  /// `memory_bytes` is for all processes together. With 0, they may use what the machine has.
  explicit Attendant(std::size_t memory_bytes) : memory_bytes_(memory_bytes) {}

  /// Takes every line of records.
  void note(std::string_view line);
  /// Set once the program has been stopped for its memory.
  const std::optional<report::Finding>& memory_finding() const { return memory_finding_; }

  Stop excess() override;
  void send(int signal) override;
  bool awaits_others() override;

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress();
  void pass_on_ctrl_c();
  void check_memory();
  bool has_had_time_to_end() const;

  HoldCtrlC hold_;
  StatusLine status_;
  std::size_t memory_bytes_;
  std::optional<report::Finding> memory_finding_;
  Clock::time_point started_ = Clock::now();
  std::optional<Clock::time_point> asked_to_end_;
  bool has_passed_on_ctrl_c_ = false;
  std::size_t kernels_ = 0;
  std::string running_;
};

}  // namespace warpwise::runner
