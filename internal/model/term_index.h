#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "internal/model/pod.h"
#include "internal/model/selector_index.h"

namespace evenkeel::model {

// An inter-pod term, with what its meaning takes from the pod that carries it.
struct CarriedTerm {
  Symbol ns;
  AffinityTerm term;
  bool matches_carrier = false;  // By labels.

  CarriedTerm(const Pod& carrier, const AffinityTerm& carried)
      : ns(carrier.ns), term(carried), matches_carrier(carried.selector.Matches(carrier.labels)) {}
  EVENKEEL_INTERNABLE(CarriedTerm, ns, term)
};

struct TermCarriers {
  CarriedTerm carried;
  std::vector<const Pod*> pods;  // A pod appears once for each time it has the term.
};

// Finds the inter-pod terms of placed pods by the labels that they select.
class TermIndex {
 public:
  void Add(const Pod& pod);
  void Remove(const Pod& pod);
  // Of distinct terms.
  size_t size() const { return terms_.size(); }
  // A term that names namespaces is visited whether or not `ns` is among them.
  void ForEachCandidate(const Symbol& ns, const Labels& labels,
                        absl::FunctionRef<void(const TermCarriers&)> visit) const;

 private:
  absl::flat_hash_map<CarriedTerm, std::unique_ptr<TermCarriers>> terms_;
  SelectorIndex<const TermCarriers*> by_selector_;
};

}  // namespace evenkeel::model
