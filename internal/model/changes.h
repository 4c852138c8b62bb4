#pragma once

#include <cstdint>
#include <initializer_list>

#include "internal/model/objects.h"

namespace evenkeel::model {

// A set of the values of a small enumeration.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) Add(value);
  }

  constexpr void Add(Enum value) { bits_ |= uint32_t{1} << static_cast<int>(value); }
  constexpr bool Has(Enum value) const { return Intersects({value}); }
  constexpr bool Intersects(EnumSet other) const { return (bits_ & other.bits_) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr EnumSet& operator|=(EnumSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  bool operator==(const EnumSet&) const = default;

 private:
  uint32_t bits_ = 0;
};

// The ways in which an event can matter. An event that changes nothing that we keep has none.
enum class Change : uint8_t {
  kNodeTopology,  // A node came or went, or its readiness, taints, cordon or labels changed.
  kNodeCapacity,  // Its allocatable resources changed.
  kPodCreated,
  kPodPlacement,  // A pod was bound, began to terminate, finished or went, or its labels, owner or spec changed.
  kPodReadiness,
  kPodStatus,    // Its phase, restarts, containers' states or conditions changed.
  kPodRestarts,  // The same, of a pod that has restarted.
  kPodHints,     // Its annotations about eviction changed.
  kWorkload,
  kDisruptionBudget,
  kNamespace,
  kService,
  kStorage,
  kPriorityClass,
};

using Changes = EnumSet<Change>;
using Kinds = EnumSet<Kind>;

}  // namespace evenkeel::model
