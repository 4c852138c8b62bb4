#pragma once

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "internal/model/labels.h"

namespace evenkeel::model {

// Finds the items whose selector may match some labels without trying every selector. Each item is filed under one of
// the labels that its selector requires: the one with the fewest items so far.
template <typename Item>
class SelectorIndex {
 public:
  // `scope` is usually a namespace: an item is found only by lookups in the same scope.
  void Add(const Symbol& scope, const Selector& selector, const Item& item) {
    if (selector.matches_nothing()) return;
    const Requirement* anchor = nullptr;
    size_t fewest = 0;
    for (const Requirement& requirement : selector.requirements()) {
      if (requirement.op != Operator::kIn) continue;
      size_t filed = 0;
      for (const Symbol& value : requirement.values) filed += Filed({scope, requirement.key, value});
      if (anchor == nullptr || filed < fewest) std::tie(anchor, fewest) = std::pair(&requirement, filed);
    }
    if (anchor == nullptr) return items_[Key{scope, {}, {}}].push_back({selector, item});
    anchor_keys_[anchor->key] += anchor->values.size();
    for (const Symbol& value : anchor->values) items_[Key{scope, anchor->key, value}].push_back({selector, item});
  }

  void Remove(const Symbol& scope, const Selector& selector, const Item& item) {
    Unfile({scope, {}, {}}, item);
    for (const Requirement& requirement : selector.requirements()) {
      for (const Symbol& value : requirement.values) Unfile({scope, requirement.key, value}, item);
    }
  }

  // Visits each item whose selector matches, once and in no fixed order.
  template <typename Visit>
  void ForEachMatch(const Symbol& scope, const Labels& labels, Visit&& visit) const {
    if (items_.empty()) return;
    const auto visit_filed = [&](const Symbol& key, const Symbol& value) {
      const auto found = items_.find(std::tie(scope, key, value));
      if (found == items_.end()) return;
      for (const Entry& entry : found->second) {
        if (entry.selector.Matches(labels)) visit(entry.item);
      }
    };
    visit_filed({}, {});
    for (const Label& label : labels) {
      if (anchor_keys_.contains(label.first)) visit_filed(label.first, label.second);
    }
  }

  void Clear() { *this = {}; }

 private:
  using Key = std::tuple<Symbol, Symbol, Symbol>;
  // Looking up by references spares three reference counts per label.
  using KeyView = std::tuple<const Symbol&, const Symbol&, const Symbol&>;
  struct KeyHash {
    using is_transparent = void;
    size_t operator()(const KeyView& key) const { return absl::Hash<KeyView>{}(key); }
  };
  struct Entry {
    Selector selector;
    Item item;
  };

  size_t Filed(const KeyView& key) const {
    const auto found = items_.find(key);
    return found == items_.end() ? 0 : found->second.size();
  }
  void Unfile(const KeyView& key, const Item& item) {
    const auto found = items_.find(key);
    if (found == items_.end()) return;
    auto& entries = found->second;
    const auto gone =
        std::remove_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.item == item; });
    const size_t erased = entries.end() - gone;
    entries.erase(gone, entries.end());
    const auto anchor = anchor_keys_.find(std::get<1>(key));
    if (anchor != anchor_keys_.end() && (anchor->second -= erased) == 0) anchor_keys_.erase(anchor);
    if (entries.empty()) items_.erase(found);
  }

  absl::flat_hash_map<Key, absl::InlinedVector<Entry, 1>, KeyHash, std::equal_to<>> items_;
  // How many entries each label key has. The keys are few, and rule out most labels without a slow lookup.
  absl::flat_hash_map<Symbol, size_t> anchor_keys_;
};

}  // namespace evenkeel::model
