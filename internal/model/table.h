#pragma once

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "internal/model/boxed.h"
#include "internal/model/symbol.h"

namespace evenkeel::model {

// The objects of one kind, by namespace and name, at stable addresses. Each knows whether the last relist saw it.
template <typename T>
class Table {
 public:
  using Key = std::pair<const Symbol&, const Symbol&>;

  static Key KeyOf(const T& object) {
    if constexpr (requires { object.ns; }) {
      return {object.ns, object.name};
    } else {
      return {kClusterScope, object.name};
    }
  }

  T* Find(const Key& key) const {
    const auto found = rows_.find(key);
    return found == rows_.end() ? nullptr : &(*found)->object;
  }
  // Like Find, and marks the object as listed.
  T* Touch(const Key& key) {
    const auto found = rows_.find(key);
    if (found == rows_.end()) return nullptr;
    (*found)->listed = true;
    return &(*found)->object;
  }
  // The name must be new.
  T& Insert(T object) { return (*rows_.insert(Boxed<Row>({std::move(object)})).first)->object; }
  void Erase(const Key& key) { rows_.erase(key); }

  void BeginRelist() {
    for (const auto& row : rows_) row->listed = false;
  }
  template <typename Visit>
  void ForEach(Visit&& visit) const {
    for (const auto& row : rows_) visit(std::as_const(row->object));
  }
  template <typename Visit>
  void ForEachUnlisted(Visit&& visit) const {
    for (const auto& row : rows_) {
      if (!row->listed) visit(std::as_const(row->object));
    }
  }
  size_t size() const { return rows_.size(); }

  static inline const Symbol kClusterScope;

 private:
  struct Row {
    [[no_unique_address]] T object;  // Lets the flag use its padding.
    bool listed = true;
  };
  static Key View(const Key& key) { return key; }
  static Key View(const Boxed<Row>& row) { return KeyOf(row->object); }
  struct Hash {
    using is_transparent = void;
    size_t operator()(const auto& value) const {
      const Key key = View(value);
      return absl::HashOf(key.first, key.second);
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const auto& a, const auto& b) const { return View(a) == View(b); }
  };

  absl::flat_hash_set<Boxed<Row>, Hash, Equal> rows_;
};

}  // namespace evenkeel::model
