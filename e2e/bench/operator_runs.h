#pragma once

// Measurements of `evenkeel run`, and of upstream doing the same job.

#include <string>

#include "e2e/bench/blueprint.h"
#include "e2e/bench/figures.h"
#include "e2e/harness/control_plane.h"

namespace evenkeel::bench {

// A dry run of the seven plugins: first load and plan, a relist, changes to one node, and updates that do not matter.
void MeasureOperator(const Blueprint& blueprint, e2e::ControlPlane& plane, const Table& table);

// Each starts a control plane with the real scheduler, and evicts for topology spread until nothing is left to move.
std::string RecoverWithEvenkeel(const Blueprint& blueprint);
std::string RecoverWithPeer(const Blueprint& blueprint, const std::string& peer);

}  // namespace evenkeel::bench
