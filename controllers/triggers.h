#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "internal/cache/cache.h"

namespace evenkeel::controllers {

// What led to a pass.
struct Trigger {
  std::string text;    // "4 nodes in zone c became ready"
  absl::Time since;    // When the first of its changes came.
  bool major = false;  // An edit, a node change or a lifted brake, and not the cluster's or our own routine.
};

// Decides when the next pass is due. Causes coalesce, and the dearer passes are, the further apart they run.
class Triggers {
 public:
  enum class Pace : uint8_t {
    kAtOnce,   // Someone waits for it: an edit, the end of the settle time.
    kSoon,     // Our moves have made progress. Such passes take at most a third of the time.
    kLeisure,  // The cluster's routine. Such passes take at most a twentieth.
  };

  // The changes that the profiles which can act now care about.
  void SetInterest(model::Changes interest) { interest_ = interest; }
  void Observe(const cache::Event& event, absl::Time now);
  // `text` may be empty, when the causes noted earlier explain the pass.
  void Note(Pace pace, const std::string& text, absl::Time now);

  // The infinite future while there is no cause.
  absl::Time due_at() const;
  // Begins a pass. Node changes are kept to explain a later one while `balancing_waits`.
  Trigger Take(bool balancing_waits, absl::Time now);
  // No profile can act, so the causes wait to explain the pass that a later one brings.
  void Defer() { due_at_ = wake_at_ = absl::InfiniteFuture(); }
  // Ends a pass. `wake_at` is its plan's deadline, and replaces the last one's.
  void Finish(absl::Duration cpu_time, absl::Time end, absl::Time wake_at);

 private:
  void Schedule(Pace pace, absl::Time now);
  void ObserveNode(const model::Node* before, const model::Node* after, absl::Time now);
  std::string DescribeNodes() const;
  absl::Time Earliest(Pace pace) const;

  model::Changes interest_;
  absl::Time due_at_ = absl::InfiniteFuture();
  absl::Time wake_at_ = absl::InfiniteFuture();
  absl::Time last_end_ = absl::InfinitePast();
  absl::Duration last_cost_;

  std::optional<Trigger> noted_;
  // By what happened, in the order of its weight, and the zone.
  std::map<std::pair<int, model::Symbol>, absl::flat_hash_set<model::Symbol>> nodes_;
  absl::Time nodes_since_;
};

}  // namespace evenkeel::controllers
