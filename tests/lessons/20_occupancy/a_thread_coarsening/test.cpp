#include <algorithm>
#include <cmath>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

using Atoms = std::vector<ChargedAtom>;
using report::Counters;

constexpr Shape kSmallMap{3, 5};
constexpr Shape kMeasuredMap{64, 1024};
constexpr int kMeasuredAtoms = 256;

// Positions are multiples of 1/16, so every way of subtracting them from a point's is exact.
Atoms random_atoms(int count, Shape map) {
  const std::vector<int> x = random_integers(count, -16, 16 * map.cols);
  const std::vector<int> y = random_integers(count, -16, 16 * map.rows);
  const std::vector<float> z = random_values(count, 0.5, 3);
  const std::vector<float> charge = random_values(count);
  Atoms atoms(count);
  for (int i = 0; i < count; ++i) atoms[i] = {x[i] / 16.0F, y[i] / 16.0F, z[i], charge[i]};
  return atoms;
}

// Of a large job only every 61st point is computed; the others need only have been written.
Reference potentials_of(const Atoms& atoms, Shape map) {
  constexpr int kRoundingsInATerm = 12;
  const std::size_t stride = map.size() * atoms.size() > 4'000'000 ? 61 : 1;
  Reference reference{std::vector<double>(map.size()), std::vector<double>(map.size(), INFINITY)};
  for (std::size_t i = 0; i < map.size(); i += stride) {
    const int row = i / map.cols;
    const int col = i % map.cols;
    double magnitude = 0;
    for (const ChargedAtom& atom : atoms) {
      const double dx = col - atom.x, dy = row - atom.y, dz = atom.z;
      const double term = atom.charge / std::sqrt(dx * dx + dy * dy + dz * dz);
      reference.values[i] += term;
      magnitude += std::abs(term);
    }
    reference.tolerances[i] = rounding_bound(atoms.size() + kRoundingsInATerm, magnitude);
  }
  return reference;
}

// The usual readings of wrong values assume one point for each thread.
void expect_each_point_computed(const Output<float>& potential, const Reference& right) {
  const std::vector<float> found = potential.values();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::abs(found[i] - right.values[i]) <= right.tolerances[i]) continue;
    if (i == 0) return;
    const std::string point = name_element("potential", potential.shape(), i);
    if (is_poison(&found[i], sizeof(float))) {
      fail(point +
           " was never written.\nA block covers its threads times the coarsening factor. Use that "
           "size both for the grid and for a block's first point, and check the bounds for each "
           "of a thread's points separately.");
    }
    if (std::count(found.begin(), found.begin() + i, found[i]) == 0) return;
    fail(
        fmt::format("{} is {:.6g} but should be {:.6g}.\nAn earlier point has exactly that value. "
                    "Each of a thread's sums needs the distance from its own point.",
                    point, found[i], right.values[i]));
  }
}

Trial check_map(Shape map, const Atoms& values) {
  const int count = static_cast<int>(values.size());
  const Input<ChargedAtom> atoms("atoms", Shape{1, count}, values);
  const Output<float> potential("potential", map);
  Trial trial = run_trial(fmt::format("{}, and count = {}", to_string(map), count), [&] {
    potential_map(atoms.data(), count, potential.data(), map.rows, map.cols);
  });
  const auto suspect = [&](const char* explanation, void (*change)(ChargedAtom&)) {
    return Suspect{explanation, [&, change] {
                     Atoms changed = values;
                     std::ranges::for_each(changed, change);
                     return potentials_of(changed, map);
                   }};
  };
  const Reference right = potentials_of(values, map);
  expect_each_point_computed(potential, right);
  expect_values(potential, right,
                {suspect("An atom's x belongs with the column, and its y with the row.",
                         [](ChargedAtom& atom) { std::swap(atom.x, atom.y); }),
                 suspect("The distance leaves out z, the atom's height above the map.",
                         [](ChargedAtom& atom) { atom.z = 0; })});
  // Loads from constant memory are not counted, so none are demanded.
  if (count > 0) expect_computed_by_kernels(trial, 0, trial.output_bytes);
  return trial;
}

Trial check_map(Shape map, int count) { return check_map(map, random_atoms(count, map)); }

// All tests of counters judge the same call, so it is made once.
const Trial& measured_trial() {
  require_simulator("count loads and threads");
  static const Trial trial = as_prerequisite([] {
    check_map({7, 301}, 3);  // A wrong answer then fails without the long wait.
    return check_map(kMeasuredMap, kMeasuredAtoms);
  });
  return trial;
}

TEST(PotentialMap, AddsUpTheAtoms) {
  check_map(kSmallMap, 3);
  check_map({1, 3}, Atoms{{0, 2, 1, 6}, {2, 0, 2, -4}});  // The page's example.
  for (const int count : {1, 33, 257, 4099, 0}) check_map(kSmallMap, count);
}

TEST(PotentialMap, FillsMapsOfAnySize) {
  as_prerequisite([] { check_map(kSmallMap, 3); });
  for (const Shape map : matrix_shapes()) check_map(map, 3);
  check_map({4099, 3}, 1);  // More than 1,024 blocks of up to four rows.
  check_map({0, 5}, 3);
  check_map({5, 0}, 3);
}

TEST(PotentialMap, UsesEachLoadForSeveralPoints) {
  constexpr double kMostBytes = 5;
  const Trial& trial = measured_trial();
  const double points = kMeasuredMap.size();
  const double bytes =
      (total(trial, &Counters::global_load_bytes) + total(trial, &Counters::shared_load_bytes)) /
      (points * kMeasuredAtoms);
  double threads = 1;
  for (const report::Launch& launch : trial.launches) {
    threads = std::max(threads, working_threads(launch));
  }
  if (bytes > kMostBytes) {
    fail(fmt::format("For each pair of a point and an atom, threads load {:.3g} bytes from global "
                     "and shared memory; the goal is at most {}.\n{}",
                     bytes, kMostBytes,
                     points / threads < 3.5
                         ? "An atom has 16 bytes, so a thread must use each atom that it loads "
                           "for at least four points of the map."
                         : "A thread has enough points, but does not use one load for all of them. "
                           "The loop over the atoms must be the outer loop, and the sums must be "
                           "local variables."),
         {trial.launches.back().location});
  }
  if (points / threads < 1.5) {
    note(
        "Your kernel meets the goal for loads with one point for each thread. Thread coarsening "
        "would also save arithmetic, because the points of a row share part of each distance.");
  }
  set_detail(fmt::format("{:.3g} bytes for each pair", bytes));
}

TEST(PotentialMap, KeepsEnoughThreads) {
  expect_threads_at_least(measured_trial(), 2048, "Give each thread only a few points.");
}

TEST(PotentialMap, StoresAreCoalesced) {
  Trial trial = measured_trial();
  for (report::Launch& launch : trial.launches) {
    std::erase_if(launch.sites, [](const auto& site) { return site.buffer != "potential"; });
  }
  expect_coalesced(trial, 1.25,
                   "Neighbouring threads should store neighbouring points. Put the columns of one "
                   "thread blockDim.x apart, or give it several rows of one column.");
}

TEST(PotentialMap, FreesItsMemoryAndThrowsIfALaunchIsRefused) {
  require_simulator("find leaks and make a launch fail");
  as_prerequisite([] { check_map(kSmallMap, 3); });
  expect_no_leaks();
  const Input<ChargedAtom> atoms("atoms", Shape{1, 3}, random_atoms(3, kSmallMap));
  const Output<float> potential("potential", kSmallMap);
  expect_refused_launch_is_thrown(
      [&] { potential_map(atoms.data(), 3, potential.data(), kSmallMap.rows, kSmallMap.cols); });
}

}  // namespace
}  // namespace warpwise::testing
