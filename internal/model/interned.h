#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "absl/types/span.h"
#include "internal/model/arena.h"

namespace evenkeel::model {

// An immutable list that is stored once however many objects hold it, and freed with its last holder. Most lists in a
// pod are empty or the same in every replica. A handle takes four bytes, and equal lists have equal handles, so
// comparing and hashing cost nothing. Thread-safe.
//
// T needs operator== and AbslHashValue. An empty list allocates nothing.
template <typename T>
class List {
 public:
  using value_type = T;
  using const_iterator = const T*;

  List() = default;
  explicit List(std::vector<T> items) : address_(Acquire(absl::MakeSpan(items))) {}
  List(const List& other) : address_(other.address_) {
    if (!empty()) HeaderAt(address_).holders.fetch_add(1, std::memory_order_relaxed);
  }
  List(List&& other) noexcept : address_(std::exchange(other.address_, Arena::kNull)) {}
  List& operator=(List other) noexcept {
    std::swap(address_, other.address_);
    return *this;
  }
  ~List() {
    if (!empty()) Release(address_);
  }

  // Copies the items only if the list is new.
  static List Of(absl::Span<const T> items) {
    List list;
    list.address_ = Acquire(items);
    return list;
  }

  bool empty() const { return address_ == Arena::kNull; }
  size_t size() const { return empty() ? 0 : HeaderAt(address_).size; }
  const T* data() const { return empty() ? nullptr : ItemsAt(address_).data(); }
  const T* begin() const { return data(); }
  const T* end() const { return empty() ? nullptr : ItemsAt(address_).end(); }
  const T& operator[](size_t index) const { return ItemsAt(address_)[index]; }
  std::vector<T> ToVector() const { return {begin(), end()}; }

  friend bool operator==(const List& a, const List& b) { return a.address_ == b.address_; }
  template <typename H>
  friend H AbslHashValue(H state, const List& list) {
    return H::combine(std::move(state), list.address_);
  }

 private:
  using Address = Arena::Address;
  using View = absl::Span<const T>;
  // The items follow it.
  struct alignas(Arena::kAlignment) Header {
    std::atomic<uint32_t> holders;
    const uint32_t size;
  };
  static_assert(alignof(T) <= Arena::kAlignment);

  static size_t BytesFor(size_t size) { return sizeof(Header) + size * sizeof(T); }
  static Header& HeaderAt(Address address) { return *reinterpret_cast<Header*>(Arena::At(address)); }
  static absl::Span<T> ItemsAt(Address address) {
    return {reinterpret_cast<T*>(Arena::At(address) + sizeof(Header)), HeaderAt(address).size};
  }

  struct Hash {
    using is_transparent = void;
    size_t operator()(View items) const { return absl::Hash<View>{}(items); }
    size_t operator()(Address address) const { return (*this)(ItemsAt(address)); }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(Address a, Address b) const { return a == b; }
    bool operator()(Address address, View items) const { return ItemsAt(address) == items; }
  };
  struct Table {
    std::mutex mutex;
    absl::flat_hash_set<Address, Hash, Equal> lists;  // Guarded by mutex.
  };

  // Never destroyed, so handles in static storage may outlive main.
  static Table& GetTable() {
    static auto* const table = new Table;
    return *table;
  }

  // Moves from items that are not const.
  template <typename Item>
  static Address Acquire(absl::Span<Item> items) {
    if (items.empty()) return Arena::kNull;
    Table& table = GetTable();
    const std::lock_guard lock(table.mutex);
    const Address address = *table.lists.lazy_emplace(View(items), [&](const auto& insert) {
      const Address added = Arena::Allocate(BytesFor(items.size()));
      new (Arena::At(added)) Header{0, static_cast<uint32_t>(items.size())};
      std::uninitialized_move(items.begin(), items.end(), ItemsAt(added).data());
      insert(added);
    });
    HeaderAt(address).holders.fetch_add(1, std::memory_order_relaxed);
    return address;
  }

  static void Release(Address address) {
    std::atomic<uint32_t>& holders = HeaderAt(address).holders;
    for (uint32_t seen = holders.load(std::memory_order_relaxed); seen > 1;) {
      if (holders.compare_exchange_weak(seen, seen - 1, std::memory_order_acq_rel)) return;
    }
    // The last step to zero happens under the lock, so that Acquire never revives a dying list.
    Table& table = GetTable();
    std::unique_lock lock(table.mutex);
    if (holders.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    table.lists.erase(address);
    lock.unlock();
    const absl::Span<T> items = ItemsAt(address);
    std::destroy(items.begin(), items.end());
    Arena::Free(address, BytesFor(items.size()));
  }

  Address address_ = Arena::kNull;
};

// One value, shared as a List is. A default-constructed handle holds T{} and allocates nothing.
template <typename T>
class Interned {
 public:
  Interned() = default;
  explicit Interned(const T& value) : one_(value == Default() ? List<T>() : List<T>::Of({&value, 1})) {}

  const T& operator*() const { return empty() ? Default() : one_[0]; }
  const T* operator->() const { return &**this; }
  bool empty() const { return one_.empty(); }

  bool operator==(const Interned&) const = default;
  template <typename H>
  friend H AbslHashValue(H state, const Interned& value) {
    return H::combine(std::move(state), value.one_);
  }

 private:
  static const T& Default() {
    static const auto* const value = new T();
    return *value;
  }

  List<T> one_;
};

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
