#include "internal/placement/usage.h"

#include <algorithm>

namespace evenkeel::placement {

void Usage::Add(const model::Demand& demand, int times) {
  cpu += times * demand.requests.cpu;
  memory += times * demand.requests.memory;
  pods += times;
  scoring_cpu += times * demand.scoring_cpu;
  scoring_memory += times * demand.scoring_memory;
  if (demand.requests.others.empty()) return;
  for (const auto& [resource, value] : demand.requests.others) AddOther(resource, times * value);
}

void Usage::Add(const Usage& other) {
  cpu += other.cpu;
  memory += other.memory;
  pods += other.pods;
  scoring_cpu += other.scoring_cpu;
  scoring_memory += other.scoring_memory;
  for (const auto& [resource, value] : other.others) AddOther(resource, value);
}

void Usage::AddOther(const model::Symbol& resource, int64_t value) {
  const auto found = std::ranges::find(others, resource, &model::Amount::resource);
  if (found == others.end()) {
    others.push_back({resource, value});
  } else {
    found->value += value;
  }
}

int64_t Usage::Get(const model::Symbol& resource) const {
  if (resource == model::kCpu) return cpu;
  if (resource == model::kMemory) return memory;
  if (resource == model::kPods) return pods;
  const auto found = std::ranges::find(others, resource, &model::Amount::resource);
  return found == others.end() ? 0 : found->value;
}

const model::Symbol* Usage::Shortfall(const model::Demand& demand, const model::Resources& allocatable,
                                      const model::List<model::Symbol>& ignored) const {
  const model::Resources& requests = demand.requests;
  if (pods >= allocatable.pods) return &model::kPods;
  if (Lacks(allocatable.cpu - cpu, requests.cpu)) return &model::kCpu;
  if (Lacks(allocatable.memory - memory, requests.memory)) return &model::kMemory;
  if (requests.others.empty()) return nullptr;
  for (const auto& [resource, value] : requests.others) {
    if (value > allocatable.Get(resource) - Get(resource) && std::ranges::count(ignored, resource) == 0) {
      return &resource;
    }
  }
  return nullptr;
}

}  // namespace evenkeel::placement
