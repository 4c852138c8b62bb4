#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "absl/functional/function_ref.h"
#include "internal/model/pod.h"

namespace evenkeel::placement {

// A stack of changes to nodes, from which a cache learns what to work out again. Most changes are trials that are soon
// taken back, and one that came and went while a cache was not looking costs it nothing.
class Journal {
 public:
  // Stands for the stack as it was at some time. 0 is the empty one.
  using Version = uint32_t;

  explicit Journal(model::NodeIndex node_slots) : depth_of_(node_slots) {}

  void Push(model::NodeIndex node);
  void Pop();

  Version version() const { return stack_.empty() ? 0 : stack_.back().version; }
  // How many changes have been made or taken back to get from there to here.
  size_t DistanceFrom(Version seen) const;
  // Visits each node that may differ from how it was, some of them twice.
  void ForEachChangedSince(Version seen, absl::FunctionRef<void(model::NodeIndex)> visit) const;

 private:
  struct Entry {
    model::NodeIndex node = model::kNoNode;
    Version below = 0;
    uint32_t depth = 0;
  };
  struct InForce {
    Version version;
    model::NodeIndex node;
    uint32_t earlier_depth;  // The node's, from before this change.
  };

  // The depth up to which that version's stack and the present one agree. Visits what has been popped above it.
  uint32_t SharedDepth(Version seen, absl::FunctionRef<void(model::NodeIndex)> popped) const;

  std::deque<Entry> entries_{Entry{}};  // By version.
  std::vector<InForce> stack_;
  std::vector<uint32_t> depth_of_;  // By node: the stack's size with its last change on top; 0 if it has none.
};

}  // namespace evenkeel::placement
