#include "internal/framework/victim_order.h"

#include <algorithm>
#include <tuple>

#include "internal/framework/evictor.h"

namespace evenkeel::framework {

VictimOrder::VictimOrder(absl::Span<const Candidate> candidates, const model::Cluster& cluster, absl::Time now,
                         absl::FunctionRef<int(const model::Pod&)> dislikes)
    : cluster_(cluster), dislikes_(dislikes) {
  entries_.reserve(candidates.size());
  for (const auto& [pod, urgency] : candidates)
    entries_.push_back({pod, Evictor::OptOut(*pod, now).has_value(), urgency});
}

const model::Pod* VictimOrder::Next() {
  if (next_ == entries_.size()) return nullptr;
  if (next_ == sorted_) SortNextTier();
  return entries_[next_++].pod;
}

void VictimOrder::SortNextTier() {
  const auto tier_of = [](const Entry& entry) { return std::pair(entry.opted_out, -entry.urgency); };
  const auto begin = entries_.begin() + static_cast<ptrdiff_t>(sorted_);
  const auto tier = tier_of(*std::ranges::min_element(begin, entries_.end(), {}, tier_of));
  const auto end = std::partition(begin, entries_.end(), [&](const Entry& entry) { return tier_of(entry) == tier; });
  sorted_ = end - entries_.begin();
  if (end - begin == 1) return;

  for (auto entry = begin; entry != end; ++entry) {
    entry->dislikes = dislikes_(*entry->pod);
    const model::Replicas* replicas = cluster_.FindReplicas(entry->pod->owner->uid);
    entry->replicas = replicas == nullptr ? 0 : replicas->pods.size();
  }
  std::sort(begin, end, [](const Entry& a, const Entry& b) {
    const auto rank = [](const Entry& entry) {
      const model::Pod& pod = *entry.pod;
      return std::tuple(pod.hypothetical, -entry.dislikes, pod.ready, pod.spec->extras->priority, pod.qos,
                        pod.hints->deletion_cost, -static_cast<int64_t>(entry.replicas));
    };
    if (rank(a) != rank(b)) return rank(a) < rank(b);
    return model::NameOrder(a.pod, b.pod);
  });
}

}  // namespace evenkeel::framework
