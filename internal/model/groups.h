#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "internal/model/erase_unordered.h"
#include "internal/model/symbol.h"

namespace evenkeel::model {

// Items filed under interned keys. An index of a large cluster may have very many keys with just one item, so those are
// kept apart, in a half or a quarter of the room.
template <typename Item, typename Key = Symbol>
class Groups {
 public:
  void Add(const Key& key, Item item) {
    if (const auto group = several_.find(key); group != several_.end()) return group->second.push_back(item);
    const auto [first, added] = single_.try_emplace(key, item);
    if (added) return;
    several_[key] = {first->second, item};
    single_.erase(first);
  }

  // Removes one occurrence, if there is one.
  void Remove(const Key& key, Item item) {
    if (const auto group = several_.find(key); group != several_.end()) {
      EraseUnordered(group->second, item);
      if (group->second.empty()) several_.erase(group);
    } else if (const auto only = single_.find(key); only != single_.end() && only->second == item) {
      single_.erase(only);
    }
  }

  // Valid until the next change. An item that has just been added is the last; otherwise there is no fixed order.
  absl::Span<const Item> Of(const Key& key) const {
    if (const auto only = single_.find(key); only != single_.end()) return {&only->second, 1};
    const auto group = several_.find(key);
    return group == several_.end() ? absl::Span<const Item>() : group->second;
  }

 private:
  absl::flat_hash_map<Key, Item> single_;
  absl::flat_hash_map<Key, std::vector<Item>> several_;
};

}  // namespace evenkeel::model
