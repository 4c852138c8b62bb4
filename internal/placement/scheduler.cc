#include "internal/placement/scheduler.h"

#include <algorithm>

#include "internal/placement/class_scores.h"
#include "internal/placement/sample.h"

namespace evenkeel::placement {

Scheduler::Scheduler(const WhatIf& what_if, const SchedulerConfig& config)
    : what_if_(what_if),
      config_(config),
      resources_(what_if, config),
      volumes_(what_if),
      classes_(what_if),
      feasible_(what_if.nodes().order().size()),
      scores_(what_if.nodes().order().size()) {}

bool Scheduler::HasRoom(const model::Pod& pod, NodeIndex node, const Usage& extra) const {
  Usage usage = what_if_.held(node);
  usage.Add(extra);
  return usage.Shortfall(pod.demand(), what_if_.cluster().node(node)->allocatable, config_.ignored_resources) ==
         nullptr;
}

const std::vector<int16_t>& Scheduler::Room(const model::Pod& pod) {
  const std::vector<int16_t>& by_resources = resources_.For(pod.spec->demand);
  const std::vector<int16_t>& by_images = ImageScores(pod.spec->containers);
  if (pod.spec->host_ports.empty() && pod.spec->claims.empty() && by_images.empty()) return by_resources;
  room_ = by_resources;
  AddWhereFeasible(by_images, room_);
  const auto refuse = [&](NodeIndex node, const Verdict&) {
    room_[what_if_.nodes().position(node)] = ResourceScores::kNoRoom;
  };
  FilterHostPorts(what_if_, pod, refuse);
  volumes_.Run(pod, refuse);
  return room_;
}

const std::vector<int16_t>& Scheduler::ImageScores(const model::List<model::Container>& containers) {
  if (std::exchange(last_containers_, containers) == containers) return image_scores_;
  image_scores_.clear();
  constexpr int64_t kMebibyte = int64_t{1} << 20;
  constexpr int64_t kLeast = 23 * kMebibyte;
  const int64_t most = 1000 * kMebibyte * static_cast<int64_t>(containers->size());

  // An image counts for less the fewer nodes have it, so that pods do not pile onto those.
  absl::InlinedVector<std::pair<const NodeTable::ImageCopies*, int64_t>, 4> images;
  int64_t total = 0;
  for (const model::Container& container : containers) {
    const NodeTable::ImageCopies* copies = what_if_.nodes().FindImage(container.image);
    if (copies == nullptr) continue;
    const double share = static_cast<double>(copies->nodes.size()) / static_cast<double>(feasible_.size());
    total += images.emplace_back(copies, static_cast<int64_t>(static_cast<double>(copies->bytes) * share)).second;
  }
  const auto score_of = [&](int64_t bytes) {
    return static_cast<int16_t>(100 * (std::clamp(bytes, kLeast, most) - kLeast) / (most - kLeast));
  };
  if (images.empty() || score_of(total) == 0) return image_scores_;

  std::vector<int64_t> bytes(feasible_.size());
  for (const auto& [copies, weighted_bytes] : images) {
    for (const NodeIndex node : copies->nodes) bytes[what_if_.nodes().position(node)] += weighted_bytes;
  }
  for (const int64_t held : bytes) image_scores_.push_back(held > kLeast ? score_of(held) : int16_t{0});
  return image_scores_;
}

void Scheduler::Evaluate(const model::Pod& pod, const TopologyTerms& terms) {
  const std::vector<NodeIndex>& order = what_if_.nodes().order();
  const bool sees_only_room = !terms.has_inter_pod_terms() && pod.spec->host_ports.empty() && pod.spec->claims.empty();
  amendable_for_ = sees_only_room ? &pod : nullptr;
  classes_.Classify(pod, terms);
  const uint32_t* const class_of = classes_.of_position().data();
  const std::span<const int16_t> room = Room(pod);
  const size_t node_count = order.size();

  std::vector<NodeClasses::Class> with_room = classes_.classes();
  for (size_t full = NextNegative(room, 0); full < node_count; full = NextNegative(room, full + 1)) {
    --with_room[class_of[full]].nodes;
  }

  const RulesFit& fits = what_if_.nodes().Fit(pod.spec->node_rules);
  std::vector<FeasibleClass> feasible;
  for (const auto& [nodes, position] : with_room) {
    const NodeIndex example = nodes > 0 ? order[position] : kNoNode;
    if (nodes > 0 && fits.of_node[example].passes() && terms.Check(example).ok()) feasible.push_back({example, nodes});
  }
  feasible_count_ = 0;
  if (feasible.empty()) return;
  AddNormalizedScores(what_if_.nodes(), fits, terms, feasible);

  std::vector<int16_t> class_scores(with_room.size(), -1);
  for (const FeasibleClass& group : feasible) {
    class_scores[class_of[what_if_.nodes().position(group.example)]] = static_cast<int16_t>(group.score);
  }
  feasible_count_ = KeepFeasible(room, class_of, class_scores.data(), feasible_.data(), scores_.data());
}

Prediction Scheduler::Predict(const model::Pod& pod) {
  Evaluate(pod, TopologyTerms(what_if_, pod, config_));
  return Choose();
}

std::optional<Prediction> Scheduler::PredictAgain(const model::Pod& pod, const Prediction& last, NodeIndex node,
                                                  int16_t last_room) {
  const int16_t room = RoomScore(pod, node);
  if (amendable_for_ != &pod || (room == ResourceScores::kNoRoom) != (last_room == ResourceScores::kNoRoom)) {
    return std::nullopt;
  }
  const auto feasible = std::span(feasible_).first(feasible_count_);
  const auto index_of = [&](NodeIndex of) -> size_t {
    return std::ranges::lower_bound(feasible, what_if_.nodes().position(of)) - feasible.begin();
  };
  const size_t index = index_of(node);
  if (index == feasible.size() || feasible[index] != what_if_.nodes().position(node)) return last;
  const int higher = scores_[index] + std::max(0, room - last_room);
  scores_[index] = static_cast<int16_t>(scores_[index] + room - last_room);
  const auto wins_anyway = [&](NodeIndex landing) { return landing != node && scores_[index_of(landing)] > higher; };
  return std::ranges::all_of(last.landings, wins_anyway) ? last : Choose();
}

int16_t Scheduler::RoomScore(const model::Pod& pod, NodeIndex node) {
  return resources_.For(pod.spec->demand)[what_if_.nodes().position(node)];
}

Prediction Scheduler::Choose() const {
  const std::vector<NodeIndex>& order = what_if_.nodes().order();
  const size_t sample_size = SampleSize(order.size());
  Prediction prediction{.landings = Winners({scores_.data(), feasible_count_}, sample_size),
                        .feasible = static_cast<int32_t>(feasible_count_),
                        .sampled = feasible_count_ > sample_size};
  for (NodeIndex& landing : prediction.landings) landing = order[feasible_[landing]];
  return prediction;
}

std::vector<NodeReport> Scheduler::Report(const model::Pod& pod) {
  const NodeTable& nodes = what_if_.nodes();
  const TopologyTerms terms(what_if_, pod, config_);
  Evaluate(pod, terms);

  const RulesFit& fits = nodes.Fit(pod.spec->node_rules);
  std::vector<NodeReport> reports;
  reports.reserve(nodes.order().size());
  for (const NodeIndex node : nodes.order()) {
    reports.push_back({node, fits.of_node[node].passes() ? Verdict{} : nodes.RulesVerdict(pod.spec->node_rules, node)});
  }
  // Of several reasons we give the one that lasts longest: a node's volumes before its room, its room before its pods.
  const auto refuse = [&](NodeIndex node, const Verdict& verdict) {
    Verdict& first = reports[nodes.position(node)].verdict;
    if (first.ok()) first = verdict;
  };
  volumes_.Run(pod, refuse);
  FilterHostPorts(what_if_, pod, refuse);
  size_t next_feasible = 0;
  for (size_t position = 0; position < reports.size(); ++position) {
    NodeReport& report = reports[position];
    if (next_feasible < feasible_count_ && feasible_[next_feasible] == position) {
      report.score = scores_[next_feasible++];
    } else if (report.verdict.ok()) {
      const model::Symbol* lacking =
          what_if_.held(report.node)
              .Shortfall(pod.demand(), what_if_.cluster().node(report.node)->allocatable, config_.ignored_resources);
      report.verdict = lacking != nullptr ? Verdict{Filter::kResource, *lacking} : terms.Check(report.node);
    }
  }
  return reports;
}

}  // namespace evenkeel::placement
