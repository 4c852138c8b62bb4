#pragma once

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "internal/model/symbol.h"

namespace evenkeel::placement {

// The filter that turns a node down.
enum class Filter : uint8_t {
  kNone,
  kCordoned,
  kTaint,
  kNodeAffinity,
  kHostPort,
  kResource,
  kClaim,
  kVolumeLimit,
  kVolumeAffinity,
  kSpreadLabel,
  kSpread,
  kPodAffinity,
  kPodAntiAffinity,
  kOthersAntiAffinity,
};

// Whether the scheduler would accept a pod on a node, and if not, why.
struct Verdict {
  Filter filter = Filter::kNone;
  model::Symbol detail;  // The taint, resource, topology key and so on.

  bool ok() const { return filter == Filter::kNone; }
  // "insufficient cpu"
  std::string ToString() const;
  EVENKEEL_INTERNABLE(Verdict, filter, detail)
};

// "2 nodes: insufficient cpu; 1 node: volume is in zone a", the commonest first. Leaves out nodes that accept the pod.
std::string Summarize(absl::Span<const Verdict> verdicts);

}  // namespace evenkeel::placement
