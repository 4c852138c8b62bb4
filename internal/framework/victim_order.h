#pragma once

#include <vector>

#include "absl/functional/function_ref.h"
#include "internal/framework/plugin.h"

namespace evenkeel::framework {

// Hands out a plugin's candidates in the order in which to try them: pods that ask to be spared last; then by urgency;
// then those that later plugins would also like moved; then the cheapest to evict.
class VictimOrder {
 public:
  // `dislikes` counts the later plugins that want a pod off its node. Both references must outlive this object.
  VictimOrder(absl::Span<const Candidate> candidates, const model::Cluster& cluster, absl::Time now,
              absl::FunctionRef<int(const model::Pod&)> dislikes);

  // Null after the last.
  const model::Pod* Next();

 private:
  struct Entry {
    const model::Pod* pod;
    bool opted_out;
    int64_t urgency;
    int dislikes = 0;
    size_t replicas = 0;
  };
  // Most calls end with the first candidate, so only one tier of equals is sorted at a time.
  void SortNextTier();

  const model::Cluster& cluster_;
  absl::FunctionRef<int(const model::Pod&)> dislikes_;
  std::vector<Entry> entries_;
  size_t next_ = 0;
  size_t sorted_ = 0;
};

}  // namespace evenkeel::framework
