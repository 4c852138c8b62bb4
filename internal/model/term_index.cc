#include "internal/model/pod_index.h"

namespace evenkeel::model {
namespace {

// Terms that may reach into other namespaces are filed under the empty scope.
Symbol ScopeOf(const AffinityTerm& term, const Symbol& ns) {
  return term.namespaces.empty() && !term.namespace_selector ? ns : Symbol();
}

}  // namespace

void LabelIndex::Add(const Pod& pod) {
  NamespacePods& pods = namespaces_[pod.ns];
  pods.all.insert(&pod);
  for (auto& [key, by_value] : pods.by_key) {
    if (const Symbol* value = pod.labels.Find(key)) (*by_value)[*value].push_back(&pod);
  }
}

void LabelIndex::Remove(const Pod& pod) {
  NamespacePods& pods = namespaces_[pod.ns];
  pods.all.erase(&pod);
  for (auto& [key, by_value] : pods.by_key) {
    const Symbol* value = pod.labels.Find(key);
    if (value == nullptr) continue;
    auto& filed = (*by_value)[*value];
    EraseUnordered(filed, &pod);
    if (filed.empty()) by_value->erase(*value);
  }
  if (pods.all.empty()) namespaces_.erase(pod.ns);
}

const LabelIndex::ByValue& LabelIndex::NamespacePods::Index(const Symbol& key) const {
  std::unique_ptr<ByValue>& by_value = by_key[key];
  if (by_value == nullptr) {
    by_value = std::make_unique<ByValue>();
    for (const Pod* pod : all) {
      if (const Symbol* value = pod->labels.Find(key)) (*by_value)[*value].push_back(pod);
    }
  }
  return *by_value;
}

void LabelIndex::ForEachMatch(const Symbol& ns, const Selector& selector,
                              absl::FunctionRef<void(const Pod&)> visit) const {
  const auto found = namespaces_.find(ns);
  if (found == namespaces_.end() || selector.matches_nothing()) return;
  const NamespacePods& pods = found->second;

  // Replicas share their labels, so one answer serves a run of them.
  const Labels* last_labels = nullptr;
  bool last_matched = false;
  const auto visit_matches = [&](const auto& candidates) {
    for (const Pod* pod : candidates) {
      if (last_labels == nullptr || pod->labels != *last_labels) last_matched = selector.Matches(pod->labels);
      last_labels = &pod->labels;
      if (last_matched) visit(*pod);
    }
  };

  using Lists = absl::InlinedVector<const ByValue::mapped_type*, 2>;
  Lists narrowest;
  size_t fewest = pods.all.size() + 1;
  for (const Requirement& requirement : selector.requirements()) {
    constexpr size_t kFewEnough = 64;  // Not worth the memory of another index.
    if (requirement.op != Operator::kIn || fewest <= std::min(kFewEnough, pods.all.size())) continue;
    const ByValue& by_value = pods.Index(requirement.key);
    Lists lists;
    size_t count = 0;
    for (const Symbol& value : requirement.values) {
      if (const auto filed = by_value.find(value); filed != by_value.end()) {
        lists.push_back(&filed->second);
        count += filed->second.size();
      }
    }
    if (count < fewest) std::tie(narrowest, fewest) = std::pair(lists, count);
  }
  if (fewest > pods.all.size()) return visit_matches(pods.all);
  for (const auto* list : narrowest) visit_matches(*list);
}

std::vector<Symbol> LabelIndex::Namespaces() const {
  std::vector<Symbol> names;
  names.reserve(namespaces_.size());
  for (const auto& entry : namespaces_) names.push_back(entry.first);
  return names;
}

void TermIndex::Add(const Pod& pod) {
  for (const AffinityTerm& term : pod.spec->affinity) {
    std::unique_ptr<TermCarriers>& carriers = terms_[{pod, term}];
    if (carriers == nullptr) {
      carriers = std::make_unique<TermCarriers>(TermCarriers{{pod, term}, {}});
      by_selector_.Add(ScopeOf(term, pod.ns), term.selector, carriers.get());
    }
    carriers->pods.push_back(&pod);
  }
}

void TermIndex::Remove(const Pod& pod) {
  for (const AffinityTerm& term : pod.spec->affinity) {
    const auto found = terms_.find({pod, term});
    if (found == terms_.end()) continue;
    EraseUnordered(found->second->pods, &pod);
    if (!found->second->pods.empty()) continue;
    by_selector_.Remove(ScopeOf(term, pod.ns), term.selector, found->second.get());
    terms_.erase(found);
  }
}

void TermIndex::ForEachCandidate(const Symbol& ns, const Labels& labels,
                                 absl::FunctionRef<void(const TermCarriers&)> visit) const {
  const auto visit_carriers = [&](const TermCarriers* carriers) { visit(*carriers); };
  by_selector_.ForEachMatch(ns, labels, visit_carriers);
  if (!ns.empty()) by_selector_.ForEachMatch({}, labels, visit_carriers);
}

}  // namespace evenkeel::model
