#include <algorithm>

#include "exercise.hpp"
#include "philox.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

struct Job {
  int batches;
  int points;
  int dimensions;
  std::uint64_t seed = 2024;
};

enum class Drawing { right, restarts_for_each_point, stops_when_outside };

// `start` gives the generator of a batch. A point that is too near to the surface to decide widens
// the tolerance by one.
Reference hits_of(Job job, const std::function<Philox(int)>& start,
                  Drawing drawing = Drawing::right) {
  const double margin = rounding_bound(job.dimensions + 1, 1.0);
  Reference reference;
  for (int batch = 0; batch < job.batches; ++batch) {
    Philox generator = start(batch);
    int inside = 0;
    int doubtful = 0;
    for (int point = 0; point < job.points; ++point) {
      if (drawing == Drawing::restarts_for_each_point) generator = start(batch);
      double squares = 0;
      for (int axis = 0; axis < job.dimensions; ++axis) {
        const double coordinate = generator.uniform();
        squares += coordinate * coordinate;
        if (drawing == Drawing::stops_when_outside && squares > 1) break;
      }
      inside += squares <= 1;
      doubtful += squares >= 1 - margin && squares <= 1 + margin;
    }
    reference.push_back(inside, doubtful);
  }
  return reference;
}

void expect_hits(const Output<int>& hits, Job job) {
  const std::uint64_t seed = job.seed;
  const auto right = [=](int batch) { return Philox(seed, batch); };
  std::vector<Suspect> suspects;
  const auto suspect = [&](const char* explanation, const std::function<Philox(int)>& start,
                           Drawing drawing = Drawing::right) {
    suspects.push_back({explanation, [=] { return hits_of(job, start, drawing); }});
  };
  suspect("Every batch draws the same points, from sequence 0. Batch b must use sequence b.",
          [=](int) { return Philox(seed, 0); });
  suspect("Each batch has its own seed. All must use the same seed, and batch b uses sequence b.",
          [=](int batch) { return Philox(seed + batch, 0); });
  suspect(
      "The batch's number is used as the position in sequence 0, so the batches share most of "
      "their numbers. The order of the arguments is seed, sequence, position.",
      [=](int batch) { return Philox(seed, 0, batch); });
  suspect("Only the lower 32 bits of the seed are used. Keep it in a std::uint64_t.",
          [=](int batch) { return Philox(seed & UINT32_MAX, batch); });
  for (int threads = 32; threads <= 1024; threads *= 2) {
    suspect(
        "Every block repeats the points of block 0. The sequence must be the number of the "
        "batch, and not threadIdx.x.",
        [=](int batch) { return Philox(seed, batch % threads); });
  }
  suspect(
      "All points of a batch are the same, because the generator starts again for each. Call "
      "curand_init once for a batch, and give curand_uniform the address of that one state.",
      right, Drawing::restarts_for_each_point);
  suspect(
      "A point that is already outside leaves some of its coordinates undrawn, so later points "
      "get other numbers than the contract says. Draw every coordinate.",
      right, Drawing::stops_when_outside);
  const std::vector<int> found = hits.values();
  if (std::ranges::all_of(found, [&](int count) { return count > 0 && count <= job.points; })) {
    suspects.push_back(
        {"Check that the state is a curandStatePhilox4_32_10_t (curandState is "
         "another generator), that batch b starts at position 0 of sequence b, and "
         "that each coordinate is one unchanged result of curand_uniform.",
         [&] { return exactly(found); }});
  }
  expect_values(hits, hits_of(job, right), suspects);
}

Trial check_hits(Job job) {
  const Output<int> hits("hits", Shape{1, job.batches});
  Trial trial = run_trial(fmt::format("batches = {}, points = {}, dimensions = {} and seed = {}",
                                      job.batches, job.points, job.dimensions, job.seed),
                          [&] {
                            count_points_in_ball(hits.data(), job.batches, job.points,
                                                 job.dimensions, job.seed);
                          });
  expect_hits(hits, job);
  if (job.points > 0 && job.dimensions > 1) expect_computed_by_kernels(trial);
  return trial;
}

TEST(MonteCarlo, CountsThePointsInACircle) {
  check_hits({8, 100, 2});
  check_hits({2, 4, 2, 1});  // The page's example.
}

TEST(MonteCarlo, CountsInAnyNumberOfDimensions) {
  as_prerequisite([] { check_hits({8, 100, 2}); });
  for (const int dimensions : {3, 1, 5, 8, 16}) check_hits({20, 101, dimensions});
}

TEST(MonteCarlo, TakesAnyNumberOfBatchesAndPoints) {
  as_prerequisite([] { check_hits({8, 100, 2}); });
  for (const int batches : {1, 33, 257, 1031, 0}) check_hits({batches, 21, 2});
  for (const int points : {1, 1031, 0}) check_hits({5, points, 2});
  // Just enough for more than 1,024 blocks: with a block for each batch, more would take too long.
  int batches = 270'001;
  for (const report::Launch& launch : check_hits({1024, 1, 2}).launches) {
    batches = std::min<int>(batches, 1024 * 1025 / volume(launch.grid) + 1);
  }
  check_hits({batches, 1, 2});
}

TEST(MonteCarlo, UsesAllOfTheSeed) {
  as_prerequisite([] { check_hits({8, 100, 2}); });
  const std::vector<int> halves = random_integers(2, 1, 1 << 30);
  check_hits({8, 100, 2, static_cast<std::uint64_t>(halves[0]) << 33 | halves[1]});
  check_hits({8, 100, 2, 0});
}

TEST(MonteCarlo, SharesTheWorkAndWritesLittle) {
  require_simulator("count threads and stores");
  constexpr Job kJob{1024, 300, 2};
  constexpr std::uint64_t kBytesForEachBatch = 256;
  const Trial trial = as_prerequisite([&] { return check_hits(kJob); });
  expect_threads_at_least(trial, 1024, "The batches are independent. Give each its own thread.");
  const std::uint64_t bytes = total(trial, &report::Counters::global_store_bytes) +
                              8 * total(trial, &report::Counters::global_atomics);
  if (bytes > kBytesForEachBatch * kJob.batches) {
    fail(fmt::format("Kernels write {} bytes to global memory for each batch; the goal is at most "
                     "{}.\nKeep the generator's state, the points and the count in local "
                     "variables, and store the count once, after the loop.",
                     bytes / kJob.batches, kBytesForEachBatch),
         {trial.launches.back().location});
  }
  expect_no_leaks();
}

TEST(MonteCarlo, ThrowsIfALaunchIsRefused) {
  const Output<int> hits("hits", Shape{1, 8});
  expect_refused_launch_is_thrown([&] { count_points_in_ball(hits.data(), 8, 10, 2, 1); });
}

}  // namespace
}  // namespace warpwise::testing
