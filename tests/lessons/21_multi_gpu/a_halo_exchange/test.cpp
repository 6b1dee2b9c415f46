#include <fmt/ranges.h>

#include "exercise.hpp"
#include "heat.hpp"
#include "support/cuda_check.hpp"
#include "teamwork.hpp"
#include "testing/lesson.hpp"
#include "testing/test_state.hpp"

namespace warpwise::testing {
namespace {

using Devices = std::vector<int>;

constexpr const char* kPlate = "plate.cells";
constexpr int kSimulatedDevices = 3;

// Three simulated devices, or else the real ones. Returns how many there are.
int use_several_devices() {
  if (on_simulator()) use_profile(device_name(), kSimulatedDevices);
  int count = 0;
  CUDA_CHECK(cudaGetDeviceCount(&count));
  return count;
}

// The devices in turn, so that a single GPU gets all the strips.
Devices in_turn(int strips, int count) {
  Devices devices(strips);
  for (int strip = 0; strip < strips; ++strip) devices[strip] = strip % count;
  return devices;
}

void call_answer(const Output<float>& plate, int steps, const Devices& devices) {
  spread_heat({plate.data(), plate.shape().rows, plate.shape().cols}, steps, devices.data(),
              static_cast<int>(devices.size()));
}

std::string name_case(Shape shape, int steps, const Devices& devices) {
  return fmt::format("{}, steps = {} and devices = {{{}}}", to_string(shape), steps,
                     fmt::join(devices, ", "));
}

Trial check_heat(Shape shape, int steps, const Devices& devices) {
  const std::vector<float> start = random_values(shape.size(), 0, 100);
  const Output<float> plate(kPlate, shape, start, Memory::pinned);
  std::vector<float> result;
  Trial trial = run_trial(name_case(shape, steps, devices), [&] {
    call_answer(plate, steps, devices);
    result = plate.values();  // At once: the caller does not wait.
  });
  const int strips = static_cast<int>(devices.size());
  expect_values(kPlate, shape, result, after_steps(start, shape, steps),
                usual_mistakes(start, shape, steps, strips));
  Trial launches = trial;
  launches.timeline
      .clear();  // The result goes to the host, so a late upload is not a CPU's result.
  if (steps > 0) expect_computed_by_kernels(launches, plate.bytes(), plate.bytes());
  return trial;
}

Trial require_heat(Shape shape, int steps, const Devices& devices) {
  return as_prerequisite([&] { return check_heat(shape, steps, devices); });
}

void expect_current_device(int expected) {
  int current = 0;
  CUDA_CHECK(cudaGetDevice(&current));
  if (current == expected) return;
  fail(
      fmt::format("Device {} was current before spread_heat, and device {} is current after it.\n"
                  "Make a SavedDevice before the first cudaSetDevice.",
                  expected, current));
}

TEST(HaloExchange, SpreadsHeatInOneStrip) {
  for (const int steps : {1, 2, 3, 0}) check_heat({4, 5}, steps, {0});
  for (const Shape shape : {Shape{1, 1}, {33, 70}, {70, 1}}) check_heat(shape, 2, {0});
  check_heat({515, 521}, 1, {0});  // Over 1,024 blocks.
}

TEST(HaloExchange, SpreadsHeatFromStripToStrip) {
  const int count = use_several_devices();
  require_heat({4, 5}, 3, {0});
  for (const int steps : {1, 2, 3, 12}) check_heat({8, 5}, steps, in_turn(2, count));
  for (const int steps : {1, 2, 11, 0}) check_heat({12, 7}, steps, in_turn(3, count));
  set_detail(fmt::format("on {} device{}", count, count == 1 ? "" : "s"));
}

TEST(HaloExchange, DividesAnyPlateAmongAnyDevices) {
  const int count = use_several_devices();
  require_heat({12, 7}, 3, in_turn(3, count));
  for (const Shape shape : {Shape{8, 5}, {3, 4}, {4, 1}, {52, 67}})
    check_heat(shape, 5, in_turn(3, count));
  check_heat({21, 9}, 4, in_turn(kMostStrips, count));
  check_heat({11, 6}, 4, {0, 0, 0});
  check_heat({11, 6}, 4, {count - 1, count - 1, 0, count / 2});
  if (gpu_has_room_for(std::size_t{64} << 20)) check_heat({1'031, 1'021}, 9, in_turn(5, count));
}

TEST(HaloExchange, GivesEachDeviceItsStrips) {
  require_simulator("see which device did what");
  const int count = use_several_devices();
  for (const Devices& devices : {Devices{0, 1, 2}, Devices{2, 1}, Devices{1, 0, 1, 1}}) {
    const Trial trial = require_heat({97, 256}, 2, devices);
    expect_work_as_listed(trial, devices, count);
    expect_threads_at_least(trial, 128, "Give each cell of a strip a thread of its own.");
  }
}

TEST(HaloExchange, CopiesOnlyTheHalosBetweenSteps) {
  require_simulator("count what is copied");
  const int count = use_several_devices();
  constexpr Shape kShape{120, 16};
  constexpr int kSteps = 12;
  const Trial trial = require_heat(kShape, kSteps, in_turn(count, count));
  expect_rows_moved_at_most(trial, kPlate, kShape.cols * sizeof(float),
                            4 * kShape.rows + 8 * count * kSteps);
  note_missing_exchange(trial);
}

TEST(HaloExchange, RunsKernelsOnTwoDevicesAtOnce) {
  require_simulator("model a timeline");
  // On this slow card, a step of this plate takes far longer than the calls that queue it.
  use_profile("tesla-k80", 2);
  constexpr Shape kShape{1'024, 512};
  constexpr int kSteps = 4;
  require_heat({40, 8}, kSteps, {0, 1});  // Also, a kernel's first launch on a device is slow.
  const Output<float> plate(kPlate, kShape, std::vector<float>(kShape.size(), 50), Memory::pinned);
  const Trial trial =
      run_trial(name_case(kShape, kSteps, {0, 1}), [&] { call_answer(plate, kSteps, {0, 1}); });
  as_prerequisite([&] { expect_work_as_listed(trial, {0, 1}, 2); });
  set_detail(fmt::format("for {}% of their modelled time", expect_kernels_overlap(trial)));
}

TEST(HaloExchange, RestoresTheDeviceAndFreesWhatItAllocates) {
  require_simulator("see what is still allocated");
  const int count = use_several_devices();
  for (int device = 0; device < count; ++device) {
    CUDA_CHECK(cudaSetDevice(device));
    require_heat({12, 7}, 3, in_turn(count, count));
    expect_current_device(device);
  }
  expect_no_leaks();
}

TEST(HaloExchange, ThrowsIfALaunchOrAKernelFails) {
  require_simulator("make a launch fail");
  use_several_devices();
  const Output<float> plate(kPlate, {8, 5}, random_values(40, 0, 100), Memory::pinned);
  CUDA_CHECK(cudaSetDevice(1));
  const auto call = [&] { call_answer(plate, 2, {0, 2}); };
  expect_refused_launch_is_thrown(call);
  as_prerequisite([] { expect_current_device(1); });
  expect_failed_kernel_is_thrown(call);
}

// There is only one step, so no later halo exchange can report the failure.
TEST(HaloExchange, WaitsForEveryDevice) {
  require_simulator("make a kernel fail");
  constexpr Shape kShape{9, 5};
  const Devices devices = in_turn(kSimulatedDevices, use_several_devices());
  const Trial unharmed = require_heat(kShape, 1, devices);
  int number = 0;
  for (const report::Launch& launch : unharmed.launches) {
    ++number;
    use_several_devices();  // A failed kernel leaves its device unusable.
    const Output<float> plate(kPlate, kShape, random_values(kShape.size(), 0, 100), Memory::pinned);
    const auto call_with_fault = [&] {
      const Provoked provoked({.kernels_until_fault = number});
      call_answer(plate, 1, devices);
    };
    const Trial trial = run_trial(fmt::format("a kernel that fails on device {}", launch.device),
                                  call_with_fault, {.cuda_error = true, .any_damage = true});
    if (trial.thrown) continue;
    fail(
        "spread_heat returned as if all were well.\ncudaDeviceSynchronize reports only the errors "
        "of the current device. At the end, make each device current, and call "
        "CUDA_CHECK(cudaDeviceSynchronize()) for each.",
        {launch.location});
  }
}

}  // namespace
}  // namespace warpwise::testing
