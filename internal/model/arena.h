#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace evenkeel::model {

// The memory of interned and boxed values. The model is mostly references to small values, so these have 32-bit
// addresses and no allocator's header, and values that are made together lie together. Freed blocks are reused, and
// never given back to the system. Thread-safe.
class Arena {
 public:
  using Address = uint32_t;
  static constexpr Address kNull = 0;
  static constexpr size_t kAlignment = 8;

  // Like `new`, it throws std::bad_alloc. The addresses last for 32 GiB.
  static Address Allocate(size_t bytes);
  // `bytes` is what was asked for.
  static void Free(Address address, size_t bytes);
  static std::byte* At(Address address) { return chunks_[address / kChunkUnits] + address % kChunkUnits * kAlignment; }

 private:
  static constexpr size_t kChunkUnits = size_t{1} << 18;  // Of kAlignment bytes.
  static inline std::array<std::byte*, (size_t{1} << 32) / kChunkUnits> chunks_{};
};

}  // namespace evenkeel::model
