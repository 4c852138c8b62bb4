#include "internal/model/arena.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

#include "absl/base/config.h"
#include "absl/container/flat_hash_map.h"

// So that AddressSanitizer reports the use of a freed block.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#endif

namespace evenkeel::model {
namespace {

struct Spare {
  std::mutex mutex;
  // By size, the first freed block. Each holds the address of the next.
  absl::flat_hash_map<size_t, Arena::Address> freed;
  size_t last_chunk = 0;  // There is no chunk 0, so no address is null.
  Arena::Address next = Arena::kNull;
  size_t units_left = 0;  // From `next` on.
};

// Never destroyed, so values in static storage may outlive main.
Spare& GetSpare() {
  static auto* const spare = new Spare;
  return *spare;
}

// Large sizes are rounded up by as much as an eighth, so that a freed block soon finds a taker.
size_t UnitsFor(size_t bytes) {
  const size_t units = std::max<size_t>(1, (bytes + Arena::kAlignment - 1) / Arena::kAlignment);
  const size_t step = std::max<size_t>(1, std::bit_floor(units) / 8);
  return (units + step - 1) / step * step;
}

}  // namespace

Arena::Address Arena::Allocate(size_t bytes) {
  const size_t units = UnitsFor(bytes);
  Spare& spare = GetSpare();
  const std::lock_guard lock(spare.mutex);
  if (Address& first = spare.freed[units]; first != kNull) {
    const Address reused = first;
    ASAN_UNPOISON_MEMORY_REGION(At(reused), units * kAlignment);
    std::memcpy(&first, At(reused), sizeof(first));
    return reused;
  }
  if (units > spare.units_left) {
    if (spare.last_chunk + 1 == chunks_.size()) throw std::bad_alloc();
    // A block that is larger than a chunk has one to itself, since only its start needs an address.
    const size_t chunk_units = std::max(units, kChunkUnits);
    chunks_[spare.last_chunk + 1] = new std::byte[chunk_units * kAlignment];
    spare.next = ++spare.last_chunk * kChunkUnits;
    spare.units_left = chunk_units;
  }
  spare.units_left -= units;
  return std::exchange(spare.next, spare.next + units);
}

void Arena::Free(Address address, size_t bytes) {
  Spare& spare = GetSpare();
  const std::lock_guard lock(spare.mutex);
  const Address next = std::exchange(spare.freed[UnitsFor(bytes)], address);
  std::memcpy(At(address), &next, sizeof(next));
  ASAN_POISON_MEMORY_REGION(At(address), bytes);
}

}  // namespace evenkeel::model
