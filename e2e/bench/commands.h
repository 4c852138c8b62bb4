#pragma once

// Measurements of commands that run to an end. Upstream's policies are named as for PolicyFile.

#include <string>

#include "e2e/bench/blueprint.h"
#include "e2e/bench/figures.h"
#include "e2e/harness/control_plane.h"

namespace evenkeel::bench {

// `source` is the arguments that name a cluster or a dump.
Figure TimePlan(const Blueprint& blueprint, const std::string& policy_file, const e2e::Args& source);
Figure TimeExplain(const Blueprint& blueprint, const e2e::Args& source);
Figure TimeConvert();

// The command for one real pass of upstream, which is given the rights for it.
e2e::Args PeerCommand(const std::string& peer, e2e::ControlPlane& plane, const std::string& policy);
// It evicts, and nothing replaces the pods: the cluster is of no more use afterwards.
Figure TimePeer(const Blueprint& blueprint, const std::string& peer, e2e::ControlPlane& plane,
                const std::string& policy);

}  // namespace evenkeel::bench
