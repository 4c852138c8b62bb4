#include "e2e/bench/imbalance.h"

#include <algorithm>
#include <functional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"

namespace evenkeel::bench {
namespace {

// The pods beyond the most even division of all replicas over this many domains.
int Excess(const WorkloadPlan& workload, size_t domains, const std::function<int(int node)>& domain_of) {
  absl::flat_hash_map<int, int> by_domain;
  for (const int node : workload.nodes) {
    if (node != kNowhere) ++by_domain[domain_of(node)];
  }
  std::vector<int> counts;
  for (const auto& [domain, count] : by_domain) counts.push_back(count);
  std::ranges::sort(counts, std::greater<>());
  int excess = 0;
  for (size_t rank = 0; rank < counts.size(); ++rank) {
    const size_t share = workload.nodes.size() / domains + (rank < workload.nodes.size() % domains ? 1 : 0);
    excess += std::max(0, counts[rank] - static_cast<int>(share));
  }
  return excess;
}

int ZoneExcess(const Blueprint& blueprint, const WorkloadPlan& workload) {
  return workload.zone_spread ? Excess(workload, kZones, [&](int node) { return blueprint.nodes[node].zone; }) : 0;
}

int HostExcess(const Blueprint& blueprint, const WorkloadPlan& workload) {
  return Excess(workload, blueprint.nodes.size(), std::identity());
}

}  // namespace

std::string Imbalance::ToString() const {
  return absl::StrFormat("zone excess %d, duplicates %d, misplaced %d, idle nodes %d, busy nodes %d", zone_excess,
                         duplicates, misplaced, idle_nodes, busy_nodes);
}

Imbalance Measure(const Blueprint& blueprint) {
  Imbalance imbalance;
  std::vector<Amount> used(blueprint.nodes.size());
  std::vector<int> pods(blueprint.nodes.size());
  for (const WorkloadPlan& workload : blueprint.workloads) {
    const int duplicates = HostExcess(blueprint, workload);
    imbalance.zone_excess += ZoneExcess(blueprint, workload);
    imbalance.duplicates += duplicates;
    if (workload.anti_affinity) imbalance.misplaced += duplicates;
    for (const int node : workload.nodes) {
      if (node == kNowhere) continue;
      used[node].millicores += workload.PodRequests().millicores;
      used[node].mebibytes += workload.PodRequests().mebibytes;
      ++pods[node];
      const NodePlan& plan = blueprint.nodes[node];
      if (plan.tainted || (workload.needs_fast_disk && !plan.fast_disk)) ++imbalance.misplaced;
    }
  }
  for (size_t node = 0; node < used.size(); ++node) {
    const auto share = [](int64_t part, int64_t whole) {
      return static_cast<double>(part) / static_cast<double>(whole);
    };
    const Amount size = blueprint.nodes[node].size;
    const double fullest = std::max({share(used[node].millicores, size.millicores),
                                     share(used[node].mebibytes, size.mebibytes), share(pods[node], kPodSlots)});
    if (fullest < 0.2) ++imbalance.idle_nodes;
    if (fullest > 0.5) ++imbalance.busy_nodes;
  }
  return imbalance;
}

// One move lowers a workload's zone excess and its host excess by at most one each.
int FewestSpreadMoves(const Blueprint& before, const Blueprint& after) {
  int moves = 0;
  for (size_t i = 0; i < before.workloads.size(); ++i) {
    const WorkloadPlan& was = before.workloads[i];
    const WorkloadPlan& is = after.workloads[i];
    moves += std::max({0, ZoneExcess(before, was) - ZoneExcess(after, is),
                       was.host_spread ? HostExcess(before, was) - HostExcess(after, is) : 0});
  }
  return moves;
}

Rearrangement::Rearrangement(Blueprint blueprint) : blueprint_(std::move(blueprint)) {
  for (size_t i = 0; i < blueprint_.nodes.size(); ++i) nodes_[blueprint_.nodes[i].name] = static_cast<int>(i);
  nodes_[""] = kNowhere;
  for (size_t i = 0; i < blueprint_.workloads.size(); ++i) workloads_[blueprint_.workloads[i].ReplicaSetName()] = i;
}

WorkloadPlan& Rearrangement::WorkloadOf(absl::string_view pod) {
  return blueprint_.workloads[workloads_.at(pod.substr(0, pod.rfind('-')))];
}

void Rearrangement::Move(absl::string_view pod, absl::string_view node) {
  std::vector<int>& nodes = WorkloadOf(pod).nodes;
  size_t index = 0;
  if (absl::SimpleAtoi(pod.substr(pod.rfind('-') + 1), &index) && index < nodes.size()) nodes[index] = nodes_.at(node);
}

void Rearrangement::Clear() {
  for (WorkloadPlan& workload : blueprint_.workloads) workload.nodes.clear();
}

void Rearrangement::Add(absl::string_view pod, absl::string_view node) {
  WorkloadOf(pod).nodes.push_back(nodes_.at(node));
}

}  // namespace evenkeel::bench
