/// @file
/// The bytes that unfinished work uses, found by address and forgotten by stream.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "simulator/events/events.hpp"

namespace warpwise::checks {

struct ByteRange {
  std::uint64_t begin = 0, end = 0;
};

enum class Use : std::uint8_t { read, write, atomic };

/// No operation looks at claims on other bytes, or at those of other streams.
class Claims {
 public:
  /// A piece of work.
  struct Owner {
    std::string name;
    const events::Place* issued;
    std::size_t stream;
    std::uint64_t number;  ///< Among the work of its stream.
    events::Work::Role role;
    bool is_in_graph;
    bool is_staged = false;
    int device = 0;
  };
  struct Claim {
    const events::Buffer* buffer;
    Use use;
    ByteRange range;
    const events::Place* place;
    std::shared_ptr<const Owner> owner;
    bool is_guarded = true;  ///< Nothing may have told the host that its owner is finished.
  };

  /// Makes `claim` on each of `ranges`, which are sorted and apart.
  /// A write replaces all claims on its bytes: what is not ordered after them is not ordered after
  /// the write either, unless the write itself was a race.
  void add(Claim claim, std::span<const ByteRange> ranges);
  /// A claim on part of `range` for which `is_wanted` holds, or null.
  const Claim* find(const events::Buffer& buffer, Use use, ByteRange range,
                    const std::function<bool(const Claim&)>& is_wanted) const;

  /// Whether `use` has a claim between the first and the last of `ranges`. For a kernel that
  /// scatters, one such question mostly saves a search for each range.
  bool has_any_among(const events::Buffer& buffer, Use use,
                     std::span<const ByteRange> ranges) const;

  /// Neither clock may ever go back.
  void stop_guarding(const events::StreamClock& told);
  void forget(const events::StreamClock& finished);
  void forget(const events::Buffer& buffer);

  /// The host-visible addresses whose guarded claims have changed since the last call.
  std::vector<ByteRange> take_changes() { return std::exchange(changes_, {}); }
  bool has_changes() const { return !changes_.empty(); }

 private:
  /// Ranges of about the same length lie together, so a search knows how far back to begin.
  struct Key {
    const events::Buffer* buffer;
    Use use;
    int length_bits = 0;
    std::uint64_t begin = 0, end = 0;
    std::size_t stream = 0;

    auto operator<=>(const Key&) const = default;
  };
  using Queue = std::list<Claim>;
  /// The claims of one stream, oldest first.
  struct Queues {
    Queue unguarded, guarded;
  };
  using Index = std::map<Key, Queue::iterator>;

  static Key key_of(const Claim& claim);
  Queue& queue_of(const Claim& claim);
  /// Unless its stream has a later claim of the same kind on the same range.
  void insert(Queue::iterator before, const Claim& claim);
  void erase(Queue::iterator claim);
  void clear_range(const events::Buffer& buffer, Use use, ByteRange range);
  void note_change(const Claim& claim);

  Index index_;
  std::map<std::size_t, Queues> streams_;
  events::StreamClock told_, finished_;
  std::vector<ByteRange> changes_;
};

}  // namespace warpwise::checks
