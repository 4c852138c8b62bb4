#include "internal/plugins/topology_spread/solver.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"

namespace evenkeel::plugins::topology_spread {
namespace {

using framework::Cost;
using model::Pod;

// Looking ahead costs the square of the moves for each source, so it is for small problems only.
constexpr size_t kMostNodesToLookAhead = 32;
constexpr int32_t kMostMovesToLookAhead = 12;
// A workload on very many nodes ranks them all only once in this many moves.
constexpr int kShortlistLength = 48;

}  // namespace

Solver::Solver(const placement::WhatIf& cluster, std::vector<Skew> skews, model::Pods pods, framework::Mover& mover)
    : cluster_(cluster), skews_(std::move(skews)), mover_(mover) {
  // Pods come node by node.
  for (const Pod* pod : pods) {
    if (sources_.empty() || sources_.back().node != pod->node) sources_.push_back({pod->node, {}});
    sources_.back().pods.push_back(pod);
  }
  for (const Source& source : sources_) all_.push_back(&source);
}

void Solver::Run() {
  if (skews_.size() > 1 && cluster_.nodes().order().size() <= kMostNodesToLookAhead) {
    while (Violated() && FewestMoves() <= kMostMovesToLookAhead && LookAhead()) {
    }
  }
  Greedy();
}

bool Solver::Violated() const { return std::ranges::any_of(skews_, &Skew::Violated); }

int32_t Solver::FewestMoves() const {
  int32_t moves = 0;
  for (const Skew& skew : skews_) moves = std::max(moves, skew.FewestMoves());
  return moves;
}

std::vector<Solver::Ranked> Solver::Rank(const std::vector<const Source*>& sources) const {
  // The hard rules helped, all the rules helped, the fall in cost, and the crowding of the node's domains.
  using Merit = std::tuple<int, int, Cost, int64_t>;
  std::vector<std::pair<Merit, const Source*>> merits;
  for (const Source* source : sources) {
    Merit merit;
    auto& [hard_helped, helped, gain, crowding] = merit;
    for (const Skew& skew : skews_) {
      const int32_t count = skew.CountAt(source->node);
      const bool overfull = count - skew.fewest() > skew.max_skew();
      hard_helped += overfull && skew.hard() ? 1 : 0;
      helped += overfull ? 1 : 0;
      gain += skew.Marginal(source->node, count - 1);
      crowding += count;
    }
    const auto stays = [&](const Pod* pod) { return cluster_.staying(*pod); };
    if (helped > 0 && std::ranges::any_of(source->pods, stays)) merits.emplace_back(merit, source);
  }
  std::ranges::sort(merits, [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;
  });

  std::vector<Ranked> ranked;
  ranked.reserve(merits.size());
  for (size_t i = 0; i < merits.size(); ++i) {
    const bool tied = i > 0 && merits[i].first == merits[i - 1].first;
    ranked.push_back({merits[i].second, tied ? ranked.back().urgency : -static_cast<int64_t>(i)});
  }
  return ranked;
}

bool Solver::MoveFrom(absl::Span<const Ranked> sources, bool report) {
  std::vector<framework::Candidate> candidates;
  for (const auto& [source, urgency] : sources) {
    for (const Pod* pod : source->pods) {
      if (cluster_.staying(*pod)) candidates.push_back({pod, urgency});
    }
  }
  const auto complaint = [&](const Pod& pod) { return Complaint(pod); };
  return mover_.MoveOneOf(candidates, complaint, report ? FewestMoves() : 0) != nullptr;
}

std::string Solver::Complaint(const Pod& pod) const {
  const Skew& skew = *std::ranges::find_if(skews_, [&](const Skew& each) { return each.Overfull(pod.node); });
  const placement::Domains& domains = skew.counts().domains();
  return absl::StrCat(domains.key.view(), "=", domains.names[domains.Of(pod.node)].view(), " has ",
                      skew.CountAt(pod.node), " pods and the emptiest domain ", skew.fewest(), "; maxSkew is ",
                      skew.max_skew());
}

// The best sources of each zone or rack. One move changes the order within one by at most one place.
std::vector<const Solver::Source*> Solver::Shortlist() const {
  absl::flat_hash_map<std::vector<placement::DomainId>, int> listed;
  std::vector<placement::DomainId> cell;
  std::vector<const Source*> shortlist;
  for (const Ranked& ranked : Rank(all_)) {
    cell.clear();
    for (const Skew& skew : skews_) {
      if (!skew.counts().domains().per_node()) cell.push_back(skew.counts().domains().Of(ranked.source->node));
    }
    if (++listed[cell] <= kShortlistLength) shortlist.push_back(ranked.source);
  }
  return shortlist;
}

int Solver::Greedy() {
  constexpr size_t kShortlistTries = 8;
  std::vector<const Source*> shortlist;
  int moves = 0;
  for (; Violated(); ++moves) {
    if (sources_.size() > 4 * kShortlistLength) {
      if (moves % kShortlistLength == 0) shortlist = Shortlist();
      if (MoveFrom(absl::MakeConstSpan(Rank(shortlist)).subspan(0, kShortlistTries), false)) continue;
    }
    if (!MoveFrom(Rank(all_), true)) break;
  }
  return moves;
}

bool Solver::LookAhead() {
  // The cost left, then the moves made.
  using Result = std::pair<Cost, int>;
  const auto finish = [&](int moves_so_far) {
    Result result{0, moves_so_far + Greedy()};
    for (const Skew& skew : skews_) result.first += skew.Total();
    return result;
  };
  const Result perfect{0, FewestMoves()};
  Result best;
  mover_.Rehearse([&] { best = finish(0); });
  if (best == perfect || best.second == 0) return false;

  const std::vector<Ranked> ranked = Rank(all_);
  absl::Span<const Ranked> choice = ranked;
  for (size_t i = 0; i < ranked.size() && best != perfect; ++i) {
    mover_.Rehearse([&] {
      if (!MoveFrom({&ranked[i], 1}, false)) return;
      if (const Result result = finish(1); result < best)
        std::tie(best, choice) = std::pair(result, absl::MakeConstSpan(&ranked[i], 1));
    });
  }
  return MoveFrom(choice, false);
}

}  // namespace evenkeel::plugins::topology_spread
