#include "internal/model/cohort.h"

#include <algorithm>

#include "internal/model/erase_unordered.h"

namespace evenkeel::model {

void CohortIndex::Add(const Pod& pod) {
  const Cohort::Member member(pod);
  InNamespace& cohorts = namespaces_[pod.ns];
  if (const auto found = cohorts.all.find(pod); found != cohorts.all.end()) return (*found)->members.push_back(member);
  const Cohort* added = cohorts.all.insert(Owned(Cohort{{member}})).first->get();
  for (auto& [key, by_value] : cohorts.by_key) {
    if (const Symbol* value = pod.labels.Find(key)) by_value->Add(*value, added);
  }
}

void CohortIndex::Remove(const Pod& pod) {
  InNamespace& cohorts = namespaces_.at(pod.ns);
  const auto found = cohorts.all.find(pod);
  Cohort* cohort = found->get();
  if (cohort->members.size() > 1) return EraseUnordered(cohort->members, &pod, &Cohort::Member::pod);
  for (auto& [key, by_value] : cohorts.by_key) {
    if (const Symbol* value = pod.labels.Find(key)) by_value->Remove(*value, cohort);
  }
  cohorts.all.erase(found);
  if (cohorts.all.empty()) namespaces_.erase(pod.ns);
}

const CohortIndex::ByValue& CohortIndex::InNamespace::Index(const Symbol& key) const {
  std::unique_ptr<ByValue>& by_value = by_key[key];
  if (by_value == nullptr) {
    by_value = std::make_unique<ByValue>();
    for (const Owned& cohort : all) {
      if (const Symbol* value = cohort->example().labels.Find(key)) by_value->Add(*value, cohort.get());
    }
  }
  return *by_value;
}

void CohortIndex::ForEach(CohortVisitor visit) const {
  for (const auto& entry : namespaces_) {
    for (const Owned& cohort : entry.second.all) visit(*cohort);
  }
}

void CohortIndex::ForEachMatch(const Symbol& ns, const Selector& selector, CohortVisitor visit) const {
  const auto found = namespaces_.find(ns);
  if (found == namespaces_.end() || selector.matches_nothing()) return;
  const InNamespace& cohorts = found->second;
  const auto visit_matches = [&](const auto& candidates) {
    for (const auto& cohort : candidates) {
      if (selector.Matches(cohort->example().labels)) visit(*cohort);
    }
  };

  using Lists = absl::InlinedVector<absl::Span<const Cohort* const>, 2>;
  Lists narrowest;
  size_t fewest = cohorts.all.size() + 1;
  for (const Requirement& requirement : selector.requirements()) {
    constexpr size_t kFewEnough = 8;  // Not worth the memory of another index.
    if (requirement.op != Operator::kIn || fewest <= std::min(kFewEnough, cohorts.all.size())) continue;
    const ByValue& by_value = cohorts.Index(requirement.key);
    Lists lists;
    size_t count = 0;
    for (const Symbol& value : requirement.values) {
      count += lists.emplace_back(by_value.Of(value)).size();
    }
    if (count < fewest) std::tie(narrowest, fewest) = std::pair(lists, count);
  }
  if (fewest > cohorts.all.size()) return visit_matches(cohorts.all);
  for (const auto list : narrowest) visit_matches(list);
}

std::vector<Symbol> CohortIndex::Namespaces() const {
  std::vector<Symbol> names;
  names.reserve(namespaces_.size());
  for (const auto& entry : namespaces_) names.push_back(entry.first);
  return names;
}

}  // namespace evenkeel::model
