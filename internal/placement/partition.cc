#include "internal/placement/partition.h"

#include <algorithm>

namespace evenkeel::placement {

Partition::Partition(std::vector<uint32_t> first_classes)
    : first_classes_(std::move(first_classes)), of_position_(first_classes_) {
  const size_t nodes = first_classes_.size();
  in_use_ = first_count_ = nodes == 0 ? 0 : std::ranges::max(first_classes_) + 1;
  classes_.resize(in_use_, {NodeSet(nodes)});
  for (size_t position = 0; position < nodes; ++position) {
    Class& first = classes_[first_classes_[position]];
    first.members.Set(position, true);
    ++first.size;
  }
}

size_t Partition::bytes() const {
  return of_position_.size() * 2 * sizeof(uint32_t) + classes_.size() * (sizeof(Class) + of_position_.size() / 8);
}

void Partition::Assign(uint32_t position, uint32_t node_class) {
  Class& from = classes_[std::exchange(of_position_[position], node_class)];
  from.members.Set(position, false);
  --from.size;
  classes_[node_class].members.Set(position, true);
  ++classes_[node_class].size;
}

void Partition::Split(uint32_t position, uint64_t value) {
  const uint32_t from = of_position_[position];
  if (from < first_count_) split_off_.push_back(position);
  for (const auto& [known, offshoot] : classes_[from].offshoots) {
    if (known == value) return Assign(position, offshoot);
  }
  const auto offshoot = static_cast<uint32_t>(in_use_++);
  if (offshoot == classes_.size()) classes_.push_back({NodeSet(first_classes_.size())});
  classes_[from].offshoots.emplace_back(value, offshoot);
  Assign(position, offshoot);
}

void Partition::PutAllBack() {
  for (const uint32_t position : split_off_) PutBack(position);
  split_off_.clear();
  for (size_t i = 0; i < in_use_; ++i) classes_[i].offshoots.clear();
  in_use_ = first_count_;
  constexpr size_t kMostSpares = 32;
  classes_.resize(std::min(classes_.size(), first_count_ + kMostSpares));
}

}  // namespace evenkeel::placement
