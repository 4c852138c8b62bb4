#include "internal/placement/node_set.h"

#include <algorithm>

#include "internal/placement/vectorized.h"

namespace evenkeel::placement {

void NodeSet::Clear() { std::ranges::fill(words_, 0); }

EVENKEEL_VECTORIZED void NodeSet::AddShared(const NodeSet& a, const NodeSet& b) {
  for (size_t i = 0, size = words_.size(); i < size; ++i) words_[i] |= a.words_[i] & b.words_[i];
}

EVENKEEL_VECTORIZED size_t NodeSet::CountShared(const NodeSet& other) const {
  size_t count = 0;
  for (size_t i = 0; i < words_.size(); ++i) count += std::popcount(words_[i] & other.words_[i]);
  return count;
}

std::optional<size_t> NodeSet::FirstShared(const NodeSet& other) const {
  for (size_t i = 0; i < words_.size(); ++i) {
    if (const uint64_t shared = words_[i] & other.words_[i]) return i * kBlock + std::countr_zero(shared);
  }
  return std::nullopt;
}

}  // namespace evenkeel::placement
