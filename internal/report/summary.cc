#include <algorithm>
#include <map>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "internal/report/formats.h"

namespace evenkeel::report {
namespace {

void AddPod(Use& use, const model::Pod& pod, int times) {
  use.pods += times;
  use.cpu += times * pod.demand().requests.cpu;
  use.memory += times * pod.demand().requests.memory;
}

std::vector<NodeChange> NodeChanges(const model::Cluster& cluster, const framework::Plan& plan) {
  std::vector<NodeChange> nodes(cluster.node_slots());
  for (model::NodeIndex index = 0; index < nodes.size(); ++index) {
    nodes[index].node = cluster.node(index);
    for (const model::Pod* pod : cluster.PodsOn(index)) {
      if (pod->live()) AddPod(nodes[index].before, *pod, 1);
    }
    nodes[index].after = nodes[index].before;
  }
  const auto shift = [&](const model::Symbol& node, const model::Pod& pod, int times) {
    if (const model::NodeIndex index = cluster.FindNode(node); index != model::kNoNode) {
      AddPod(nodes[index].after, pod, times);
    }
  };
  for (const framework::Move& move : plan.moves) {
    if (FreesRoom(move)) shift(move.from, *move.pod, -1);
    if (!move.to.empty()) shift(move.to, *move.pod, 1);
  }
  std::erase_if(nodes, [](const NodeChange& change) { return change.node == nullptr; });
  std::ranges::sort(nodes, [](const NodeChange& a, const NodeChange& b) { return a.node->name < b.node->name; });
  return nodes;
}

std::vector<ZoneChange> ZoneChanges(const std::vector<NodeChange>& nodes) {
  std::map<model::Symbol, ZoneChange> by_name;
  for (const NodeChange& change : nodes) {
    ZoneChange& zone = by_name[change.node->zone()];
    zone.name = change.node->zone();
    ++zone.nodes;
    zone.nodes_down += change.node->down() ? 1 : 0;
    zone.before += change.before.pods;
    zone.after += change.after.pods;
  }
  std::vector<ZoneChange> zones;
  zones.reserve(by_name.size());
  for (const auto& [name, zone] : by_name) zones.push_back(zone);
  return zones;
}

void RecountProfiles(PlanReport& report) {
  for (framework::ProfileResult& result : report.profiles) {
    result.planned = std::ranges::count(report.moves, result.profile, &framework::Move::profile);
    result.blocked_pods = 0;
    for (const framework::Blocked* blocked : report.blocked) {
      if (blocked->profile == result.profile) result.blocked_pods += blocked->pods;
    }
  }
}

}  // namespace

PlanReport Summarize(const model::Cluster& cluster, const framework::Plan& plan, const model::Symbol& ns) {
  PlanReport report{.cluster = &cluster, .ns = ns, .profiles = plan.profiles, .nodes = NodeChanges(cluster, plan)};
  report.zones = ZoneChanges(report.nodes);
  cluster.ForEachPod([&](const model::Pod& pod) {
    report.pods += pod.live() ? 1 : 0;
    report.pending += pod.live() && !pod.bound() ? 1 : 0;
  });

  absl::flat_hash_set<model::Workload> workloads;
  for (const framework::Move& move : plan.moves) {
    if (!ns.empty() && move.workload.ns != ns) continue;
    report.moves.push_back(&move);
    report.waves = std::max(report.waves, move.wave);
    workloads.insert(move.workload);
  }
  report.workloads = static_cast<int>(workloads.size());

  for (const framework::Blocked& blocked : plan.blocked) {
    if (ns.empty() || blocked.workload.ns == ns) report.blocked.push_back(&blocked);
  }
  std::ranges::stable_sort(report.blocked, std::greater(), &framework::Blocked::pods);

  if (!ns.empty()) RecountProfiles(report);
  std::ranges::sort(report.profiles, {}, [](const framework::ProfileResult& result) {
    return std::tie(result.profile->order, result.profile->name);
  });
  for (const framework::ProfileResult& result : report.profiles) report.blocked_pods += result.blocked_pods;
  return report;
}

std::string Destination(const framework::Move& move) {
  if (!move.to.empty()) return move.to.str();
  return move.expectation == framework::Expectation::kRemoved ? "(removed)" : "(Pending)";
}

std::vector<Refusers> GroupRefusals(const framework::Explanation& explanation) {
  std::map<std::string, std::vector<model::Symbol>> by_reason;
  for (const framework::NodeVerdict& verdict : explanation.nodes) {
    if (!verdict.refusal.empty()) by_reason[verdict.refusal].push_back(verdict.node);
  }
  std::vector<Refusers> groups;
  groups.reserve(by_reason.size());
  for (auto& [reason, nodes] : by_reason) groups.push_back({reason, std::move(nodes)});
  std::ranges::stable_sort(groups, std::greater(), [](const Refusers& group) { return group.nodes.size(); });
  return groups;
}

const framework::Opinion* FirstBlocked(const framework::Explanation& explanation) {
  const auto found =
      std::ranges::find(explanation.opinions, framework::Opinion::Verdict::kBlocked, &framework::Opinion::verdict);
  return found == explanation.opinions.end() ? nullptr : &*found;
}

}  // namespace evenkeel::report
