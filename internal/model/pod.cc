#include "internal/model/pod.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "internal/model/objects.h"

namespace evenkeel::model {
namespace {

constexpr absl::string_view kPhaseNames[] = {"Pending", "Running", "Succeeded", "Failed", "Unknown"};

bool Says(absl::string_view value, bool answer) {
  bool parsed = false;
  return absl::SimpleAtob(absl::StripAsciiWhitespace(value), &parsed) && parsed == answer;
}

}  // namespace

Phase ParsePhase(absl::string_view name) {
  if (name.empty()) return Phase::kPending;
  for (size_t i = 0; i < std::size(kPhaseNames); ++i) {
    if (name == kPhaseNames[i]) return static_cast<Phase>(i);
  }
  return Phase::kUnknown;
}

absl::string_view PhaseName(Phase phase) { return kPhaseNames[static_cast<size_t>(phase)]; }

bool IsPausedValue(absl::string_view value) { return !Says(value, false); }

// A value that grants something must plainly say yes; one that protects holds unless it plainly says no.
void EvictionHints::Read(absl::string_view key, absl::string_view value) {
  if (key == "descheduler.alpha.kubernetes.io/evict") {
    evict = value.empty() || Says(value, true);
  } else if (key == "descheduler.alpha.kubernetes.io/prefer-no-eviction") {
    prefer_no_eviction = !Says(value, false);
  } else if (key == "descheduler.alpha.kubernetes.io/request-evict-only") {
    evict_in_background = true;
  } else if (key == "descheduler.alpha.kubernetes.io/eviction-in-progress") {
    eviction_in_progress = true;
  } else if (key == "cluster-autoscaler.kubernetes.io/safe-to-evict") {
    not_safe_to_evict = !Says(value, true);
  } else if (key == "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes") {
    std::vector<Symbol> names;
    for (const absl::string_view name : absl::StrSplit(value, ','))
      names.emplace_back(absl::StripAsciiWhitespace(name));
    disposable_volumes = List<Symbol>(std::move(names));
  } else if (key == "karpenter.sh/do-not-disrupt") {
    absl::Duration length;
    if (absl::ParseDuration(value, &length) && length > absl::ZeroDuration()) {
      undisturbed_seconds = absl::ToInt64Seconds(absl::Ceil(length, absl::Seconds(1)));
    } else {
      do_not_disrupt = !Says(value, false);
    }
  } else if (key == "kubernetes.io/config.mirror") {
    mirror = true;
  } else if (key == "kubernetes.io/config.source") {
    mirror |= value != "api";
  } else if (key == "controller.kubernetes.io/pod-deletion-cost") {
    if (!absl::SimpleAtoi(value, &deletion_cost)) deletion_cost = 0;
  }
}

std::string Pod::Key() const { return absl::StrCat(ns.view(), "/", name.view()); }

bool NameOrder(const Pod* a, const Pod* b) {
  if (a->ns != b->ns) return a->ns < b->ns;
  if (a->name != b->name) return a->name < b->name;
  return a->node_name != b->node_name ? a->node_name < b->node_name : !a->hypothetical && b->hypothetical;
}

}  // namespace evenkeel::model
