#include "testing/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/ceil_div.hpp"

namespace warpwise::testing {
namespace {

constexpr int kMapRows = 8;
constexpr int kMapCols = 64;

bool all_right(const std::vector<Cell>& cells) {
  return std::all_of(cells.begin(), cells.end(), [](Cell cell) { return cell == Cell::right; });
}

// A mark that stands for several cells shows the worst of them, so one bad cell is never lost.
Cell worse(Cell left, Cell right) {
  if (left == Cell::wrong || right == Cell::right) return left;
  return right;
}

// A power of two, so that the edges of blocks fall between marks.
int cells_per_mark(int cells, int most_marks) {
  return static_cast<int>(std::bit_ceil<unsigned>(ceil_div(cells, most_marks)));
}

std::string count_cells(const std::vector<Cell>& cells, const std::string& name) {
  const std::size_t wrong = std::count(cells.begin(), cells.end(), Cell::wrong);
  const std::size_t unwritten = std::count(cells.begin(), cells.end(), Cell::unwritten);
  std::string text = fmt::format("{} has {} right", name, cells.size() - wrong - unwritten);
  if (wrong > 0) text += fmt::format("{} {} wrong", unwritten > 0 ? "," : " and", wrong);
  if (unwritten > 0) text += fmt::format(" and {} never written", unwritten);
  return text + ".";
}

// Six digits, or as many more as it takes to tell the two values apart.
std::string contrast(double actual, double expected) {
  int digits = 6;
  const auto show = [&](double value) {
    const bool whole = value == std::trunc(value) && std::abs(value) < 0x1p53;
    return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits);
  };
  while (digits < 17 && show(actual) == show(expected)) ++digits;
  return fmt::format("is {} but should be {}", std::isnan(actual) ? "NaN" : show(actual),
                     show(expected));
}

}  // namespace

std::vector<Cell> classify(const Observed& observed, const Reference& reference) {
  std::vector<Cell> cells(observed.values.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const double actual = observed.values[i];
    const double expected = reference.values[i];
    const bool close = actual == expected || std::abs(actual - expected) <= reference.tolerances[i];
    cells[i] = close ? Cell::right : Cell::wrong;
    if (observed.written[i] == 0) cells[i] = Cell::unwritten;
  }
  return cells;
}

std::string name_element(const std::string& name, Shape shape, std::size_t index) {
  if (shape.rows <= 1) return fmt::format("{}[{}]", name, index);
  return fmt::format("{}[{}] (row {}, column {})", name, index, index / shape.cols,
                     index % shape.cols);
}

std::string draw_map(const std::vector<Cell>& cells, Shape shape) {
  const Shape mark{cells_per_mark(shape.rows, kMapRows), cells_per_mark(shape.cols, kMapCols)};
  std::string map;
  for (int top = 0; top < shape.rows; top += mark.rows) {
    std::vector<Cell> line(ceil_div(shape.cols, mark.cols), Cell::right);
    for (int row = top; row < std::min(top + mark.rows, shape.rows); ++row) {
      for (int col = 0; col < shape.cols; ++col) {
        Cell& shown = line[col / mark.cols];
        shown = worse(shown, cells[static_cast<std::size_t>(row) * shape.cols + col]);
      }
    }
    map += shape.rows > 1
               ? fmt::format("  row {:<{}}  ", top, std::to_string(shape.rows - 1).size())
               : "  ";
    for (const Cell cell : line) map += static_cast<char>(cell);
    map += '\n';
  }
  map += "  (. right   X wrong   _ never written";
  if (mark.size() > 1 && shape.rows == 1) map += fmt::format("; a mark is {} elements", mark.cols);
  if (mark.size() > 1 && shape.rows > 1) {
    map += fmt::format("; a mark is {} high, {} wide", mark.rows, mark.cols);
  }
  return map + ")";
}

std::optional<std::string> describe_mismatch(const Observed& observed, const Reference& reference,
                                             const std::vector<Suspect>& suspects) {
  const std::vector<Cell> cells = classify(observed, reference);
  if (all_right(cells)) return std::nullopt;

  const std::size_t first =
      std::find_if(cells.begin(), cells.end(), [](Cell cell) { return cell != Cell::right; }) -
      cells.begin();
  const std::string fact =
      cells[first] == Cell::wrong
          ? contrast(observed.values[first], reference.values[first])
          : fmt::format("was never written; it should be {:.6g}", reference.values[first]);
  std::string text =
      fmt::format("{} {}.", name_element(observed.name, observed.shape, first), fact);
  if (cells.size() > 1) {
    text = fmt::format("{}\n\n{}\n\n{}", count_cells(cells, observed.name),
                       draw_map(cells, observed.shape), text);
  }

  for (const Suspect& suspect : suspects) {
    const Reference result = suspect.result();
    if (result.values.size() == cells.size() && all_right(classify(observed, result))) {
      return text + '\n' + suspect.explanation;
    }
  }
  const std::string reading = likely_reading(observed, reference, cells);
  return reading.empty() ? text : text + '\n' + reading;
}

}  // namespace warpwise::testing
