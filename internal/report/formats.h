#pragma once

// The parts behind Render.

#include <string>
#include <vector>

#include "internal/report/report.h"

namespace evenkeel::report {

std::string PlanTable(const PlanReport& report, const Style& style);
std::string ExplainTable(const ExplainReport& report, const Style& style);

// What a move does to the count of live pods: none is taken from a node if the victim has finished.
inline bool FreesRoom(const framework::Move& move) { return !move.from.empty() && move.pod->live(); }

// The predicted node, or what happens in place of a landing.
std::string Destination(const framework::Move& move);

struct Refusers {
  std::string reason;
  std::vector<model::Symbol> nodes;
};
// The nodes that refuse the replacement, by reason; the commonest first.
std::vector<Refusers> GroupRefusals(const framework::Explanation& explanation);

// Null unless some plugin wants the pod moved and cannot have it.
const framework::Opinion* FirstBlocked(const framework::Explanation& explanation);

}  // namespace evenkeel::report
