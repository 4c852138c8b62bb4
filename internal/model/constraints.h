#pragma once

// What a pod asks of the node that it runs on, and of the pods around it.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "internal/model/labels.h"

namespace evenkeel::model {

enum class TaintEffect : uint8_t { kAny, kNoSchedule, kPreferNoSchedule, kNoExecute };

// The empty string is kAny, which only tolerations use.
TaintEffect ParseTaintEffect(absl::string_view name);

struct Taint {
  Symbol key;
  Symbol value;
  TaintEffect effect = TaintEffect::kNoSchedule;

  // "key=value" or "key".
  std::string ToString() const;
  EVENKEEL_INTERNABLE(Taint, key, value, effect)
};

struct Toleration {
  Symbol key;
  Symbol value;
  bool any_value = false;  // The operator is Exists.
  TaintEffect effect = TaintEffect::kAny;

  bool Tolerates(const Taint& taint) const;
  EVENKEEL_INTERNABLE(Toleration, key, value, any_value, effect)
};

struct NodeSelectorTerm {
  Selector labels;  // matchExpressions.
  Selector fields;  // matchFields, whose one key is metadata.name.

  // A term without requirements matches nothing.
  bool Matches(const Labels& node_labels, const Symbol& node_name) const;
  EVENKEEL_INTERNABLE(NodeSelectorTerm, labels, fields)
};

struct PreferredNodeTerm {
  int32_t weight = 0;
  NodeSelectorTerm term;
  EVENKEEL_INTERNABLE(PreferredNodeTerm, weight, term)
};

// The rules that depend on the node alone. Most pods of a cluster share a handful of these.
struct NodeRules {
  Selector node_selector;
  std::optional<std::vector<NodeSelectorTerm>> required;  // Any one term; present but empty matches nothing.
  std::vector<PreferredNodeTerm> preferred;
  std::vector<Toleration> tolerations;

  bool Tolerates(const Taint& taint) const;
  // nodeSelector and required node affinity.
  bool Selects(const Labels& node_labels, const Symbol& node_name) const;
  // The sum of the weights of the preferred terms that match.
  int32_t Preference(const Labels& node_labels, const Symbol& node_name) const;
  EVENKEEL_INTERNABLE(NodeRules, node_selector, required.value_or(std::vector<NodeSelectorTerm>()), preferred,
                      tolerations)
};

enum class AffinityKind : uint8_t {
  kRequiredAffinity,
  kRequiredAntiAffinity,
  kPreferredAffinity,
  kPreferredAntiAffinity
};

struct AffinityTerm {
  AffinityKind kind = AffinityKind::kRequiredAffinity;
  int32_t weight = 0;  // Of preferred terms.
  Symbol topology_key;
  Selector selector;  // Selector::Nothing() for null.
  // Both empty means the namespace of the pod that carries the term.
  List<Symbol> namespaces;
  std::optional<Selector> namespace_selector;
  List<Symbol> match_label_keys;
  List<Symbol> mismatch_label_keys;
  EVENKEEL_INTERNABLE(AffinityTerm, kind, weight, topology_key, selector, namespaces)
};

struct SpreadConstraint {
  Symbol topology_key;
  int32_t max_skew = 1;
  int32_t min_domains = 1;
  bool hard = true;  // DoNotSchedule.
  bool honor_node_affinity = true;
  bool honor_taints = false;
  Selector selector;  // Selector::Nothing() for null.
  List<Symbol> match_label_keys;
  EVENKEEL_INTERNABLE(SpreadConstraint, topology_key, max_skew, min_domains, hard, selector)
};

struct HostPort {
  int32_t port = 0;
  Symbol protocol;  // Never empty: the default is TCP.
  Symbol ip;        // Empty for every address (0.0.0.0).

  bool ConflictsWith(const HostPort& other) const;
  EVENKEEL_INTERNABLE(HostPort, port, protocol, ip)
};

}  // namespace evenkeel::model
