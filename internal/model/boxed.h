#pragma once

#include <new>
#include <utility>

#include "internal/model/arena.h"

namespace evenkeel::model {

// Owns one value in the arena, at a stable address. It is a unique_ptr in half the room, for the things of which a
// cluster has as many as it has pods. Empty only when it has been moved from.
template <typename T>
class Boxed {
 public:
  explicit Boxed(T value = {}) : address_(Arena::Allocate(sizeof(T))) { new (Arena::At(address_)) T(std::move(value)); }
  Boxed(Boxed&& other) noexcept : address_(std::exchange(other.address_, Arena::kNull)) {}
  Boxed& operator=(Boxed&& other) noexcept {
    std::swap(address_, other.address_);
    return *this;
  }
  ~Boxed() {
    if (address_ == Arena::kNull) return;
    get()->~T();
    Arena::Free(address_, sizeof(T));
  }

  T* get() const { return reinterpret_cast<T*>(Arena::At(address_)); }
  T& operator*() const { return *get(); }
  T* operator->() const { return get(); }

 private:
  static_assert(alignof(T) <= Arena::kAlignment);

  Arena::Address address_;
};

}  // namespace evenkeel::model
