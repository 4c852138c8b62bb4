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
  classes_.Classify(pod, terms);
  const uint32_t* const class_of = classes_.of_position().data();
  const int16_t* const room = Room(pod).data();
  const size_t node_count = order.size();

  std::vector<ClassState> states(classes_.size());
  for (size_t position = 0; position < node_count; ++position) {
    if (room[position] == ResourceScores::kNoRoom) continue;
    ClassState& state = states[class_of[position]];
    if (state.with_room++ == 0) state.example = order[position];
  }

  const RulesFit& fits = what_if_.nodes().Fit(pod.spec->node_rules);
  std::vector<FeasibleClass> feasible;
  for (const ClassState& state : states) {
    if (state.with_room == 0 || !fits.of_node[state.example].passes() || !terms.Check(state.example).ok()) continue;
    feasible.push_back({state.example, state.with_room});
  }
  feasible_count_ = 0;
  if (feasible.empty()) return;
  AddNormalizedScores(what_if_.nodes(), fits, terms, feasible);

  std::vector<int16_t> class_scores(classes_.size(), -1);
  for (const FeasibleClass& group : feasible) {
    class_scores[class_of[what_if_.nodes().position(group.example)]] = static_cast<int16_t>(group.score);
  }
  // Without a branch, since whether a node is feasible is hard to predict.
  size_t count = 0;
  uint32_t* const positions = feasible_.data();
  int16_t* const scores = scores_.data();
  for (size_t position = 0; position < node_count; ++position) {
    const int16_t class_score = class_scores[class_of[position]];
    positions[count] = position;
    scores[count] = static_cast<int16_t>(room[position] + class_score);
    count += (room[position] | class_score) >= 0 ? 1 : 0;
  }
  feasible_count_ = count;
}

Prediction Scheduler::Predict(const model::Pod& pod) {
  Evaluate(pod, TopologyTerms(what_if_, pod, config_));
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
