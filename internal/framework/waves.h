#pragma once

#include <deque>

#include "internal/framework/planner.h"

namespace evenkeel::framework {

// Sets each move's wave. If `release`, also marks the moves that may be sent at once, having checked each again on the
// cluster as it is: with evicted pods still holding their room, and without the moves that must wait.
void AssignWaves(const PassInput& input, absl::Span<const Seat> seats, bool release, std::deque<Step>& steps);

}  // namespace evenkeel::framework
