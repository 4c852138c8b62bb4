#include "internal/model/constraints.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace evenkeel::model {

TaintEffect ParseTaintEffect(absl::string_view name) {
  if (name.empty()) return TaintEffect::kAny;
  if (name == "PreferNoSchedule") return TaintEffect::kPreferNoSchedule;
  return name == "NoExecute" ? TaintEffect::kNoExecute : TaintEffect::kNoSchedule;
}

std::string Taint::ToString() const { return value.empty() ? key.str() : absl::StrCat(key.view(), "=", value.view()); }

bool Toleration::Tolerates(const Taint& taint) const {
  return (effect == TaintEffect::kAny || effect == taint.effect) && (key.empty() || key == taint.key) &&
         (any_value || value == taint.value);
}

bool NodeSelectorTerm::Matches(const Labels& node_labels, const Symbol& node_name) const {
  if (labels.matches_everything() && fields.matches_everything()) return false;
  return labels.Matches(node_labels) && std::ranges::all_of(fields.requirements(), [&](const Requirement& field) {
           return field.Accepts(&node_name);
         });
}

bool NodeRules::Tolerates(const Taint& taint) const {
  return std::ranges::any_of(tolerations, [&](const Toleration& toleration) { return toleration.Tolerates(taint); });
}

bool NodeRules::Selects(const Labels& node_labels, const Symbol& node_name) const {
  const auto matches = [&](const NodeSelectorTerm& term) { return term.Matches(node_labels, node_name); };
  return node_selector.Matches(node_labels) && (!required || std::ranges::any_of(*required, matches));
}

int32_t NodeRules::Preference(const Labels& node_labels, const Symbol& node_name) const {
  int32_t sum = 0;
  for (const auto& [weight, term] : preferred) {
    if (term.Matches(node_labels, node_name)) sum += std::clamp(weight, 0, 100);
  }
  return sum;
}

bool HostPort::ConflictsWith(const HostPort& other) const {
  return port == other.port && protocol == other.protocol && (ip.empty() || other.ip.empty() || ip == other.ip);
}

}  // namespace evenkeel::model
