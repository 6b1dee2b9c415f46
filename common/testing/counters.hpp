/// @file
/// Expectations on what the simulator counted: whether a lesson's idea was really applied.
///
/// Each one skips the test on a GPU, so give it a test of its own. Each fails if no kernel ran.
/// `advice` is the lesson's own sentence on what to do, and ends the message.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "report/report.hpp"

namespace warpwise::testing {

/// One of the counters, as in `&report::Counters::barriers`.
using Counter = std::uint64_t report::Counters::*;

/// The blocks in a launch's `grid`, or the threads in its `block`.
std::uint64_t volume(const std::array<unsigned, 3>& sides);

/// The sum of `counter` over all launches.
std::uint64_t total(const report::Report& trial, Counter counter);

/// How many threads of a launch are at work on average while its longest warp runs.
double working_threads(const report::Launch& launch);

/// Fails unless some launch has at least `threads` threads, and an eighth as many that work: one
/// thread that loops is no answer, however many stand beside it.
void expect_threads_at_least(const report::Report& trial, std::uint64_t threads,
                             const std::string& advice = "");

/// Adds a note if no launch has a whole warp in its blocks.
void note_blocks_smaller_than_a_warp(const report::Report& trial, const std::string& advice);

/// Fails if a line's global loads or stores touch over `slack` times the sectors they need.
/// A row that starts in mid-sector costs one sector more, so prefer rows of 8 n floats.
void expect_coalesced(const report::Report& trial, double slack = 1.25,
                      const std::string& advice = "");

/// Fails if any access to shared memory has a bank conflict.
void expect_no_bank_conflicts(const report::Report& trial, const std::string& advice = "");

/// Fails, at the line that loads most, if threads load more than `bytes` from global memory.
void expect_global_loads_at_most(const report::Report& trial, std::uint64_t bytes,
                                 const std::string& advice = "");

/// Fails unless at least `threads` threads were launched for each atomic in global memory, and for
/// each 4 bytes stored there.
void expect_threads_for_each_write(const report::Report& trial, std::uint64_t threads,
                                   const std::string& advice);

/// Fails if the total of `counter` is over `limit`. `unit` names what it counts: "barriers".
void expect_at_most(const report::Report& trial, Counter counter, std::uint64_t limit,
                    const std::string& unit, const std::string& advice = "");

/// Fails if the total of `counter` is under `limit`.
void expect_at_least(const report::Report& trial, Counter counter, std::uint64_t limit,
                     const std::string& unit, const std::string& advice = "");

/// What the worst request of a global `site` wastes, and what its first lanes access.
/// `columns` is the buffer's row length in elements, or 0 if it is not a matrix.
std::string describe_sectors(const report::AccessSite& site, int columns);

/// Which lanes of the worst request of a shared `site` meet in which bank.
std::string describe_bank_conflict(const report::AccessSite& site);

}  // namespace warpwise::testing
