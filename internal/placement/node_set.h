#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace evenkeel::placement {

// Some nodes, by position in the scheduler's order. Sets that are combined must have been made for as many nodes.
class NodeSet {
 public:
  // The positions in one word. Arrays by position are padded to whole blocks.
  static constexpr size_t kBlock = 64;
  static size_t Padded(size_t nodes) { return (nodes + kBlock - 1) / kBlock * kBlock; }

  static uint64_t Bit(size_t position) { return uint64_t{1} << (position % kBlock); }
  static void ForEachBit(uint64_t word, auto visit) {
    for (; word != 0; word &= word - 1) visit(std::countr_zero(word));
  }

  explicit NodeSet(size_t nodes = 0) : words_(Padded(nodes) / kBlock) {}

  const std::vector<uint64_t>& words() const { return words_; }
  bool Has(size_t position) const { return (words_[position / kBlock] & Bit(position)) != 0; }
  void Set(size_t position, bool member) {
    uint64_t& word = words_[position / kBlock];
    word = member ? word | Bit(position) : word & ~Bit(position);
  }

  void Clear();
  // Of the block's nodes in `nodes`, keeps or makes members just those in `members`.
  void SetInBlock(size_t block, uint64_t nodes, uint64_t members) {
    words_[block] = (words_[block] & ~nodes) | members;
  }
  // Empties a block, and returns what it held.
  uint64_t TakeWord(size_t block) { return std::exchange(words_[block], 0); }
  // Adds the nodes that are in both.
  void AddShared(const NodeSet& a, const NodeSet& b);
  size_t CountShared(const NodeSet& other) const;
  std::optional<size_t> FirstShared(const NodeSet& other) const;

 private:
  std::vector<uint64_t> words_;
};

}  // namespace evenkeel::placement
