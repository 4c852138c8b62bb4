#include "internal/plugins/common/offenders.h"

#include <algorithm>

namespace evenkeel::plugins {

bool HasOwnerOf(const SymbolSet& kinds, const model::Pod& pod) {
  const auto listed = [&](const model::Symbol& kind) { return kinds.contains(kind); };
  return !kinds.empty() && (listed(pod.owner->kind) || std::ranges::any_of(pod.hints->owner_kinds, listed));
}

void OffenderInspection::Propose(framework::Mover& mover) {
  std::vector<const model::Pod*> offenders;
  ForEachSuspect([&](const model::Pod& pod) {
    if (Dislikes(pod)) offenders.push_back(&pod);
  });
  std::ranges::sort(offenders, model::NameOrder);
  for (const model::Pod* pod : offenders) {
    mover.Yield();
    if (Dislikes(*pod)) mover.Move(*pod, [&](const model::Pod& offender) { return Complaint(offender); });
  }
}

}  // namespace evenkeel::plugins
