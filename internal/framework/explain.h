#pragma once

#include <optional>
#include <string>
#include <vector>

#include "internal/framework/plan.h"

namespace evenkeel::framework {

// What one plugin makes of a pod.
struct Opinion {
  enum class Verdict : uint8_t {
    kOutOfScope,   // A selector or filter leaves the pod out.
    kContent,      // The plugin finds nothing wrong.
    kOtherChosen,  // It is a candidate, but moving other pods does the job.
    kBlocked,
    kMoves,
  };

  const Profile* profile = nullptr;
  const Stage* stage = nullptr;
  Verdict verdict = Verdict::kContent;
  std::string reason;  // Why the plugin wants it moved, or which filter leaves it out.
  // The protection, budget or placement that holds the pod. For kContent, what would hold it if the plugin did object.
  std::optional<budget::Refusal> hold;
};

struct NodeVerdict {
  model::Symbol node;
  std::string refusal;   // Empty if the scheduler would accept the replacement there.
  int score = 0;         // The scheduler's total, if it would.
  bool landing = false;  // The scheduler may choose it.
};

struct Explanation {
  model::Workload workload;
  std::vector<Opinion> opinions;  // In planning order.
  std::optional<Move> move;
  // For a replacement made now, once the pod is gone: landings first, then by score, then by name.
  std::vector<NodeVerdict> nodes;
};

Explanation Explain(const PassInput& input, const model::Pod& pod);

}  // namespace evenkeel::framework
