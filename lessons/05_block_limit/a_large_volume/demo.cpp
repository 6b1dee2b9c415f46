// Crops a ball out of a volume and prints its slices. Then crops a box that is very deep.
#include <cmath>
#include <cstdio>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"

namespace {

// Each voxel of the input holds its distance from the point (20, 12, 8).
float distance_at(int x, int y, int z) { return std::hypot(x - 20, y - 12, z - 8); }

// Voxel `i` of the box of this `size` that starts at `corner`.
float voxel_of(int i, VolumeSize size, Voxel corner) {
  const int row = i / size.width;
  return distance_at(corner.x + i % size.width, corner.y + row % size.height,
                     corner.z + row / size.height);
}

std::vector<float> cropped(VolumeSize in_size, VolumeSize box, Voxel corner) {
  std::vector<float> values(in_size.width * in_size.height * in_size.depth);
  for (int i = 0; i < std::ssize(values); ++i) values[i] = voxel_of(i, in_size, {0, 0, 0});
  const warpwise::DeviceBuffer<float> in(values.data(), values.size());
  values.assign(box.width * box.height * box.depth, NAN);
  warpwise::DeviceBuffer<float> out(values.data(), values.size());
  crop_volume(in.data(), in_size, out.data(), box, corner);
  out.download(values.data());
  return values;
}

bool is_right(const char* name, const std::vector<float>& values, VolumeSize box, Voxel corner) {
  return warpwise::check_values(name, values, [&](int i) { return voxel_of(i, box, corner); });
}

void print_slices(const std::vector<float>& values, VolumeSize size) {
  for (int y = 0; y < size.height; ++y) {
    for (int z = 0; z < size.depth; ++z) {
      for (int x = 0; x < size.width; ++x) {
        const float distance = values[(z * size.height + y) * size.width + x];
        std::putchar(std::isnan(distance) ? '_' : (distance < 3.3F ? '#' : '.'));
      }
      std::putchar(z + 1 < size.depth ? ' ' : '\n');
    }
  }
}

}  // namespace

int main() try {
  const VolumeSize box{9, 7, 7};
  const Voxel corner{16, 9, 5};
  const std::vector<float> ball = cropped({40, 30, 20}, box, corner);
  std::printf("The 7 slices of a box around a ball (# ball, . air, _ never written):\n");
  print_slices(ball, box);
  if (!is_right("The box", ball, box, corner)) return 1;

  const VolumeSize deep{1, 1, 100'000};
  if (!is_right("The deep box", cropped({2, 2, 100'003}, deep, {1, 1, 3}), deep, {1, 1, 3}))
    return 1;
  std::printf("This box is right, and so is one of 100,000 slices.\n");
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
