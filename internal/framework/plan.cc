#include "internal/framework/plan.h"

#include <algorithm>

#include "internal/framework/planner.h"
#include "internal/framework/waves.h"

namespace evenkeel::framework {
namespace {

// Plans for the enforcing profiles, or for the others, and adds the result to the plan.
void PlanFor(const PassInput& input, bool enforcing, Plan& plan) {
  if (std::ranges::count(input.profiles, enforcing, &ProfileRun::enforcing) == 0) return;
  const std::vector<Seat> seats = SeatsOf(input, enforcing);
  Course course = Planner::Run(input, seats);
  AssignWaves(input, seats, enforcing, course.steps);

  using model::Change;
  for (; !course.steps.empty(); course.steps.pop_front()) {
    Step& step = course.steps.front();
    if (seats[step.seat].run->enforcing != enforcing) continue;
    ProfileResult& result = ResultOf(plan, *step.move.profile);
    ++result.planned;
    result.waits_for |= {Change::kPodPlacement, Change::kPodReadiness, Change::kDisruptionBudget, Change::kWorkload,
                         Change::kNodeTopology};
    plan.moves.push_back(std::move(step.move));
  }
  for (BlockedList& blocked : course.blocked) std::move(blocked).AddTo(plan, enforcing);
}

}  // namespace

Plan MakePlan(const PassInput& input) {
  Plan plan;
  for (const ProfileRun& run : input.profiles) plan.profiles.push_back({run.profile});
  PlanFor(input, true, plan);
  PlanFor(input, false, plan);
  return plan;
}

std::vector<bool> JudgeLandings(const PassInput& input, absl::Span<const Landing> landings) {
  const std::vector<Seat> seats = SeatsOf(input, false);
  Board board(input, seats, placement::Presence::kAbsent);
  std::vector<bool> gained;
  for (const Landing& landing : landings) {
    const model::NodeIndex from = input.cluster.FindNode(landing.from);
    bool asked = false;
    bool better = false;
    for (size_t seat = 0; seat < seats.size(); ++seat) {
      if (seats[seat].profile().name != landing.profile || seats[seat].stage->entry != landing.entry) continue;
      asked = true;
      better |= board.Gained(seat, *landing.replacement, from);
    }
    // If the profile has since been edited or deleted, nobody is left to ask.
    gained.push_back(asked ? better : landing.replacement->node_name != landing.from);
  }
  return gained;
}

}  // namespace evenkeel::framework
