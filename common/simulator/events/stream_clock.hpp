/// @file
/// A vector clock whose cost does not grow with the number of streams.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

namespace warpwise::events {

/// For each stream, how many pieces of its work are known to have finished.
///
/// The counts lie in a tree whose nodes never change and are shared between clocks. So a copy costs
/// nothing, and an operation on two clocks visits only the nodes in which they differ.
class StreamClock {
 public:
  std::uint64_t operator[](std::size_t stream) const {
    const Node* node = root_.get();
    for (std::size_t path = stream / kCounts; node && path != 0; path = (path - 1) / kChildren)
      node = node->children[(path - 1) % kChildren].get();
    return node ? node->counts[stream % kCounts] : 0;
  }

  /// Counts one more piece of the stream's work.
  void tick(std::size_t stream) { root_ = ticked(root_, stream / kCounts, stream % kCounts); }

  void advance_to(const StreamClock& other) { root_ = merged(root_, other.root_); }

  /// Whether this clock counts all that `other` does.
  bool includes(const StreamClock& other) const { return is_within(other.root_, root_); }

  /// Calls `visit(stream)` for each stream of which this clock counts more than `other`.
  template <class Visit>
  void for_each_ahead_of(const StreamClock& other, const Visit& visit) const {
    each_ahead(root_, other.root_, 0, 1, visit);
  }

 private:
  static constexpr std::size_t kCounts = 8, kChildren = 4;

  struct Node;
  using Tree = std::shared_ptr<const Node>;
  struct Node {
    std::array<std::uint64_t, kCounts> counts{};
    std::array<Tree, kChildren> children;
    std::uint64_t id = ++latest_id_;
    /// The last few trees that were found to include this one, so that no two are compared twice.
    mutable std::array<std::uint64_t, 4> within{};

    bool has_content_of(const Node& other) const {
      return counts == other.counts && children == other.children;
    }
  };

  static bool is_plainly_within(const Tree& part, const Tree& whole) {
    return !part || part == whole || (whole && std::ranges::count(part->within, whole->id) != 0);
  }

  static void note_within(const Tree& part, const Tree& whole) {
    if (part == whole) return;
    std::shift_right(part->within.begin(), part->within.end(), 1);
    part->within[0] = whole->id;
  }

  static bool is_within(const Tree& part, const Tree& whole) {
    if (is_plainly_within(part, whole)) return true;
    if (!whole || !std::ranges::equal(part->counts, whole->counts, std::less_equal()) ||
        !std::ranges::equal(part->children, whole->children, is_within)) {
      return false;
    }
    note_within(part, whole);
    return true;
  }

  static Tree ticked(const Tree& tree, std::size_t path, std::size_t position) {
    const auto node = std::make_shared<Node>();
    if (tree) node->counts = tree->counts, node->children = tree->children;
    if (path == 0) {
      ++node->counts[position];
    } else {
      Tree& child = node->children[(path - 1) % kChildren];
      child = ticked(child, (path - 1) / kChildren, position);
    }
    return node;
  }

  static Tree merged(const Tree& a, const Tree& b) {
    if (is_plainly_within(a, b)) return b;
    if (is_plainly_within(b, a)) return a;
    Node node;
    for (std::size_t i = 0; i < kCounts; ++i) node.counts[i] = std::max(a->counts[i], b->counts[i]);
    for (std::size_t i = 0; i < kChildren; ++i)
      node.children[i] = merged(a->children[i], b->children[i]);
    Tree both = node.has_content_of(*b)   ? b
                : node.has_content_of(*a) ? a
                                          : std::make_shared<const Node>(std::move(node));
    note_within(a, both);
    note_within(b, both);
    return both;
  }

  // `tree` is node number `path`, and its children's numbers are `stride` apart.
  template <class Visit>
  static void each_ahead(const Tree& tree, const Tree& other, std::size_t path, std::size_t stride,
                         const Visit& visit) {
    if (is_plainly_within(tree, other)) return;
    for (std::size_t i = 0; i < kCounts; ++i) {
      if (tree->counts[i] > (other ? other->counts[i] : 0)) visit(path * kCounts + i);
    }
    for (std::size_t i = 0; i < kChildren; ++i) {
      each_ahead(tree->children[i], other ? other->children[i] : nullptr, path + (i + 1) * stride,
                 stride * kChildren, visit);
    }
  }

  static inline std::atomic<std::uint64_t> latest_id_ = 0;
  Tree root_;
};

/// Whether piece `number` of a stream's work is among those that `clock` counts.
inline bool has_finished(const StreamClock& clock, std::size_t stream, std::uint64_t number) {
  return clock[stream] >= number;
}

}  // namespace warpwise::events
