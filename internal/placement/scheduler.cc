#include "internal/placement/scheduler.h"

#include <algorithm>

namespace evenkeel::placement {
namespace {

bool NoneIsDecisive(NodeIndex /*node*/) { return false; }

}  // namespace

Scheduler::Scheduler(const WhatIf& what_if, const SchedulerConfig& config)
    : what_if_(what_if),
      config_(config),
      resources_(what_if, config),
      images_(what_if),
      volumes_(what_if),
      classes_(what_if),
      feasible_(what_if.nodes().order().size()),
      ranking_(what_if.nodes().order().size()) {}

bool Scheduler::HasRoom(const model::Pod& pod, NodeIndex node, const Usage& extra) const {
  Usage usage = what_if_.held(node);
  usage.Add(extra);
  return usage.Shortfall(pod.demand(), what_if_.cluster().node(node)->allocatable, config_.ignored_resources) ==
         nullptr;
}

const NodeSet& Scheduler::NodesWithRoom(const model::Pod& pod) {
  with_room_ = resources_.Select(pod.spec->demand);
  const auto refuse = [&](NodeIndex node, const Verdict&) { with_room_.Set(what_if_.nodes().position(node), false); };
  FilterHostPorts(what_if_, pod, refuse);
  volumes_.Run(pod, refuse);
  return with_room_;
}

const TopologyTerms& Scheduler::TermsOf(const model::Pod& pod) {
  constexpr size_t kMostKept = 8192;
  if (std::exchange(terms_generation_, what_if_.generation()) != what_if_.generation() || terms_.size() > kMostKept) {
    terms_.clear();
  }
  std::unique_ptr<TopologyTerms>& terms = terms_[pod];
  if (terms == nullptr) terms = std::make_unique<TopologyTerms>(what_if_, pod, config_);
  return *terms;
}

void Scheduler::Evaluate(const model::Pod& pod, const TopologyTerms& terms) {
  const NodeTable& nodes = what_if_.nodes();
  const bool sees_only_room =
      !terms.has_inter_pod_terms() && pod.spec->extras->host_ports.empty() && pod.spec->extras->claims.empty();
  amendable_for_ = sees_only_room ? &pod : nullptr;
  const Partition& partition = classes_.Classify(pod, terms);
  const NodeSet& with_room = NodesWithRoom(pod);
  const RulesFit& fits = nodes.Fit(pod.spec->node_rules);

  feasible_.Clear();
  feasible_classes_.clear();
  for (const Partition::Class& group : partition.classes()) {
    const std::optional<size_t> first = group.size == 0 ? std::nullopt : group.members.FirstShared(with_room);
    if (!first) continue;
    const NodeIndex example = nodes.order()[*first];
    if (!fits.of_node[example].passes() || !terms.Check(example).ok()) continue;
    feasible_classes_.push_back({example, &group.members});
    feasible_.AddShared(group.members, with_room);
  }

  ranking_.Reset(feasible_,
                 {[this](size_t block) { return resources_.Block(block); }, images_.For(pod.spec->containers)});
  AddNormalizedScores(fits, terms, {feasible_, ranking_.feasible_count(), SampleSize(nodes.order().size())},
                      feasible_classes_);
  for (const FeasibleClass& group : feasible_classes_)
    ranking_.AddClass(*group.members, static_cast<int16_t>(group.score));
}

Prediction Scheduler::Predict(const model::Pod& pod) { return PredictUntil(pod, NoneIsDecisive); }

Prediction Scheduler::PredictUntil(const model::Pod& pod, absl::FunctionRef<bool(NodeIndex)> decisive) {
  Evaluate(pod, TermsOf(pod));
  return Choose(decisive);
}

std::optional<Prediction> Scheduler::PredictAgain(const model::Pod& pod, const Prediction& last, NodeIndex node,
                                                  int16_t last_room) {
  const int16_t room = RoomScore(pod, node);
  if (amendable_for_ != &pod || (room == kRefused) != (last_room == kRefused)) return std::nullopt;
  const NodeTable& nodes = what_if_.nodes();
  if (!feasible_.Has(nodes.position(node))) return last;
  resources_.Select(pod.spec->demand);
  ranking_.Rescore(nodes.position(node));
  const int higher = ranking_.ScoreAt(nodes.position(node)) + std::max(0, last_room - room);
  const auto wins_anyway = [&](NodeIndex landing) {
    return landing != node && ranking_.ScoreAt(nodes.position(landing)) > higher;
  };
  return std::ranges::all_of(last.landings, wins_anyway) ? last : Choose(NoneIsDecisive);
}

int16_t Scheduler::RoomScore(const model::Pod& pod, NodeIndex node) {
  return resources_.Score(pod.demand(), node).value_or(kRefused);
}

Prediction Scheduler::Choose(absl::FunctionRef<bool(NodeIndex)> decisive) {
  const std::vector<NodeIndex>& order = what_if_.nodes().order();
  Prediction prediction{.landings = ranking_.Winners([&](size_t position) { return decisive(order[position]); }),
                        .feasible = static_cast<int32_t>(ranking_.feasible_count()),
                        .sampled = ranking_.sampled()};
  for (NodeIndex& landing : prediction.landings) landing = order[landing];
  return prediction;
}

std::vector<NodeReport> Scheduler::Report(const model::Pod& pod) {
  const NodeTable& nodes = what_if_.nodes();
  const TopologyTerms& terms = TermsOf(pod);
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
  for (size_t position = 0; position < reports.size(); ++position) {
    NodeReport& report = reports[position];
    if (feasible_.Has(position)) {
      report.score = ranking_.ScoreAt(position);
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
