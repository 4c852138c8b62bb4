#include "internal/framework/explain.h"

#include <algorithm>
#include <tuple>

#include "internal/framework/planner.h"
#include "internal/framework/waves.h"

namespace evenkeel::framework {
namespace {

std::vector<NodeVerdict> NodeVerdicts(Board& board, const Policy& policy, const model::Pod& pod) {
  const auto [reports, prediction] = board.Report(policy, pod);
  std::vector<NodeVerdict> verdicts;
  for (const placement::NodeReport& report : reports) {
    verdicts.push_back({board.what_if().cluster().node(report.node)->name, report.verdict.ToString(), report.score,
                        std::ranges::count(prediction.landings, report.node) > 0});
  }
  std::ranges::sort(verdicts, [](const NodeVerdict& a, const NodeVerdict& b) {
    const auto rank = [](const NodeVerdict& node) {
      return std::tuple(!node.landing, !node.refusal.empty(), -node.score);
    };
    return rank(a) != rank(b) ? rank(a) < rank(b) : a.node < b.node;
  });
  return verdicts;
}

}  // namespace

Explanation Explain(const PassInput& input, const model::Pod& pod) {
  const std::vector<Seat> seats = SeatsOf(input, false);
  Course course = Planner::Run(input, seats, &pod);
  AssignWaves(input, seats, true, course.steps);

  Explanation explanation{.workload = model::WorkloadOf(input.cluster, pod), .opinions = std::move(course.opinions)};
  Board board(input, seats, placement::Presence::kAbsent);
  Gate gate(input, seats, board.what_if().nodes());
  for (size_t index = 0; index < seats.size(); ++index) {
    Opinion& opinion = explanation.opinions[index];
    if (const char* filter = gate.OutOfScope(seats[index], pod)) {
      opinion = {.verdict = Opinion::Verdict::kOutOfScope, .reason = filter};
    } else if (!opinion.hold && (board.what_if().staying(pod) || seats[index].kind() == PluginKind::kRestart)) {
      opinion.hold = gate.Hold(seats[index], pod, explanation.workload);
    }
    opinion.profile = &seats[index].profile();
    opinion.stage = seats[index].stage;
  }
  if (const auto step = std::ranges::find(course.steps, &pod, &Step::victim); step != course.steps.end()) {
    Opinion& opinion = explanation.opinions[step->seat];
    opinion = {opinion.profile, opinion.stage, Opinion::Verdict::kMoves, step->move.reason};
    explanation.move = std::move(step->move);
  }
  const Policy fallback;
  const Policy* policy = explanation.move ? explanation.move->profile->policy.get() : nullptr;
  if (policy == nullptr) policy = seats.empty() ? &fallback : &seats.front().policy();
  explanation.nodes = NodeVerdicts(board, *policy, pod);
  return explanation;
}

}  // namespace evenkeel::framework
