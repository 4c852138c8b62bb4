#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"

namespace evenkeel::model {

// An immutable value that is stored once however many objects hold it, and freed with its last holder. It is the size
// of a pointer, and equal values have equal pointers, so comparing and hashing cost nothing. Thread-safe.
//
// T needs operator== and AbslHashValue. A default-constructed handle holds T{} and allocates nothing.
template <typename T>
class Interned {
 public:
  Interned() = default;
  explicit Interned(T value) : entry_(value == Empty() ? nullptr : Acquire(std::move(value))) {}
  Interned(const Interned& other) : entry_(other.entry_) {
    if (entry_ != nullptr) entry_->holders.fetch_add(1, std::memory_order_relaxed);
  }
  Interned(Interned&& other) noexcept : entry_(std::exchange(other.entry_, nullptr)) {}
  Interned& operator=(Interned other) noexcept {
    std::swap(entry_, other.entry_);
    return *this;
  }
  ~Interned() {
    if (entry_ != nullptr) Release(entry_);
  }

  // Interns a key that compares and hashes like a non-empty T, building a T only if it is new.
  template <typename Key>
  static Interned FromKey(const Key& key) {
    Interned result;
    result.entry_ = Acquire(key);
    return result;
  }

  const T& operator*() const { return entry_ != nullptr ? entry_->value : Empty(); }
  const T* operator->() const { return &**this; }
  bool empty() const { return entry_ == nullptr; }

  // For interned containers.
  auto begin() const { return (**this).begin(); }
  auto end() const { return (**this).end(); }

  friend bool operator==(const Interned& a, const Interned& b) { return a.entry_ == b.entry_; }
  template <typename H>
  friend H AbslHashValue(H state, const Interned& value) {
    return H::combine(std::move(state), static_cast<const void*>(value.entry_));
  }

 private:
  struct Entry {
    const T value;
    const uint32_t hash;
    std::atomic<uint32_t> holders;
  };
  template <typename Key>
  struct Probe {
    const Key& key;
    uint32_t hash;
  };
  struct Hash {
    using is_transparent = void;
    size_t operator()(const Entry* entry) const { return entry->hash; }
    template <typename Key>
    size_t operator()(const Probe<Key>& probe) const {
      return probe.hash;
    }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Entry* a, const Entry* b) const { return a == b; }
    template <typename Key>
    bool operator()(const Entry* entry, const Probe<Key>& probe) const {
      return entry->hash == probe.hash && entry->value == probe.key;
    }
  };
  struct Table {
    std::mutex mutex;
    absl::flat_hash_set<Entry*, Hash, Equal> entries;  // Guarded by mutex.
  };

  // Both are never destroyed, so handles in static storage may outlive main.
  static Table& GetTable() {
    static auto* const table = new Table;
    return *table;
  }
  static const T& Empty() {
    static const auto* const empty = new T();
    return *empty;
  }

  template <typename Key>
  static Entry* Acquire(Key&& key) {
    using Plain = std::remove_cvref_t<Key>;
    const Probe<Plain> probe{key, static_cast<uint32_t>(absl::Hash<Plain>{}(key))};
    Table& table = GetTable();
    const std::lock_guard lock(table.mutex);
    if (const auto found = table.entries.find(probe); found != table.entries.end()) {
      (*found)->holders.fetch_add(1, std::memory_order_relaxed);
      return *found;
    }
    auto* entry = new Entry{T(std::forward<Key>(key)), probe.hash, 1};
    table.entries.insert(entry);
    return entry;
  }

  static void Release(Entry* entry) {
    uint32_t holders = entry->holders.load(std::memory_order_relaxed);
    while (holders > 1) {
      if (entry->holders.compare_exchange_weak(holders, holders - 1, std::memory_order_acq_rel)) return;
    }
    // The last step to zero happens under the lock, so that Acquire never revives a dying entry.
    Table& table = GetTable();
    std::unique_lock lock(table.mutex);
    if (entry->holders.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    table.entries.erase(entry);
    lock.unlock();
    delete entry;
  }

  Entry* entry_ = nullptr;
};

// An interned list. Most lists in a pod are empty or the same in every replica.
template <typename T>
using List = Interned<std::vector<T>>;

}  // namespace evenkeel::model

// Makes a struct internable. Equality covers every field; the named ones feed the hash.
#define EVENKEEL_INTERNABLE(Type, ...)                                           \
  bool operator==(const Type&) const = default;                                  \
  template <typename H>                                                          \
  H HashInto(H state) const {                                                    \
    return H::combine(std::move(state), __VA_ARGS__);                            \
  }                                                                              \
  template <typename H>                                                          \
  friend H AbslHashValue(H state, const Type& value) { /* NOLINT: a type name */ \
    return value.HashInto(std::move(state));                                     \
  }
