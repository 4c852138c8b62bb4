#include "internal/placement/journal.h"

#include <utility>

namespace evenkeel::placement {

using model::NodeIndex;

void Journal::Push(NodeIndex node) {
  const auto depth = static_cast<uint32_t>(stack_.size() + 1);
  entries_.push_back({node, version(), depth});
  stack_.push_back({static_cast<Version>(entries_.size() - 1), node, std::exchange(depth_of_[node], depth)});
}

void Journal::Pop() {
  depth_of_[stack_.back().node] = stack_.back().earlier_depth;
  stack_.pop_back();
}

uint32_t Journal::SharedDepth(Version seen, absl::FunctionRef<void(NodeIndex)> popped) const {
  for (; seen != 0; seen = entries_[seen].below) {
    const Entry& entry = entries_[seen];
    if (entry.depth <= stack_.size() && stack_[entry.depth - 1].version == seen) return entry.depth;
    popped(entry.node);
  }
  return 0;
}

size_t Journal::DistanceFrom(Version seen) const {
  const size_t shared = SharedDepth(seen, [](NodeIndex) {});
  return entries_[seen].depth - shared + stack_.size() - shared;
}

void Journal::ForEachChangedSince(Version seen, absl::FunctionRef<void(NodeIndex)> visit) const {
  const uint32_t shared = SharedDepth(seen, visit);
  if (stack_.size() - shared > depth_of_.size()) {
    for (NodeIndex node = 0; node < depth_of_.size(); ++node) {
      if (depth_of_[node] > shared) visit(node);
    }
    return;
  }
  for (size_t i = shared; i < stack_.size(); ++i) {
    if (depth_of_[stack_[i].node] == i + 1) visit(stack_[i].node);
  }
}

}  // namespace evenkeel::placement
