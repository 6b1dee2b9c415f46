#include <algorithm>

#include "exercise.hpp"
#include "testing/lesson.hpp"

namespace warpwise::testing {
namespace {

// If the matrices are one tile each, tiles at the same address give the square of one factor.
std::vector<Suspect> overwritten_tile(const Input<float>& a, const Input<float>& b,
                                      ProductShape shape, int tile) {
  if (shape.m != tile || shape.n != tile || shape.k != tile) return {};
  const auto squared = [shape](const Input<float>& factor) {
    return Suspect{
        fmt::format("This is {0} * {0}: one tile has overwritten the other. All extern __shared__ "
                    "arrays start at the same address, so declare one, and divide it with "
                    "pointers.",
                    factor.name()),
        [&factor, shape] { return product_of(factor.values(), factor.values(), shape); }};
  };
  return {squared(a), squared(b)};
}

Trial check_product(ProductShape shape, int tile) {
  const Input<float> a("a", shape.a());
  const Input<float> b("b", shape.b());
  const Output<float> c("c", shape.c());
  Trial trial = run_trial(
      fmt::format("{} and tile = {}", to_string(shape), tile),
      [&] { multiply_with_tile(a.data(), b.data(), c.data(), shape.m, shape.n, shape.k, tile); },
      {.findings = {"uninitialized"}});  // expect_full_tiles() reports it.
  expect_no_gap_in_tiles(trial, "A thread outside c must still load, and reach every barrier.");
  expect_values(c, product_of(a.values(), b.values(), shape), overwritten_tile(a, b, shape, tile));
  if (shape.k > 0) expect_computed_by_kernels(trial);
  return trial;
}

Trial require_whole_tiles(int tile) {
  return as_prerequisite([=] { return check_product({2 * tile, 3 * tile, 2 * tile}, tile); });
}

TEST(RunTimeTile, MultipliesMatricesOfWholeTiles) {
  for (const int tile : {4, 16, 5, 32, 1}) {
    check_product({tile, tile, tile}, tile);
    check_product({tile, 2 * tile, 3 * tile}, tile);
  }
}

TEST(RunTimeTile, MultipliesRaggedMatricesWithEveryTile) {
  require_whole_tiles(4);
  for (int tile = 1; tile <= 32; ++tile) check_product({tile + 2, 2 * tile + 1, tile + 3}, tile);
  for (const ProductShape shape : product_shapes()) check_product(shape, 12);
  check_product({2, 2'051, 3}, 2);  // Over 1,024 blocks.
}

TEST(RunTimeTile, CopesWithEmptyMatrices) {
  require_whole_tiles(4);
  const ProductShape shapes[] = {{0, 4, 3}, {2, 0, 3}, {2, 4, 0}};
  for (const ProductShape shape : shapes) check_product(shape, 4);
}

TEST(RunTimeTile, UsesLittleSharedMemoryForSmallTiles) {
  require_simulator("see a launch's shared memory");
  for (const int tile : {4, 1, 11}) {
    const std::uint64_t needed = 2 * sizeof(float) * tile * tile;
    for (const report::Launch& launch : require_whole_tiles(tile).launches) {
      if (launch.shared_bytes <= 4 * needed) continue;
      fail(fmt::format("Each block has {} bytes of shared memory. Two tiles need {}, and the goal "
                       "is at most {}.\nUse dynamic shared memory, and give the launch the bytes "
                       "that one block needs for this tile.",
                       launch.shared_bytes, needed, 4 * needed),
           {launch.location});
    }
  }
}

TEST(RunTimeTile, LoadsLessWithLargerTiles) {
  for (const int tile : {4, 15, 32}) {
    const Trial trial = require_whole_tiles(tile);
    const std::uint64_t terms = (2 * tile) * (3 * tile) * (2 * tile);
    expect_global_loads_at_most(trial, 3 * sizeof(float) * terms / tile,
                                "Use tiles of the side that the caller asks for, and let a block "
                                "load each element of a tile only once.");
  }
}

TEST(RunTimeTile, ThreadsCooperateThroughSharedMemory) {
  const Trial trial = require_whole_tiles(24);
  // A quarter of the input, because one factor may stay in registers.
  expect_at_least(trial, &report::Counters::shared_load_bytes, trial.input_bytes / 4,
                  "bytes read from shared memory",
                  "Keep the tiles in shared memory, where the whole block can use them.");
  expect_threads_at_least(trial, 128, "Give each tile of c a block of many threads.");
}

TEST(RunTimeTile, ThrowsIfTheLaunchIsRefused) {
  const Input<float> a("a", {4, 4});
  const Input<float> b("b", {4, 4});
  const Output<float> c("c", {4, 4});
  expect_refused_launch_is_thrown(
      [&] { multiply_with_tile(a.data(), b.data(), c.data(), 4, 4, 4, 4); });
}

}  // namespace
}  // namespace warpwise::testing
