#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Values = std::vector<float>;

struct Call {
  int n = 0;
  int blocks = 0;
  int threads = 0;
};

constexpr Call kSmallCall{100, 3, 8};

template <typename Function>
Reference applied_to(Values values, Function function) {
  for (float& value : values) value = function(value);
  return exactly(values);
}

// The general advice on gaps is to launch more blocks, which this problem forbids.
void expect_no_gaps(const Values& in, const Values& out, Call call) {
  const auto written = [&](int i) { return !is_poison(&out[i], sizeof(float)); };
  const auto written_only = [&](auto predicate) {
    for (int i = 0; i < call.n; ++i) {
      if (written(i) != predicate(i)) return false;
    }
    return true;
  };
  int first = 0;
  while (first < call.n && written(first)) ++first;
  if (first == call.n || written_only([](int) { return false; })) return;

  const int grid = call.blocks * call.threads;
  std::string cause = "Check where each thread's loop starts, its step, and where it ends.";
  if (written_only([&](int i) { return i < grid; })) {
    cause =
        "Each thread computed only one element. The grid has fewer threads than the array has "
        "elements, so each thread needs a loop.";
  } else if (written_only([&](int i) { return in[i] >= 0; })) {
    cause =
        "Nothing is stored where the input is negative. out does not start with zeros, so the "
        "kernel must store the 0.";
  } else if (written_only([&](int i) { return i % grid < call.threads; })) {
    cause = "Only the elements of block 0 were written. Does the first index use blockIdx?";
  }
  fail(fmt::format("out[{}] is the first element that was never written.\n{}", first, cause));
}

Trial check_relu(Call call) {
  const Input<float> in("in", {1, call.n});
  const Output<float> out("out", {1, call.n});
  Trial trial =
      run_trial(fmt::format("n = {}, blocks = {}, threads = {}", call.n, call.blocks, call.threads),
                [&] { apply_relu(in.data(), out.data(), call.n, call.blocks, call.threads); });
  const Values& x = in.values();
  expect_no_gaps(x, out.values(), call);
  expect_values(
      out, applied_to(x, [](float v) { return std::max(v, 0.0F); }),
      {{"out is a copy of in. A negative number must become 0.", [&] { return exactly(x); }},
       {"These are the absolute values. A negative number must become 0.",
        [&] { return applied_to(x, [](float v) { return std::abs(v); }); }},
       {"The positive numbers became 0, and the negative ones were kept. It must be the opposite.",
        [&] { return applied_to(x, [](float v) { return std::min(v, 0.0F); }); }},
       {"The fractions are lost. Is a value kept in an int? It must be a float.",
        [&] { return applied_to(x, [](float v) { return std::trunc(std::max(v, 0.0F)); }); }}});
  expect_computed_by_kernels(trial);
  return trial;
}

TEST(Relu, ReplacesNegativeNumbersByZero) { check_relu({30, 1, 32}); }

TEST(Relu, WorksWithAnyLengthAndAnyGrid) {
  as_prerequisite([] { check_relu({30, 1, 32}); });
  const Call calls[] = {kSmallCall,     {10, 2, 2},      {100, 1, 1},
                        {100, 2, 1024}, {1500, 1100, 1}, {0, 2, 32}};
  for (const Call call : calls) check_relu(call);
  for (const int n : vector_lengths()) check_relu({n, 4, 64});
}

TEST(Relu, LaunchesTheGridThatTheCallerChose) {
  require_simulator("see the launch configuration");
  for (const Call call : {kSmallCall, Call{1000, 2, 32}, Call{10, 5, 64}}) {
    const Trial trial = as_prerequisite([call] { return check_relu(call); });
    const report::Launch& launch = trial.launches.front();
    if (trial.launches.size() > 1) {
      fail(fmt::format("There are {} launches, but only one is allowed. Put the loop inside the "
                       "kernel.",
                       trial.launches.size()),
           {launch.location});
    }
    if (static_cast<int>(volume(launch.grid)) != call.blocks ||
        static_cast<int>(volume(launch.block)) != call.threads) {
      fail(fmt::format("This launch is <<<{}, {}>>>, but the caller asked for <<<{}, {}>>>.\n"
                       "Use the parameters blocks and threads as they are, in that order.",
                       volume(launch.grid), volume(launch.block), call.blocks, call.threads),
           {launch.location});
    }
  }
}

TEST(Relu, SharesTheWorkAmongThreads) {
  constexpr Call kCall{16'384, 16, 64};
  const Trial trial = as_prerequisite([&] { return check_relu(kCall); });
  expect_threads_at_least(trial, kCall.blocks * kCall.threads,
                          "Spread the elements over all the threads of all the blocks.");
  // One thread may store an element twice: first the input, and then 0.
  const std::uint64_t stores = total(trial, &report::Counters::global_store_bytes) / sizeof(float);
  if (stores > 2 * kCall.n) {
    fail(fmt::format("The values are right, but the kernel stores {} of them for {} elements, so "
                     "several threads compute the same element.\nEach thread must start at its "
                     "global index, and step by the number of threads in the whole grid.",
                     stores, kCall.n),
         {trial.launches.front().location});
  }
  for (const report::AccessSite& site : trial.launches.front().sites) {
    if (site.sectors <= 2 * site.ideal_sectors) continue;
    note(
        "Neighbouring threads of your kernel access elements that are far apart. In a grid-stride "
        "loop they access neighbouring elements, which is usually faster.");
    break;
  }
}

TEST(Relu, ThrowsIfTheLaunchIsRefused) {
  const Input<float> in("in", {1, 64});
  const Output<float> out("out", {1, 64});
  expect_refused_launch_is_thrown([&] { apply_relu(in.data(), out.data(), 64, 2, 32); });
}

}  // namespace
}  // namespace warpwise::testing
