#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "internal/model/pod.h"
#include "internal/model/selector_index.h"

namespace evenkeel::model {

// Removes one occurrence from a list whose order does not matter. It searches from the back, where the newest are.
template <typename Container, typename Value>
void EraseUnordered(Container& values, const Value& value) {
  const auto found = std::find(values.rbegin(), values.rend(), value);
  if (found == values.rend()) return;
  *found = values.back();
  values.pop_back();
}

// Finds pods by selector. A label key is indexed from the first time that a selector asks for it.
class LabelIndex {
 public:
  void Add(const Pod& pod);
  void Remove(const Pod& pod);
  void ForEachMatch(const Symbol& ns, const Selector& selector, absl::FunctionRef<void(const Pod&)> visit) const;
  std::vector<Symbol> Namespaces() const;

 private:
  using ByValue = absl::flat_hash_map<Symbol, absl::InlinedVector<const Pod*, 2>>;
  struct NamespacePods {
    absl::flat_hash_set<const Pod*> all;
    mutable absl::flat_hash_map<Symbol, std::unique_ptr<ByValue>> by_key;

    const ByValue& Index(const Symbol& key) const;
  };

  absl::flat_hash_map<Symbol, NamespacePods> namespaces_;
};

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
  // A term that names namespaces is visited whether or not `ns` is among them.
  void ForEachCandidate(const Symbol& ns, const Labels& labels,
                        absl::FunctionRef<void(const TermCarriers&)> visit) const;

 private:
  absl::flat_hash_map<CarriedTerm, std::unique_ptr<TermCarriers>> terms_;
  SelectorIndex<const TermCarriers*> by_selector_;
};

}  // namespace evenkeel::model
