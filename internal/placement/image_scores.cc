#include "internal/placement/image_scores.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "internal/placement/node_set.h"

namespace evenkeel::placement {
namespace {

using model::Symbol;

int16_t LocalityScore(int64_t weight, size_t containers) {
  constexpr int64_t kMebibyte = int64_t{1} << 20;
  constexpr int64_t kLeast = 23 * kMebibyte;
  if (weight <= kLeast) return 0;
  const int64_t most = 1000 * kMebibyte * static_cast<int64_t>(containers);
  return static_cast<int16_t>(100 * (std::min(weight, most) - kLeast) / (most - kLeast));
}

Symbol WithTag(const Symbol& image) {
  const absl::string_view name = image.view();
  const size_t last_mark = name.find_last_of(":/");
  return last_mark != absl::string_view::npos && name[last_mark] == ':' ? image : Symbol(absl::StrCat(name, ":latest"));
}

}  // namespace

ImageScores::Copies ImageScores::CopiesOf(const Symbol& image) {
  constexpr size_t kMostImages = 8192;
  if (copies_.size() > kMostImages) copies_.clear();
  const auto [entry, added] = copies_.try_emplace(image);
  Copies& copies = entry->second;
  if (!added) return copies;
  const Symbol name = WithTag(image);
  copies.nodes = what_if_.cluster().NodesWithImage(name);
  if (copies.nodes.empty()) return copies;

  // Nodes may differ on the size, and the scheduler keeps the first that it sees.
  const NodeTable& nodes = what_if_.nodes();
  const NodeIndex first = std::ranges::min(copies.nodes, {}, [&](NodeIndex node) { return nodes.position(node); });
  const model::Image& held = *std::ranges::find(what_if_.cluster().node(first)->images, name, &model::Image::name);
  const int64_t bytes = std::clamp<int64_t>(held.bytes, 0, int64_t{1} << 40);
  // An image counts for less the fewer nodes have it, so that pods do not pile onto those.
  const double share = static_cast<double>(copies.nodes.size()) / static_cast<double>(nodes.order().size());
  copies.weight = static_cast<int64_t>(static_cast<double>(bytes) * share);
  return copies;
}

void ImageScores::Add(const Copies& copies, int times, Sheet& sheet) const {
  for (const NodeIndex node : copies.nodes) {
    const uint32_t position = what_if_.nodes().position(node);
    sheet.scores[position] = LocalityScore(sheet.weights[position] += times * copies.weight, sheet.containers);
  }
}

std::span<const int16_t> ImageScores::For(const model::List<model::Container>& containers) {
  if (sheet_ != nullptr && containers == containers_) return sheet_->scores;
  containers_ = containers;
  for (const Copies& patch : patches_) Add(patch, -1, *sheet_);
  patches_.clear();

  constexpr size_t kFewNodes = 128;
  std::vector<Symbol> widespread;
  int64_t total = 0;
  for (const model::Container& container : containers) {
    const Copies copies = CopiesOf(container.image);
    total += copies.weight;
    if (copies.nodes.size() > kFewNodes) {
      widespread.push_back(container.image);
    } else {
      patches_.push_back(copies);
    }
  }
  if (LocalityScore(total, containers.size()) == 0) {
    widespread.clear();
    patches_.clear();
  }

  constexpr size_t kMostSheets = 32;
  auto key = std::pair(containers.size(), std::move(widespread));
  if (sheets_.size() >= kMostSheets && !sheets_.contains(key)) sheets_.clear();
  const auto [entry, added] = sheets_.try_emplace(std::move(key));
  sheet_ = &entry->second;
  if (added) {
    const size_t size = NodeSet::Padded(what_if_.nodes().order().size());
    *sheet_ = {containers.size(), std::vector<int64_t>(size), std::vector<int16_t>(size)};
    for (const Symbol& image : entry->first.second) Add(CopiesOf(image), 1, *sheet_);
  }
  for (const Copies& patch : patches_) Add(patch, 1, *sheet_);
  return sheet_->scores;
}

}  // namespace evenkeel::placement
