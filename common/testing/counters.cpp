#include "testing/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "testing/arrays.hpp"
#include "testing/device.hpp"
#include "testing/test_state.hpp"

namespace warpwise::testing {
namespace {

using report::AccessSite;

void require_launches(const report::Report& trial, const std::string& unit) {
  require_simulator("count " + unit);
  if (trial.launches.empty()) fail("No kernel was launched.");
}

[[noreturn]] void fail_with_advice(const std::string& fact, const std::string& advice,
                                   const report::Location& location) {
  fail(advice.empty() ? fact : fact + '\n' + advice, {location});
}

// The first of the sites with the highest `cost`, or null if none costs anything.
template <typename Cost>
const AccessSite* costliest_site(const report::Report& trial, Cost cost) {
  const AccessSite* worst = nullptr;
  std::uint64_t highest = 0;
  for (const report::Launch& launch : trial.launches) {
    for (const AccessSite& site : launch.sites) {
      if (cost(site) <= highest) continue;
      highest = cost(site);
      worst = &site;
    }
  }
  return worst;
}

int columns_of(const std::string& buffer) {
  for (const Storage* array : test_state().arrays) {
    if (array->name() == buffer && array->shape().rows > 1) return array->shape().cols;
  }
  return 0;
}

// A right answer leaves threads idle too: in a tree of sums, or at a ragged edge.
constexpr double kLeastShareAtWork = 1.0 / 8;

void expect_threads_at_work(const report::Report& trial, std::uint64_t threads,
                            const std::string& advice) {
  // A kernel that does next to nothing must not speak for the one that does the work.
  const auto work = [](const report::Launch& one) { return one.counters.thread_instructions; };
  const report::Launch& main = *std::ranges::max_element(trial.launches, {}, work);
  const double goal = kLeastShareAtWork * static_cast<double>(threads);
  for (const report::Launch& launch : trial.launches) {
    if (2 * work(launch) >= work(main) && working_threads(launch) >= goal) return;
  }
  fail_with_advice(
      fmt::format(
          "This launch has {} threads, but on average only {:.0f} of them are at work while "
          "it runs: a few threads do nearly everything.",
          volume(main.grid) * volume(main.block), std::ceil(working_threads(main))),
      advice, main.location);
}

}  // namespace

std::uint64_t volume(const std::array<unsigned, 3>& sides) {
  return std::uint64_t{sides[0]} * sides[1] * sides[2];
}

std::uint64_t total(const report::Report& trial, Counter counter) {
  std::uint64_t sum = 0;
  for (const report::Launch& launch : trial.launches) sum += launch.counters.*counter;
  return sum;
}

double working_threads(const report::Launch& launch) {
  return static_cast<double>(launch.counters.thread_instructions) /
         static_cast<double>(std::max<std::uint64_t>(launch.counters.longest_warp_instructions, 1));
}

void expect_threads_at_least(const report::Report& trial, std::uint64_t threads,
                             const std::string& advice) {
  require_launches(trial, "threads");
  std::uint64_t most = 0;
  for (const report::Launch& launch : trial.launches) {
    most = std::max(most, volume(launch.grid) * volume(launch.block));
  }
  if (most >= threads) return expect_threads_at_work(trial, threads, advice);
  fail_with_advice(fmt::format("The largest launch has only {} thread{}, so most of the GPU stands "
                               "idle; the goal is at least {}.",
                               most, most == 1 ? "" : "s", threads),
                   advice, trial.launches[0].location);
}

void note_blocks_smaller_than_a_warp(const report::Report& trial, const std::string& advice) {
  require_launches(trial, "threads");
  std::uint64_t threads = 0;
  for (const report::Launch& launch : trial.launches)
    threads = std::max(threads, volume(launch.block));
  if (threads >= 32) return;
  note(
      fmt::format("Your blocks have only {} thread{}. An SM runs each block in warps of 32 "
                  "threads, so part of every warp is unused. {}",
                  threads, threads == 1 ? "" : "s", advice));
}

void expect_coalesced(const report::Report& trial, double slack, const std::string& advice) {
  require_launches(trial, "sectors");
  const AccessSite* worst = costliest_site(trial, [&](const AccessSite& site) -> std::uint64_t {
    const bool wasteful =
        site.space == report::Space::global &&
        static_cast<double>(site.sectors) > slack * static_cast<double>(site.ideal_sectors);
    return wasteful ? site.sectors - site.ideal_sectors : 0;
  });
  if (worst == nullptr) return;
  fail_with_advice(describe_sectors(*worst, columns_of(worst->buffer)), advice, worst->location);
}

void expect_no_bank_conflicts(const report::Report& trial, const std::string& advice) {
  require_launches(trial, "bank conflicts");
  const AccessSite* worst =
      costliest_site(trial, [](const AccessSite& site) { return site.bank_conflicts; });
  if (worst != nullptr) fail_with_advice(describe_bank_conflict(*worst), advice, worst->location);
  // Late launches have totals but no sites.
  expect_at_most(trial, &report::Counters::shared_load_bank_conflicts, 0, "bank conflicts", advice);
  expect_at_most(trial, &report::Counters::shared_store_bank_conflicts, 0, "bank conflicts",
                 advice);
}

void expect_global_loads_at_most(const report::Report& trial, std::uint64_t bytes,
                                 const std::string& advice) {
  require_launches(trial, "global loads");
  const std::uint64_t loaded = total(trial, &report::Counters::global_load_bytes);
  if (loaded <= bytes) return;
  const AccessSite* worst = costliest_site(trial, [](const AccessSite& site) -> std::uint64_t {
    const bool load =
        site.space == report::Space::global && site.operation == report::Operation::load;
    return load ? site.bytes : 0;
  });
  std::string fact = fmt::format(
      "Threads load {} bytes from global memory; the goal is at most {}.", loaded, bytes);
  if (worst != nullptr) {
    fact += fmt::format(" This line loads {} from {}.", worst->bytes, worst->buffer);
  }
  fail_with_advice(fact, advice, worst != nullptr ? worst->location : trial.launches[0].location);
}

// Stores count too, or every thread could leave its value in an array for another launch.
void expect_threads_for_each_write(const report::Report& trial, std::uint64_t threads,
                                   const std::string& advice) {
  require_simulator("count atomics");
  std::uint64_t launched = 0;
  for (const report::Launch& launch : trial.launches)
    launched += volume(launch.grid) * volume(launch.block);
  const std::uint64_t writes = total(trial, &report::Counters::global_atomics) +
                               total(trial, &report::Counters::global_store_bytes) / 4;
  if (writes <= launched / threads) return;
  fail(
      fmt::format("{} threads make {} atomics and stores in global memory; the goal is at most {}, "
                  "one for every {} threads.\n{}",
                  launched, writes, launched / threads, threads, advice));
}

void expect_at_most(const report::Report& trial, Counter counter, std::uint64_t limit,
                    const std::string& unit, const std::string& advice) {
  require_launches(trial, unit);
  if (total(trial, counter) <= limit) return;
  fail_with_advice(fmt::format("The simulator counted {} {}; the goal is at most {}.",
                               total(trial, counter), unit, limit),
                   advice, trial.launches[0].location);
}

void expect_at_least(const report::Report& trial, Counter counter, std::uint64_t limit,
                     const std::string& unit, const std::string& advice) {
  require_launches(trial, unit);
  if (total(trial, counter) >= limit) return;
  fail_with_advice(fmt::format("The simulator counted {} {}; the goal is at least {}.",
                               total(trial, counter), unit, limit),
                   advice, trial.launches[0].location);
}

}  // namespace warpwise::testing
