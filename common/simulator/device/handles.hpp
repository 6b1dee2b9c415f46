/// @file
/// Objects that the program knows by a handle.
#pragma once

#include <map>
#include <string>

#include "simulator/device/call.hpp"

namespace warpwise::device {

/// Handles are never reused, so a stale one is noticed.
template <class Object>
class Handles {
 public:
  /// `latest` is the last number that was given out. A stale handle fails with `error`, and its
  /// finding calls it `stale`: "a stream that was destroyed or never created".
  Handles(std::uintptr_t& latest, const char* stale, Error error)
      : latest_(latest), stale_(stale), error_(error) {}

  Handle add(Object object) {
    constexpr std::uintptr_t kSpacing = 0x10;
    const auto handle = reinterpret_cast<Handle>(latest_ += kSpacing);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  Object* find(const void* handle) {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : &found->second;
  }

  Object& at(Call& call, const void* handle) {
    if (Object* found = find(handle)) return *found;
    const auto reset = lost_in_reset_.find(handle);
    if (reset == lost_in_reset_.end()) refuse(call);
    const auto& [what, resetting] = reset->second;
    call.fail_after_reset(error_, what, resetting);
  }

  /// Fails as for a stale handle.
  [[noreturn]] void refuse(Call& call) const {
    call.fail(error_, {.kind = "use-after-free",
                       .message = std::string(call.name()) + " is given " + stale_ + '.'});
  }

  void remove(const void* handle) { objects_.erase(handle); }
  /// Removes an object, such as "a stream", together with its context.
  void remove_in_reset(Call& call, const void* handle, const char* what) {
    remove(handle);
    lost_in_reset_[handle] = {what, {.name = call.name(), .place = call.place()}};
  }

  /// Oldest first.
  const std::map<const void*, Object>& all() const { return objects_; }

 private:
  std::uintptr_t& latest_;
  const char* stale_;
  Error error_;
  std::map<const void*, Object> objects_;
  std::map<const void*, std::pair<const char*, Caller>> lost_in_reset_;
};

}  // namespace warpwise::device
