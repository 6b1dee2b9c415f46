#include <algorithm>
#include <cmath>
#include <numeric>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using report::Activity;
using report::Counters;
using Values = std::vector<float>;
using Sums = std::vector<double>;

constexpr std::size_t kWarp = 32;
constexpr int kCountedLength = 50'021;
constexpr int kGoalBytes = 15;
// Scan-then-propagate moves more than the contract allows, but untuned it is the faster plan on an
// H100. So it passes, with a note. A fifth read or write of the array does not.
constexpr int kMostBytes = 20;

// Whole multiples of `unit`. While their absolute values add up to at most 2^24 units, a float
// holds every partial sum exactly, so the result cannot depend on the order of the additions.
Values multiples(int n, int low, int high, float unit = 1) {
  const std::vector<int> integers = random_integers(n, low, high);
  Values values(integers.begin(), integers.end());
  for (float& value : values) value *= unit;
  return values;
}

Values digits(int n) { return multiples(n, 1, 9); }

// Running totals that start again every `group` elements.
Sums scan_in_groups(Sums sums, std::size_t group) {
  for (std::size_t i = 1; i < sums.size(); ++i) {
    if (i % group != 0) sums[i] += sums[i - 1];
  }
  return sums;
}

// What a warp computes if its first lanes add what the shuffle gives them: their own value.
Sums scan_without_lane_test(Sums sums) {
  for (std::size_t distance = 1; distance < kWarp; distance *= 2) {
    for (std::size_t i = sums.size(); i-- > 0;) {
      sums[i] += sums[i % kWarp >= distance ? i - distance : i];
    }
  }
  return sums;
}

// Scans each group, scans the groups' totals in runs of `run`, and adds to each group but the
// first the total from `back` places before its own. A right scan has one run, and `back` = 1.
Sums scan_with_offsets(const Sums& in, std::size_t group, std::size_t run, std::size_t back) {
  Sums sums = scan_in_groups(in, group);
  Sums totals;
  for (std::size_t first = 0; first < in.size(); first += group) {
    totals.push_back(sums[std::min(first + group, in.size()) - 1]);
  }
  totals = scan_in_groups(totals, run);
  for (std::size_t i = group; i < sums.size(); ++i) sums[i] += totals[i / group - back];
  return sums;
}

void add_group_suspects(std::vector<Suspect>& suspects, const Sums& in, std::size_t group) {
  const char* noun = group == kWarp ? "warp" : "block";
  suspects.push_back(
      {fmt::format("The sums start again every {0} elements. The scan of each {1} is correct, but "
                   "its offset is missing. That is the total of all the {1}s before it.",
                   group, noun),
       [&in, group] { return exactly(scan_in_groups(in, group)); }});
  suspects.push_back(
      {fmt::format("Each {0}'s offset includes its own total. Take the scanned total of the {0} "
                   "before it.",
                   noun),
       [&in, group] { return exactly(scan_with_offsets(in, group, in.size(), 0)); }});
  suspects.push_back(
      {fmt::format("Each {0} adds the total of only one {0}, the one before it. Scan the totals "
                   "before you use them.",
                   noun),
       [&in, group] { return exactly(scan_with_offsets(in, group, 1, 1)); }});
  suspects.push_back(
      {fmt::format("The totals are scanned only {0} at a time, and here there are more. They need "
                   "a scan that works for any length, such as prefix_sum itself.",
                   group),
       [&in, group] { return exactly(scan_with_offsets(in, group, group, 1)); }});
}

std::vector<Suspect> suspects_for(const Sums& in, const Values& out) {
  std::vector<Suspect> suspects = {
      {"out is a plain copy of in: no lane has added anything from the lanes before it.",
       [&in] { return exactly(in); }},
      {"Each sum leaves out its own element. That is an exclusive scan; this one is inclusive.",
       [&in] {
         Sums sums(in.size());
         std::exclusive_scan(in.begin(), in.end(), sums.begin(), 0.0);
         return exactly(sums);
       }},
      {"A lane whose number is less than the distance gets its own value from __shfl_up_sync, not "
       "0, "
       "and has added it. Add only if lane >= distance.",
       [&in] { return exactly(scan_without_lane_test(in)); }}};
  for (std::size_t group = kWarp; group <= 1024; group *= 2) {
    add_group_suspects(suspects, in, group);
  }
  // Lane 0 of warp 1 has doubled its value five times, with or without the warp's offset.
  if (in.size() > kWarp) {
    const double first_warp = std::accumulate(in.begin(), in.begin() + kWarp, 0.0);
    const double rest = out[kWarp] - kWarp * in[kWarp];
    if (out[kWarp - 1] == first_warp && (rest == 0 || rest == first_warp)) {
      suspects.push_back(
          {"In every warp except the first, the first lanes add their own value. Compare the "
           "distance with the lane, threadIdx.x % 32, not with threadIdx.x.",
           [&out] { return exactly(out); }});
    }
  }
  // The general readings blame the grid when only the first block is right. In a scan it is
  // seldom the cause, so this suspect, which fits any result made of numbers, comes before them.
  if (std::none_of(out.begin(), out.end(), [](float value) { return std::isnan(value); })) {
    suspects.push_back(
        {"Look at the first wrong index. If it is below 32, check the scan of a warp. If it is the "
         "start of a warp or of a block, check the offset of that warp or block.",
         [&out] { return exactly(out); }});
  }
  return suspects;
}

void expect_running_totals(const Output<float>& out, const Values& values) {
  const Sums in(values.begin(), values.end());
  const Values result = out.values();
  expect_values(out.name(), out.shape(), result, exactly(scan_in_groups(in, in.size())),
                suspects_for(in, result));
}

Trial check_scan(const Values& values, bool reverses_blocks = false) {
  const int n = static_cast<int>(values.size());
  const Input<float> in("in", Shape{1, n}, values);
  const Output<float> out("out", Shape{1, n});
  const Output<float> scratch("scratch", Shape{1, scratch_floats(n)});
  const std::string name = fmt::format("n = {}", n);
  const auto call = [&] { prefix_sum(in.data(), out.data(), n, scratch.data()); };
  Trial trial =
      reverses_blocks ? run_trial_with_blocks_reversed(name, call) : run_trial(name, call);
  expect_running_totals(out, values);
  expect_computed_by_kernels(trial, in.bytes(), out.bytes());
  return trial;
}

Trial require_right_scan(int n) {
  return as_prerequisite([n] { return check_scan(digits(n)); });
}

// Long enough for several blocks, even if each takes thousands of elements.
void check_any_order_of_blocks() {
  if (on_simulator()) check_scan(digits(30'011), /*reverses_blocks=*/true);
}

// Atomics, copies and memsets move bytes too, though no load or store counts them.
double bytes_for_each_element(const Trial& trial) {
  std::uint64_t bytes = 32 * (total(trial, &Counters::global_load_sectors) +
                              total(trial, &Counters::global_store_sectors)) +
                        2 * sizeof(float) * total(trial, &Counters::global_atomics);
  for (const report::Span& span : trial.timeline) {
    if (span.activity == Activity::device_copy) bytes += 2 * span.bytes;
    if (span.activity == Activity::memset) bytes += span.bytes;
  }
  return static_cast<double>(bytes) / kCountedLength;
}

void expect_little_traffic(const Trial& trial) {
  const double bytes = bytes_for_each_element(trial);
  if (bytes <= kMostBytes) return;
  expect_coalesced(trial, 1.5, "Let neighbouring lanes take neighbouring elements.");
  fail(fmt::format(
           "The traffic to and from global memory is {:.1f} bytes for each element. The goal "
           "is {}, and more than {} fails.\nEach read or write of the whole array costs 4 bytes "
           "for each "
           "element. Read it twice and write it once: first store only the totals of the blocks, "
           "and write "
           "out when the offsets are known.",
           bytes, kGoalBytes, kMostBytes),
       {trial.launches.back().location});
}

TEST(Scan, ScansWithinAWarp) {
  for (const int n : {8, 1, 2, 17, 31, 32}) check_scan(digits(n));
}

TEST(Scan, ScansWithinABlock) {
  require_right_scan(32);
  for (const int n : {128, 33, 64, 255, 256}) check_scan(digits(n));
}

TEST(Scan, ScansAcrossBlocks) {
  require_right_scan(256);
  for (const int n : {1024, 257, 512, 1023, 1025, 10'007}) check_scan(digits(n));
  check_any_order_of_blocks();
}

TEST(Scan, ScansMoreTotalsThanABlockHolds) {
  as_prerequisite(check_any_order_of_blocks);
  // The first outgrows two levels of blocks of 256, and the second of any size.
  for (const int n : {70'001, 1025 * 1024 + 1}) check_scan(digits(n));
  constexpr int kFourLevels = 17'000'023;
  if (gpu_has_room_for(3 * sizeof(float) * kFourLevels)) check_scan(multiples(kFourLevels, 0, 1));
}

TEST(Scan, KeepsFractionsAndNegativeValues) {
  require_right_scan(3001);
  for (const int n : {20, 3001}) check_scan(multiples(n, -4000, 4000, 1.0f / 256));
}

TEST(Scan, WorksInPlaceAndWithUsedScratch) {
  constexpr int kLongest = 5003;
  require_right_scan(kLongest);
  const Output<float> scratch("scratch", Shape{1, scratch_floats(kLongest)});
  for (const int n : {kLongest, 2500, 100}) {
    const Values values = digits(n);
    const Output<float> out("out", Shape{1, n}, values);
    run_trial(fmt::format("n = {} and one array as both in and out", n),
              [&] { prefix_sum(out.data(), out.data(), n, scratch.data()); });
    expect_running_totals(out, values);
  }
}

TEST(Scan, DoesNothingWithAnEmptyArray) { check_scan({}); }

TEST(Scan, MovesFewBytesOfGlobalMemory) {
  require_simulator("count sectors");
  const Trial trial = require_right_scan(kCountedLength);
  for (const report::Span& span : trial.timeline) {
    if (span.activity != Activity::upload && span.activity != Activity::download) continue;
    fail(
        "This copy goes between host and device.\nKeep the totals in scratch, and scan them with "
        "kernels too.",
        {span.location});
  }
  expect_little_traffic(trial);
  const double bytes = bytes_for_each_element(trial);
  set_detail(fmt::format("{:.1f} bytes an element", bytes));
  if (bytes > kGoalBytes) {
    note(fmt::format(
        "Your scan moves {:.1f} bytes of global memory for each element, and the goal is {}. "
        "It may be as fast as the solution, but its traffic limits what tuning can gain. "
        "Reduce-then-scan reads the array twice and writes it only once.",
        bytes, kGoalBytes));
  }
}

TEST(Scan, WarpsDoTheWorkInRegisters) {
  require_simulator("count accesses to shared memory");
  const Trial trial = require_right_scan(kCountedLength);
  // An answer that keeps its partial sums in global memory needs no shared memory either.
  as_prerequisite([&] { expect_little_traffic(trial); });
  expect_at_most(trial, &Counters::shared_store_requests, kCountedLength / 5,
                 "store requests to shared memory",
                 "Scan each warp with __shfl_up_sync. Only the warps' totals need shared memory.");
  expect_no_leaks();

  const std::uint64_t loads = total(trial, &Counters::shared_load_requests);
  set_detail(fmt::format("{} requests to shared memory",
                         loads + total(trial, &Counters::shared_store_requests)));
  // A loop over the totals of the earlier warps needs up to one request for each element.
  if (loads > kCountedLength * 5 / 4) {
    note(
        fmt::format("Your scan makes {} load requests to shared memory for {} elements. With "
                    "__shfl_up_sync, a warp scans its 32 values in registers, in five rounds.",
                    loads, kCountedLength));
  }
  const auto has_one_block = [](const report::Launch& launch) { return volume(launch.grid) == 1; };
  if (std::ranges::all_of(trial.launches, has_one_block)) {
    note(
        "Each of your launches has only one block, so it uses only one SM. Give each part of a "
        "long array its own block, and add an offset to each part.");
  }
}

TEST(Scan, ThrowsIfALaunchIsRefused) {
  constexpr int kLength = 10'007;
  const Input<float> in("in", Shape{1, kLength});
  const Output<float> out("out", Shape{1, kLength});
  const Output<float> scratch("scratch", Shape{1, scratch_floats(kLength)});
  expect_refused_launch_is_thrown(
      [&] { prefix_sum(in.data(), out.data(), kLength, scratch.data()); });
}

}  // namespace
}  // namespace warpwise::testing
