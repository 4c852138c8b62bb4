#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "internal/model/pod_spec.h"

namespace evenkeel::placement {

// Whether what a node has left of a resource is too little. An overcommitted node still takes a pod that asks for none.
template <typename Number>
bool Lacks(Number left, Number requested) {
  return requested > std::max<Number>(left, 0);
}

// The sum of some pods' demands.
struct Usage {
  int64_t cpu = 0;
  int64_t memory = 0;
  int64_t pods = 0;
  int64_t scoring_cpu = 0;
  int64_t scoring_memory = 0;
  std::vector<model::Amount> others;

  // `times` is negative to take a demand away.
  void Add(const model::Demand& demand, int times = 1);
  void Add(const Usage& other);
  int64_t Get(const model::Symbol& resource) const;

  // The resource that leaves no room for `demand` beside this usage, or null if it fits.
  const model::Symbol* Shortfall(const model::Demand& demand, const model::Resources& allocatable,
                                 const model::List<model::Symbol>& ignored) const;

 private:
  void AddOther(const model::Symbol& resource, int64_t value);
};

}  // namespace evenkeel::placement
