#pragma once

#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "internal/model/boxed.h"
#include "internal/model/groups.h"
#include "internal/model/pod.h"

namespace evenkeel::model {

// Pods with the same namespace, labels, spec and owner. A search asks about a cohort once, and need not load its pods,
// which are scattered in memory.
struct Cohort {
  struct Member {
    explicit Member(const Pod& of) : pod(&of), node(of.node), finished(of.finished()), terminating(of.terminating) {}

    const Pod* pod;
    NodeIndex node;
    bool finished;
    bool terminating;
  };
  absl::InlinedVector<Member, 1> members;  // Never empty, and in no fixed order.

  const Pod& example() const { return *members.front().pod; }
};

using CohortVisitor = absl::FunctionRef<void(const Cohort&)>;

// What a cohort's pods have in common. A map with this key can be searched with a pod.
struct CohortKey {
  explicit CohortKey(const Pod& pod) : ns(pod.ns), labels(pod.labels), spec(pod.spec), owner(pod.owner) {}

  Symbol ns;
  Labels labels;
  Interned<PodSpec> spec;
  Interned<Owner> owner;
};

const auto& CommonPart(const auto& pod_or_key) { return pod_or_key; }
inline const Pod& CommonPart(const Boxed<Cohort>& cohort) { return cohort->example(); }

struct CohortHash {
  using is_transparent = void;
  size_t operator()(const auto& value) const {
    const auto& common = CommonPart(value);
    return absl::HashOf(common.labels, common.spec, common.owner);
  }
};

struct SameCohort {
  using is_transparent = void;
  bool operator()(const auto& first, const auto& second) const {
    const auto& a = CommonPart(first);
    const auto& b = CommonPart(second);
    return a.spec == b.spec && a.labels == b.labels && a.owner == b.owner && a.ns == b.ns;
  }
};

template <typename Value>
using ByCohort = absl::flat_hash_map<CohortKey, Value, CohortHash, SameCohort>;

// Keeps pods in cohorts, and finds those by selector. A label key is indexed from the first time that a selector asks
// for it. Remove a pod before changing anything that its cohort records.
class CohortIndex {
 public:
  void Add(const Pod& pod);
  void Remove(const Pod& pod);

  void ForEach(CohortVisitor visit) const;
  void ForEachMatch(const Symbol& ns, const Selector& selector, CohortVisitor visit) const;
  std::vector<Symbol> Namespaces() const;

 private:
  using Owned = Boxed<Cohort>;
  using ByValue = Groups<const Cohort*>;
  struct InNamespace {
    absl::flat_hash_set<Owned, CohortHash, SameCohort> all;
    mutable absl::flat_hash_map<Symbol, std::unique_ptr<ByValue>> by_key;

    const ByValue& Index(const Symbol& key) const;
  };

  absl::flat_hash_map<Symbol, InNamespace> namespaces_;
};

}  // namespace evenkeel::model
