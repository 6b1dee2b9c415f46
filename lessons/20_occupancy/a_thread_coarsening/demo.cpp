// Draws the potential of a ring of atoms whose charges are alternately positive and negative.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

#include "exercise.hpp"
#include "support/demo_checks.hpp"
#include "support/device_buffer.hpp"
#include "support/picture.hpp"

int main() try {
  constexpr int kRows = 160;
  constexpr int kCols = 240;
  constexpr int kAtoms = 10;
  std::vector<ChargedAtom> atoms(kAtoms);
  for (int i = 0; i < kAtoms; ++i) {
    const float angle = 2 * std::numbers::pi_v<float> * i / kAtoms;
    atoms[i] = {120 + 80 * std::cos(angle), 80 + 50 * std::sin(angle), 8,
                i % 2 == 0 ? 6.0F : -6.0F};
  }

  std::vector<float> potential(kRows * kCols, NAN);
  const warpwise::DeviceBuffer<ChargedAtom> device_atoms(atoms.data(), atoms.size());
  warpwise::DeviceBuffer<float> device_potential(potential.data(), potential.size());
  potential_map(device_atoms.data(), kAtoms, device_potential.data(), kRows, kCols);
  device_potential.download(potential.data());

  std::vector<float> levels(potential.size());
  std::ranges::transform(potential, levels.begin(), [](float value) { return 0.5F + value; });
  warpwise::save_pictures("20a_thread_coarsening.bmp",
                          {warpwise::grey_picture(levels, kCols, kRows)});

  const auto expected = [&](int i) {
    const int row = i / kCols;
    const int col = i % kCols;
    double sum = 0;
    for (const ChargedAtom& atom : atoms) {
      sum += atom.charge / std::hypot(col - atom.x, row - atom.y, atom.z);
    }
    return sum;
  };
  if (!warpwise::check_values("The map", potential, expected, 1e-4)) return 1;
  std::printf("The map is right. Positive potentials are light, and negative ones are dark.\n");
} catch (const warpwise::CudaError& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
