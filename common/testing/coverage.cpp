#include "testing/coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpwise::testing {
namespace {

// The size of the top left corner, if the right cells fill it and nothing else.
std::optional<Shape> right_corner(const std::vector<Cell>& cells, Shape shape) {
  const auto is_right = [&](int row, int col) {
    return cells[static_cast<std::size_t>(row) * shape.cols + col] == Cell::right;
  };
  Shape corner;
  while (corner.rows < shape.rows && is_right(corner.rows, 0)) ++corner.rows;
  while (corner.cols < shape.cols && is_right(0, corner.cols)) ++corner.cols;
  const std::size_t right = std::count(cells.begin(), cells.end(), Cell::right);
  if (right == 0 || right != corner.size()) return std::nullopt;
  for (int row = 0; row < corner.rows; ++row) {
    for (int col = 0; col < corner.cols; ++col) {
      if (!is_right(row, col)) return std::nullopt;
    }
  }
  return corner;
}

Shape turned(Shape shape) { return {shape.cols, shape.rows}; }

Shape flattened(Shape shape) { return {1, static_cast<int>(shape.size())}; }

bool covers(Shape grid, Shape block, Shape shape) {
  return std::int64_t{grid.rows} * block.rows >= shape.rows &&
         std::int64_t{grid.cols} * block.cols >= shape.cols;
}

// `grid` is missing on a GPU, where the launch is not known.
std::string read_corner(Shape corner, Shape shape, Shape block, std::optional<Shape> grid) {
  const bool enough_blocks = grid && covers(*grid, block, shape);
  if (grid && !enough_blocks && covers(turned(*grid), block, shape) &&
      covers(*grid, block, corner)) {
    return fmt::format(
        "The work stops after {}. The grid would cover the matrix if its x and y changed places: "
        "they must mean the same in the launch as in the kernel.",
        to_string(corner));
  }

  const auto ends_after_whole_blocks = [](int edge, int size, int side) {
    return edge == size || edge == size / side * side;
  };
  if (!enough_blocks && ends_after_whole_blocks(corner.rows, shape.rows, block.rows) &&
      ends_after_whole_blocks(corner.cols, shape.cols, block.cols)) {
    return "The last, partly filled block is missing. Round the number of blocks up, not down.";
  }

  if (corner.rows != std::min(shape.rows, block.rows) ||
      corner.cols != std::min(shape.cols, block.cols)) {
    return "";
  }
  const std::string fact = "Only the first block's part is right";
  if (enough_blocks) return fact + ", though there are enough blocks. Does the index use blockIdx?";
  if (grid && grid->size() == 1) return fact + ": the grid has only one block.";
  return fact + ". Either the grid is too small, or the index leaves out blockIdx.";
}

}  // namespace

std::string read_grid_edge(const Observed& observed, const std::vector<Cell>& cells) {
  const Shape shape = observed.shape;
  const auto corner = shape.rows > 1 ? right_corner(cells, shape) : std::nullopt;
  const auto prefix = right_corner(cells, flattened(shape));

  std::string reading;
  const auto consider = [&](std::optional<Shape> right, Shape whole, Shape block,
                            std::optional<Shape> grid) {
    if (reading.empty() && right) reading = read_corner(*right, whole, block, grid);
  };
  if (observed.launch) {
    // The kernel may take its row from y, or from x, or treat the matrix as one line.
    const auto [grid, block] = *observed.launch;
    consider(corner, shape, block, grid);
    consider(corner, shape, turned(block), turned(grid));
    if (grid.rows == 1) consider(prefix, flattened(shape), flattened(block), grid);
  } else {
    for (const int side : {16, 32}) consider(corner, shape, {side, side}, std::nullopt);
    for (const int size : {256, 128, 512, 1024})
      consider(prefix, flattened(shape), {1, size}, std::nullopt);
  }
  return reading;
}

std::string read_other_edge(Shape shape, const std::vector<Cell>& cells) {
  // Right values that end in written, wrong ones may as well come from a wrong row length.
  if (std::count(cells.begin(), cells.end(), Cell::wrong) > 0) return "";
  if (const auto corner = shape.rows > 1 ? right_corner(cells, shape) : std::nullopt) {
    return fmt::format(
        "The work stops after {}. Do the grid and the bounds check cover the whole matrix, with x "
        "and y "
        "the same way round as in the kernel?",
        to_string(*corner));
  }
  const auto prefix = right_corner(cells, flattened(shape));
  if (!prefix) return "";
  return fmt::format(
      "The work stops after {} of {} elements. Check the size of the grid, the bounds check, and "
      "that "
      "sizes of copies are in bytes.",
      prefix->cols, cells.size());
}

}  // namespace warpwise::testing
