#pragma once

// The filters that look at what one node holds or can reach: host ports and volumes.

#include <map>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "internal/placement/what_if.h"

namespace evenkeel::placement {

using Refuse = absl::FunctionRef<void(NodeIndex, const Verdict&)>;

void FilterHostPorts(const WhatIf& what_if, const model::Pod& pod, Refuse refuse);

class VolumeFilter {
 public:
  explicit VolumeFilter(const WhatIf& what_if) : what_if_(what_if) {}

  void Run(const model::Pod& pod, Refuse refuse);

 private:
  // The distinct CSI volumes of one node: handles by driver.
  using Attached = absl::flat_hash_map<model::Symbol, absl::flat_hash_set<model::Symbol>>;
  struct NodeVolumes {
    const model::CsiNode* limits = nullptr;
    std::vector<const model::Volume*> attachments;
    Attached attached;
    bool stale = true;
  };

  Verdict ClaimVerdict(const model::Pod& pod, const model::Symbol& name) const;
  const model::Volume* VolumeOf(const model::Symbol& ns, const model::Symbol& claim_name) const;
  void FilterReach(const model::Volume& volume, Refuse refuse) const;
  void FilterLimits(const Attached& wanted, Refuse refuse);
  const Attached& AttachedTo(NodeIndex node);

  const WhatIf& what_if_;
  std::vector<NodeVolumes> nodes_;  // Filled on first use.
  Journal::Version seen_ = 0;
};

}  // namespace evenkeel::placement
