/// @file
/// What blocks that ran ahead did to global memory, and what they announced, kept for their turn.
#pragma once

#include <unordered_set>
#include <variant>
#include <vector>

#include "simulator/events/listener.hpp"
#include "simulator/machine/ahead/written_bytes.hpp"
#include "simulator/machine/memory/hit.hpp"

namespace warpwise::machine {

/// Adding to a full journal throws events::OutOfTurn.
class Journal {
 public:
  using Storages = std::unordered_set<const Storage*>;

  Journal();
  /// Empties it. Plain loads from `inputs` will not be kept, and so nothing may write to them.
  void start(const Storages& inputs);

  /// Call for each access to global memory. False if it need not be added.
  bool wants(const Op& op, const Storage& storage, events::Operation operation) {
    Site& site = sites_[op.site % sites_.size()];
    if (site.op != &op || site.storage != &storage) site = enter(op, storage, operation);
    return site.is_wanted;
  }

  /// Keeps the write of the access that is added next.
  void defer(Write write, const Op& op, const Columns& operands, int operand_count);
  void add(const events::Access& access, Storage& storage);
  void add(const events::ImageAccess& access, const Storage& storage);
  void add(const events::BlockStart& start) { append(start); }
  void add(const events::Barrier& barrier) { append(barrier); }
  void add(const events::WarpSync& sync) { append(sync); }

  const Storages& read() const { return read_; }
  const Storages& written() const { return written_; }

  /// Whether a read missed a write that belongs before it: one of `earlier`, or one of this
  /// journal's, which join them. Only the storages in `watched` are looked at.
  bool has_stale_read(const Storages& watched, WrittenBytes& earlier) const;
  void perform_writes();
  /// Announces everything, after perform_writes(). The accesses have been counted already.
  void replay(events::Audience& audience) const;

 private:
  struct KeptAccess {
    events::Access access;
    Storage* storage;
  };
  struct KeptImageAccess {
    events::ImageAccess access;
    const Storage* storage;
  };
  struct KeptWrite {
    Write write;
    const Op* op;
    std::size_t entry;
    std::array<const void*, 4> operands;
  };
  struct Site {
    const Op* op = nullptr;
    const Storage* storage = nullptr;
    bool is_wanted = true;
  };
  using Entry = std::variant<KeptAccess, KeptImageAccess, events::BlockStart, events::Barrier,
                             events::WarpSync>;

  static constexpr std::size_t kMostEntries = 1 << 18, kRoomBytes = 32 << 20;

  template <class Event>
  void append(const Event& event) {
    if (entries_.size() == kMostEntries) throw events::OutOfTurn();
    entries_.emplace_back(event);
  }
  [[gnu::noinline]] Site enter(const Op& op, const Storage& storage, events::Operation operation);
  const void* keep(const void* bytes, std::size_t size);
  const PerLane<u64>* keep(const PerLane<u64>& offsets);

  std::vector<Entry> entries_;
  std::vector<KeptWrite> writes_;
  Pages room_;  // For operands and offsets, which must not move.
  std::size_t room_used_ = 0;
  Storages read_, written_;
  const Storages* inputs_ = nullptr;
  std::array<Site, 256> sites_{};  // What instructions have last entered in those sets.
};

}  // namespace warpwise::machine
