// Notes on where converted resources behave unlike their source. docs/migration.md has the whole list.
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "internal/convert/conversion.h"

namespace evenkeel::convert {
namespace {

void NoteLimits(const std::string& path, Conversion& out) {
  const api::Limits& limits = out.policy.limits();
  if (limits.has_per_node() || limits.has_per_namespace() || limits.has_total()) {
    out.AddNote(path,
                limits.has_period()
                    ? absl::StrCat("eviction limits count over a sliding ", limits.period(), ", the source's interval")
                    : "eviction limits count over a sliding 5m and not per run; set limits.period to the interval "
                      "at which upstream ran");
  }
  if ((limits.has_per_node() && limits.per_node() == 0) || (limits.has_total() && limits.total() == 0) ||
      (limits.has_per_namespace() && limits.per_namespace() == 0)) {
    out.AddNote(path, "a limit of 0 allows no evictions; leave it out for no limit");
  }
}

void NoteProvider(const api::MetricsUtilization& wanted, const std::string& path, Conversion& out) {
  const auto provides = [&](const api::MetricsProvider& provider) { return provider.source() == wanted.source(); };
  if (wanted.source().empty() || std::ranges::any_of(out.policy.metrics_providers(), provides)) return;
  out.AddNote(path, absl::StrCat("this profile cannot run until the policy's metricsProviders has ", wanted.source()));
}

void NotePlugin(const api::PipelineEntry& entry, const std::string& path, Conversion& out) {
  const auto& affinities = entry.remove_pods_violating_node_affinity().node_affinity_type();
  if (entry.plugin_case() <= api::PipelineEntry::kHighNodeUtilization ||
      std::ranges::count(affinities, "preferredDuringSchedulingIgnoredDuringExecution") > 0) {
    out.AddNote(path,
                "balancing leaves alone a workload's last Ready pod (see evictor.allowDowntime), and pods of Jobs and "
                "custom controllers (see evictor.ownerKinds)");
  }
  if (entry.has_high_node_utilization()) {
    out.AddNote(
        path,
        "HighNodeUtilization needs a scheduler that packs: if yours does, set the policy's scheduler.scoring to "
        "MostAllocated, or few pods will move");
  }
  if (entry.has_remove_pods_violating_node_taints()) {
    out.AddNote(path,
                "cordoning a node does not drain it (see includeCordoned), nor do taints that mark it as down, "
                "starting or on its way out (see includedTaints)");
  }
  if (entry.has_remove_failed_pods() || entry.has_pod_life_time()) {
    out.AddNote(path, absl::StrCat("clean-up also reaches ", out.policy.has_node_selector() ? "" : "unscheduled pods, ",
                                   "pods on nodes that are down, and one-node clusters"));
  }
  NoteProvider(entry.low_node_utilization().metrics_utilization(), path, out);
  NoteProvider(entry.high_node_utilization().metrics_utilization(), path, out);
}

void NoteProfile(const Conversion::Profile& profile, Conversion& out) {
  const api::Evictor& evictor = profile.spec.evictor();
  if (!evictor.has_node_fit()) {
    out.AddNote(profile.path, "nodeFit defaults to true: a pod is evicted only if its replacement has a place");
  }
  const json spec = codec::ToJson(profile.spec);
  const auto waives_fit = [](const json& entry) { return Child(entry.front(), "nodeFit") == false; };
  if (Child(Child(spec, "evictor"), "nodeFit") == false || std::ranges::any_of(spec["pipeline"], waives_fit)) {
    out.AddNote(profile.path,
                "with nodeFit: false, one replacement per workload may go Pending, and limits.maxPending in all");
  }
  if (evictor.has_priority_threshold() &&
      (evictor.evict_system_critical_pods() ||
       std::ranges::count(evictor.pod_protections().default_disabled(), "SystemCriticalPods") > 0)) {
    out.AddNote(profile.path,
                "priorityThreshold holds here, though upstream ignores it once critical pods may be evicted");
  }
  if (!evictor.node_selector().empty()) {
    out.AddNote(profile.path,
                "with evictor.nodeSelector, a pod stays if the scheduler may put its replacement on any other node");
  }
  if (!evictor.has_no_eviction_policy()) {
    out.AddNote(profile.path,
                "pods that opt out by annotation are never evicted; evictor.noEvictionPolicy: Preferred makes them the "
                "last choice instead");
  }
  for (const api::PipelineEntry& entry : profile.spec.pipeline()) NotePlugin(entry, profile.path, out);
}

}  // namespace

void KeepOwnFitCheck(const api::Evictor& evictor, const std::string& path, api::PipelineEntry& entry, Conversion& out) {
  if (!evictor.has_node_fit() || evictor.node_fit()) return;
  const auto keep = [&](auto& args, const char* note) {
    if (args.has_node_fit()) return;
    args.set_node_fit(true);
    out.AddNote(path, note);
  };
  if (entry.has_remove_pods_violating_topology_spread_constraint()) {
    keep(*entry.mutable_remove_pods_violating_topology_spread_constraint(),
         "topology spread keeps nodeFit: true, as upstream's topologyBalanceNodeFit defaults to true");
  }
  if (entry.has_remove_pods_violating_node_affinity()) {
    keep(*entry.mutable_remove_pods_violating_node_affinity(),
         "node affinity keeps nodeFit: true, as upstream's plugin always checks that the pod fits another node");
  }
}

void NoteDifferences(const std::string& path, Conversion& out) {
  if (out.profiles.empty()) return out.AddNote(path, "no plugin is enabled, so there are no profiles");
  out.AddNote(path,
              "Evenkeel has no interval: it acts when the cluster changes, and takes down at most 25% of a workload at "
              "once (limits.maxUnavailablePerWorkload)");
  out.AddNote(path,
              "pods whose landing cannot be predicted stay: those of another scheduler (see scheduler.schedulerNames), "
              "and those with resource claims or ephemeral volumes");
  NoteLimits(path, out);
  for (const Conversion::Profile& profile : out.profiles) NoteProfile(profile, out);
}

}  // namespace evenkeel::convert
