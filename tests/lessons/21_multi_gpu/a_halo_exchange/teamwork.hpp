/// @file
/// Judges by the simulator's records how the devices divide the work, and what moves between them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "testing/counters.hpp"
#include "testing/verdict.hpp"

namespace warpwise::testing {

/// Whether a kernel ran in this span.
inline bool is_kernel(const report::Span& span) {
  return span.activity == report::Activity::kernel;
}

/// Whether this span is a copy in any direction.
inline bool is_copy(const report::Span& span) {
  return span.bytes > 0 && span.activity != report::Activity::memset;
}

/// Fails unless each of `count` devices stores about its part of the results, by the list.
inline void expect_work_as_listed(const report::Report& trial, const std::vector<int>& devices,
                                  int count) {
  std::vector<double> parts(count);
  const double stored = total(trial, &report::Counters::global_store_bytes);
  for (const report::Launch& launch : trial.launches) {
    parts[launch.device] += launch.counters.global_store_bytes / stored;
  }
  std::string table;
  bool is_fair = true;
  for (int device = 0; device < count; ++device) {
    const double due = static_cast<double>(std::ranges::count(devices, device)) / devices.size();
    table += fmt::format("  device {} did {:.0f}% of the work; its part is {:.0f}%\n", device,
                         100 * parts[device], 100 * due);
    is_fair &= due > 0 ? parts[device] >= due * 2 / 3 : parts[device] == 0;
  }
  if (is_fair) return;
  fail(table +
           "Make the strips equally high, and call cudaSetDevice(devices[s]) before you "
           "allocate or launch for strip s.",
       {trial.launches.back().location});
}

/// Fails if more than `limit` rows are copied, or accessed by kernels in the host's `plate`.
inline void expect_rows_moved_at_most(const report::Report& trial, const std::string& plate,
                                      std::uint64_t row_bytes, std::uint64_t limit) {
  std::map<report::Location, std::uint64_t> bytes_by_line;
  for (const report::Span& span : trial.timeline) {
    if (is_copy(span)) bytes_by_line[span.location] += span.bytes;
  }
  for (const report::Launch& launch : trial.launches) {
    for (const report::AccessSite& site : launch.sites) {
      if (site.buffer == plate) bytes_by_line[site.location] += site.bytes;
    }
  }
  std::uint64_t moved = 0;
  for (const auto& [line, bytes] : bytes_by_line) moved += bytes;
  if (moved <= limit * row_bytes) return;
  const auto most =
      std::ranges::max_element(bytes_by_line, {}, [](const auto& line) { return line.second; });
  fail(fmt::format("{} rows are moved in all, {} of them by this line; the goal is at most {}.\n"
                   "Keep each strip in two arrays on its device, which change roles after a step. "
                   "Between the steps, copy only the halo rows.",
                   moved / row_bytes, most->second / row_bytes, limit),
       {most->first});
}

/// Adds a note if nothing is copied between the first kernel and the last.
inline void note_missing_exchange(const report::Report& trial) {
  const auto& spans = trial.timeline;
  const auto first = std::ranges::find_if(spans, is_kernel);
  const auto last = std::find_if(spans.rbegin(), spans.rend(), is_kernel).base();
  if (std::any_of(first, last, is_copy)) return;
  note(
      "Nothing is copied between your steps, so there is no halo exchange. That needs memory that "
      "all devices can reach, or halos as deep as the number of steps. Try it with "
      "cudaMemcpyPeer.");
}

/// Fails unless devices 0 and 1 both run kernels for a third of the time in which either does.
/// Returns that part, in percent.
inline int expect_kernels_overlap(const report::Report& trial) {
  std::vector<report::Span> kernels = trial.timeline;
  std::erase_if(kernels, std::not_fn(is_kernel));
  double sum = 0;
  double both = 0;  // In the model, a device runs one kernel at a time.
  for (const report::Span& one : kernels) {
    sum += one.end_us - one.start_us;
    for (const report::Span& other : kernels) {
      if (one.device != 0 || other.device != 1) continue;
      both += std::max(0.0,
                       std::min(one.end_us, other.end_us) - std::max(one.start_us, other.start_us));
    }
  }
  const int percent = static_cast<int>(100 * both / (sum - both));
  if (percent >= 33) return percent;
  fail(
      fmt::format("The two devices run kernels together for {}% of the modelled time in which "
                  "either does; the goal is a third.\nQueue the kernels of one step on all devices "
                  "with no wait and no cudaMemcpyPeer between them. Such a copy waits for the "
                  "kernel before it, and the kernel after it waits for the copy.",
                  percent),
      {kernels.back().location});
}

}  // namespace warpwise::testing
