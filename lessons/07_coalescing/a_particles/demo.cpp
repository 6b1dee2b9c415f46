// Throws particles up like a fountain, and draws where they are after every third step.
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

constexpr int kCount = 32;  // A multiple of 32, so the state needs no extra room.
constexpr int kSteps = 120;
constexpr int kWidth = 72;
constexpr int kHeight = 16;
// With powers of two, and speeds that are short binary fractions, nothing is rounded.
constexpr float kGravity = 8;
constexpr float kSeconds = 1.0F / 16;

float height_after_all_steps(Particle particle) {
  for (int step = 0; step < kSteps; ++step) {
    particle.speed_y -= kGravity * kSeconds;
    particle.y += particle.speed_y * kSeconds;
    if (particle.y < 0) particle.speed_y = -particle.speed_y;
    particle.y = std::abs(particle.y);
  }
  return particle.y;
}

}  // namespace

int main() try {
  std::vector<Particle> start(kCount);
  for (int i = 0; i < kCount; ++i) start[i] = {0, 0, 0, 9 + i / 64.0F, 14.5F + i / 32.0F, 0, 1, 0};
  warpwise::DeviceBuffer<Particle> particles(start.data(), kCount);
  warpwise::DeviceBuffer<float> state(kCount * kParticleFloats);
  pack_particles(particles.data(), state.data(), kCount);

  std::vector<std::string> lines(kHeight, std::string(kWidth, ' '));
  std::vector<Particle> now(kCount);
  for (int step = 1; step <= kSteps; ++step) {
    step_particles(state.data(), kCount, kGravity, kSeconds);
    if (step % 3 != 0) continue;
    unpack_particles(state.data(), particles.data(), kCount);
    particles.download(now.data());
    for (const Particle& particle : now) {
      const bool shown =
          particle.x >= 0 && particle.x < kWidth && particle.y >= 0 && particle.y < kHeight;
      if (shown)
        lines[kHeight - 1 - static_cast<int>(particle.y)][static_cast<int>(particle.x)] = '*';
    }
  }
  for (const std::string& line : lines) std::printf("%s\n", line.c_str());
  std::printf("%s\n", std::string(kWidth, '=').c_str());

  std::vector<float> heights(kCount);
  for (int i = 0; i < kCount; ++i) heights[i] = now[i].y;
  const auto expected = [&](int i) { return height_after_all_steps(start[i]); };
  if (!warpwise::check_values("The list of heights", heights, expected)) return 1;
  std::printf("After %d steps, all %d particles have the right height.\n", kSteps, kCount);
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
