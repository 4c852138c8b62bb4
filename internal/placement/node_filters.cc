#include "internal/placement/node_filters.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace evenkeel::placement {
namespace {

using model::Pod;
using model::Symbol;
using model::Volume;

// Each of a volume's topology labels, and the node label that stands in if the node lacks it.
const std::pair<const Symbol&, const Symbol&> kVolumeTopologyKeys[] = {
    {model::kZoneLabel, model::kZoneLabel},
    {model::kRegionLabel, model::kRegionLabel},
    {model::kBetaZoneLabel, model::kZoneLabel},
    {model::kBetaRegionLabel, model::kRegionLabel},
};

bool HasTopologyLabels(const model::Labels& labels) {
  return std::ranges::any_of(kVolumeTopologyKeys, [&](const auto& keys) { return labels.Find(keys.first) != nullptr; });
}

bool TopologyLabelsAgree(const model::Labels& volume, const model::Labels& node) {
  if (!HasTopologyLabels(node)) return true;
  return std::ranges::all_of(kVolumeTopologyKeys, [&](const auto& keys) {
    const Symbol* allowed = volume.Find(keys.first);
    if (allowed == nullptr) return true;
    const Symbol* value = node.Find(keys.first);
    if (value == nullptr) value = node.Find(keys.second);
    if (value == nullptr) return false;
    const std::vector<absl::string_view> values = absl::StrSplit(allowed->view(), "__");
    return std::ranges::count(values, value->view()) > 0;
  });
}

Verdict OutOfReach(const Volume& volume) {
  const Symbol* zone = volume.labels.Find(model::kZoneLabel);
  if (volume.node_affinity && volume.node_affinity->size() == 1) {
    for (const model::Requirement& requirement : volume.node_affinity->front().labels.requirements()) {
      if (requirement.op == model::Operator::kIn && requirement.values.size() == 1 &&
          absl::EndsWith(requirement.key.view(), "/zone")) {
        zone = requirement.values.data();
      }
    }
  }
  return {Filter::kVolumeAffinity, Symbol(zone != nullptr ? absl::StrCat("volume is in zone ", zone->view())
                                                          : absl::StrCat("cannot reach volume ", volume.name.view()))};
}

}  // namespace

void FilterHostPorts(const WhatIf& what_if, const Pod& pod, Refuse refuse) {
  for (const model::HostPort& wanted : pod.spec->extras->host_ports) {
    const Verdict verdict{Filter::kHostPort, Symbol(absl::StrCat(wanted.port))};
    const auto conflicts = [&](const model::HostPort& port) { return port.ConflictsWith(wanted); };
    for (const Pod* other : what_if.pods_with_host_ports()) {
      if (std::ranges::any_of(other->spec->extras->host_ports, conflicts) &&
          what_if.presence(*other) != Presence::kAbsent) {
        refuse(other->node, verdict);
      }
    }
  }
}

void VolumeFilter::Run(const Pod& pod, Refuse refuse) {
  Attached wanted;
  for (const Symbol& claim : pod.spec->extras->claims) {
    if (const Verdict verdict = ClaimVerdict(pod, claim); !verdict.ok()) {
      for (const NodeIndex node : what_if_.nodes().order()) refuse(node, verdict);
      return;
    }
    const Volume& volume = *VolumeOf(pod.ns, claim);
    FilterReach(volume, refuse);
    if (!volume.csi_driver.empty()) wanted[volume.csi_driver].insert(volume.csi_handle);
  }
  if (!wanted.empty()) FilterLimits(wanted, refuse);
}

const Volume* VolumeFilter::VolumeOf(const Symbol& ns, const Symbol& claim_name) const {
  const model::Claim* claim = what_if_.cluster().FindClaim(ns, claim_name);
  return claim == nullptr ? nullptr : what_if_.cluster().FindVolume(claim->volume_name);
}

Verdict VolumeFilter::ClaimVerdict(const Pod& pod, const Symbol& name) const {
  const auto refusal = [&](absl::string_view trouble) {
    return Verdict{Filter::kClaim, Symbol(absl::StrCat("claim ", name.view(), " ", trouble))};
  };
  const model::Claim* claim = what_if_.cluster().FindClaim(pod.ns, name);
  if (claim == nullptr) return refusal("is not known");
  if (claim->terminating) return refusal("is being deleted");
  if (!claim->bound || VolumeOf(pod.ns, name) == nullptr) return refusal("is not bound to a known volume");
  if (!claim->single_pod) return {};
  bool in_use = false;
  what_if_.ForEachPodEverIn(pod.ns, [&](const Pod& other) {
    in_use |= std::ranges::count(other.spec->extras->claims, name) > 0 && what_if_.presence(other) != Presence::kAbsent;
  });
  return in_use ? refusal("is ReadWriteOncePod and in use") : Verdict{};
}

void VolumeFilter::FilterReach(const Volume& volume, Refuse refuse) const {
  const bool labelled = HasTopologyLabels(volume.labels);
  if (!volume.node_affinity && !labelled) return;
  // Volumes of one zone share their rules, so the node table works them out once. The scheduler ignores matchFields.
  model::NodeRules rules{.required = volume.node_affinity};
  if (rules.required) {
    for (model::NodeSelectorTerm& term : *rules.required) {
      if (term.labels.matches_everything() && !term.fields.matches_everything()) {
        rules.required.reset();
        break;
      }
      term.fields = {};
    }
  }
  const std::vector<NodeFit>& fits = what_if_.nodes().Fit(model::Interned<model::NodeRules>(rules)).of_node;
  const Verdict verdict = OutOfReach(volume);
  for (const NodeIndex node : what_if_.nodes().order()) {
    if (!fits[node].selected ||
        (labelled && !TopologyLabelsAgree(volume.labels, what_if_.cluster().node(node)->labels))) {
      refuse(node, verdict);
    }
  }
}

void VolumeFilter::FilterLimits(const Attached& wanted, Refuse refuse) {
  const model::Cluster& cluster = what_if_.cluster();
  if (nodes_.empty()) {
    nodes_.resize(cluster.node_slots());
    for (const NodeIndex node : what_if_.nodes().order())
      nodes_[node].limits = cluster.FindCsiNode(cluster.node(node)->name);
    cluster.ForEachAttachment([&](const model::VolumeAttachment& attachment) {
      const NodeIndex node = cluster.FindNode(attachment.node_name);
      if (node != kNoNode) nodes_[node].attachments.push_back(cluster.FindVolume(attachment.volume_name));
    });
  }
  what_if_.journal().ForEachChangedSince(seen_, [&](NodeIndex node) { nodes_[node].stale = true; });
  seen_ = what_if_.journal().version();

  for (const NodeIndex node : what_if_.nodes().order()) {
    if (nodes_[node].limits == nullptr) continue;
    for (const auto& [driver, limit] : nodes_[node].limits->limits) {
      const auto handles = wanted.find(driver);
      if (handles == wanted.end()) continue;
      const Attached& attached = AttachedTo(node);
      const auto present = attached.find(driver);
      int64_t added = 0;
      for (const Symbol& handle : handles->second)
        added += present == attached.end() || !present->second.contains(handle);
      const auto before = static_cast<int64_t>(present == attached.end() ? 0 : present->second.size());
      if (added > 0 && before + added > limit) refuse(node, {Filter::kVolumeLimit, driver});
    }
  }
}

const VolumeFilter::Attached& VolumeFilter::AttachedTo(NodeIndex node) {
  NodeVolumes& volumes = nodes_[node];
  if (!std::exchange(volumes.stale, false)) return volumes.attached;
  volumes.attached.clear();
  const auto attach = [&](const Volume* volume) {
    if (volume != nullptr && !volume->csi_driver.empty())
      volumes.attached[volume->csi_driver].insert(volume->csi_handle);
  };
  for (const Volume* volume : volumes.attachments) attach(volume);
  what_if_.ForEachPodEverOn(node, [&](const Pod& pod) {
    if (what_if_.presence(pod) == Presence::kAbsent) return;
    for (const Symbol& claim : pod.spec->extras->claims) attach(VolumeOf(pod.ns, claim));
  });
  return volumes.attached;
}

}  // namespace evenkeel::placement
