#include "../overlap.hpp"
#include "testing/lesson.hpp"
#include "testing/printed.hpp"
#include "testing/program.hpp"

namespace warpwise::testing {
namespace {

// Printing two decimals moves a value by 0.005, and float's rounding by less than 0.0002.
constexpr double kTolerance = 0.006;

struct Video {
  int frames;
  int pixels;
  std::vector<float> values;

  ProgramCall call(std::size_t device_bytes = 0) const {
    return {.input = fmt::format("{} {}\n{}", frames, pixels, line_of(values)),
            .device_bytes = device_bytes};
  }

  // The average of `count` frames, each of which `frame_at` chooses.
  Reference average(int count, const std::function<int(int)>& frame_at) const {
    std::vector<double> sums(pixels);
    for (int step = 0; step < count; ++step) {
      const float* frame = &values[static_cast<std::size_t>(frame_at(step)) * pixels];
      for (int i = 0; i < pixels; ++i) sums[i] = 0.75 * sums[i] + 0.25 * frame[i];
    }
    return {sums, std::vector(pixels, kTolerance)};
  }
};

const Video example{3, 2, {8, 16, 8, 0, 40, 16}};

Video random_video(int frames, int pixels) {
  const std::vector<int> values = random_integers(frames * pixels, 0, 255);
  return {frames, pixels, {values.begin(), values.end()}};
}

ProgramRun check_video(const std::string& name, const Video& video, std::size_t device_bytes = 0) {
  ProgramRun run = run_program(name, video.call(device_bytes));
  expect_values("average", {1, video.pixels},
                expect_numbers(run.output, video.pixels, "the pixels of the average"),
                video.average(video.frames, std::identity()),
                {{"This is the average without the last frame.",
                  [&] { return video.average(video.frames - 1, std::identity()); }},
                 {"This is the result if every frame is frame 0. Does the source of the copy move?",
                  [&] { return video.average(video.frames, [](int) { return 0; }); }}});
  expect_computed_by_kernels(run, video.values.size() * sizeof(float),
                             video.pixels * sizeof(float));
  return run;
}

ProgramRun check_example() { return check_video("the example of the page", example); }

ProgramRun check_size(int frames, int pixels) {
  return check_video(fmt::format("{} frame{} of {} pixel{}", frames, frames == 1 ? "" : "s", pixels,
                                 pixels == 1 ? "" : "s"),
                     random_video(frames, pixels));
}

Spans timeline_of_ten_frames(int pixels) {
  require_simulator("model a timeline");
  use_profile("t4");
  return as_prerequisite([=] { return check_size(10, pixels); }).timeline;
}

bool is_host_wait(const Span& span) {
  return span.activity >= Activity::wait_for_device || span.name == "cudaMemcpy";
}

// Clearing the average with a kernel, or a warm-up, may add a wait or two.
void expect_no_waits_between_frames(Spans timeline) {
  const auto is_kernel = [](const Span& span) { return span.activity == Activity::kernel; };
  timeline.erase(std::find_if(timeline.rbegin(), timeline.rend(), is_kernel).base(),
                 timeline.end());
  timeline.erase(timeline.begin(), std::ranges::find_if(timeline, is_kernel));
  std::erase_if(timeline, std::not_fn(is_host_wait));
  if (timeline.size() <= 2) return;
  fail(
      fmt::format("The host waits {} times between the first kernel and the last, for example in "
                  "this {}.\nQueue all the frames with asynchronous calls. To make one stream wait "
                  "for another, use cudaEventRecord and cudaStreamWaitEvent.",
                  timeline.size(), timeline.back().name),
      {timeline.back().location});
}

Failure obstacle_in(const Spans& work) {
  const auto is_frame = [](const Span& span) { return span.activity == Activity::upload; };
  const auto copy = std::find_if(work.rbegin(), work.rend(), is_frame);
  if (copy == work.rend()) return {"No frame is copied to the device. Use cudaMemcpyAsync."};
  if (copy->pageable) {
    return {
        "This copy uses pageable memory, so the host waits for it and it overlaps nothing. Keep "
        "the frames in memory from cudaMallocHost.",
        {copy->location}};
  }
  if (std::ranges::count_if(work, is_frame) <= 2) {
    return {"This copies many frames at once. Give each frame its own copy.", {copy->location}};
  }
  const Span& kernel = *std::find_if_not(work.rbegin(), work.rend(), is_copy);
  if (copy->stream == 0 || kernel.stream == 0) {
    return {
        "This goes to the default stream (0 above), whose work cannot overlap that of any stream "
        "from cudaStreamCreate. Give it a stream of your own.",
        {copy->stream == 0 ? copy->location : kernel.location}};
  }
  return {
      "The copy of the next frame does not start until this kernel has finished. Is that copy in "
      "the kernel's stream? Or does it wait because it needs the same device buffer? Use two.",
      {kernel.location}};
}

TEST(Pipeline, AveragesTheExample) { check_example(); }

TEST(Pipeline, AveragesVideosOfAnySize) {
  as_prerequisite(check_example);
  // The last has more blocks than a block may have threads.
  for (const auto& [frames, pixels] :
       {std::pair{1, 1}, {2, 257}, {7, 1025}, {41, 33}, {1, 263'003}})
    check_size(frames, pixels);
}

TEST(Pipeline, SharesAFrameAmongThreads) {
  require_simulator("count threads");
  expect_threads_at_least(as_prerequisite([] { return check_size(2, 10'007); }), 512,
                          "Give each pixel a thread of its own.");
}

TEST(Pipeline, QueuesAllFramesWithoutWaiting) {
  expect_no_waits_between_frames(timeline_of_ten_frames(100));
}

TEST(Pipeline, OverlapsCopiesAndKernels) {
  // On a T4, copying such a frame takes longer than queueing it, so the device sets the pace.
  Spans work = timeline_of_ten_frames(40'000);
  as_prerequisite([&] { expect_no_waits_between_frames(work); });
  std::erase_if(work, std::not_fn(is_work));
  const std::ptrdiff_t kernels = std::ranges::count(work, Activity::kernel, &Span::activity);
  const std::ptrdiff_t hidden = count_hidden_kernels(work);
  set_detail(fmt::format("{} of {} kernels, modelled", hidden, kernels));
  if (2 * hidden >= kernels) return;
  const Failure obstacle = obstacle_in(work);
  fail(fmt::format("In the modelled timeline, {} of the {} kernels overlap a copy; the goal is at "
                   "least half.\n\n{}\n\n{}",
                   hidden, kernels, draw_timeline(work), obstacle.message),
       obstacle.locations);
}

TEST(Pipeline, NeedsDeviceMemoryForOnlySixFrames) {
  constexpr int kPixels = 1024;
  require_simulator("pretend to have less memory");
  as_prerequisite(check_example);
  check_video("24 frames of 1024 pixels, on a card whose memory holds only 6 such frames",
              random_video(24, kPixels), 6 * kPixels * sizeof(float));
}

TEST(Pipeline, FreesWhatItAllocates) { expect_no_leaks(as_prerequisite(check_example)); }

TEST(Pipeline, ReportsCudaErrors) { expect_cuda_errors_are_reported(example.call()); }

}  // namespace
}  // namespace warpwise::testing
