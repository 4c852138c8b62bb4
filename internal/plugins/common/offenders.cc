#include "internal/plugins/common/offenders.h"

#include <algorithm>

#include "internal/placement/what_if.h"

namespace evenkeel::plugins {

bool HasOwnerOf(const SymbolSet& kinds, const model::Pod& pod) {
  const auto listed = [&](const model::Symbol& kind) { return kinds.contains(kind); };
  return !kinds.empty() && (listed(pod.owner->kind) || std::ranges::any_of(*pod.hints->owner_kinds, listed));
}

void OffenderInspection::Propose(framework::Mover& mover) {
  std::vector<const model::Pod*> offenders;
  for (const model::NodeIndex node : cluster_.nodes().by_name()) {
    if (!WorthSearching(node)) continue;
    cluster_.ForEachStayingOn(node, [&](const model::Pod& pod) {
      if (Dislikes(pod)) offenders.push_back(&pod);
    });
  }
  std::ranges::stable_sort(offenders, model::NameOrder);
  for (const model::Pod* pod : offenders) {
    mover.Yield();
    if (Dislikes(*pod)) mover.Move(*pod, [&](const model::Pod& offender) { return Complaint(offender); });
  }
}

}  // namespace evenkeel::plugins
