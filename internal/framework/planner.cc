#include "internal/framework/planner.h"

#include <algorithm>

#include "internal/framework/victim_order.h"

namespace evenkeel::framework {
namespace {

using budget::Cause;
using budget::Refusal;
using model::Pod;

// Costs guarantee convergence, and two rounds nearly always reach it. This bounds the work all the same.
constexpr int kMostRounds = 12;
// Asking every node why it refuses a pod is slow, so a plan does it for about this many nodes in all.
constexpr int64_t kNodeDetails = 500'000;
// In a large cluster, replicas that the scheduler turns down this often in a row are taken to be all alike.
constexpr int kMostTriesPerOwner = 4;
constexpr size_t kLargeCluster = 100;

bool IsPlacement(Cause cause) { return cause == Cause::kNoPlace || cause == Cause::kNoGain; }

bool Interchangeable(const Pod& a, const Pod& b) { return a.node == b.node && model::SameCohort()(a, b); }

}  // namespace

Planner::Planner(const PassInput& input, absl::Span<const Seat> seats, const Pod* watched)
    : input_(input),
      seats_(seats),
      watched_(watched),
      board_(input, seats, placement::Presence::kAbsent),
      gate_(input, seats, board_.what_if().nodes()),
      blocked_(seats.begin(), seats.end()),
      owes_reasons_(seats.size()),
      opinions_(seats.size()) {
  for (const budget::OpenMove& move : input.ledger.open_moves) taken_.insert(budget::VictimOf(input.cluster, move));
}

Course Planner::Run(const PassInput& input, absl::Span<const Seat> seats, const Pod* watched) {
  Planner planner(input, seats, watched);
  planner.Converge();
  planner.AddDetails();
  Course course{std::move(planner.steps_), std::move(planner.blocked_), std::move(planner.opinions_)};
  for (Step& step : course.steps) {
    if (step.move.second_move) step.victim = &course.second_victims.emplace_back(*step.victim);
  }
  return course;
}

void Planner::Converge() {
  // A stage takes another turn only if something has moved since its last began, or for the reasons that it owes. So
  // its last turn sees the final state, and has the refusals to report.
  std::vector<std::optional<size_t>> last_turn_at(seats_.size());
  for (int round = 0; round < kMostRounds; ++round) {
    const size_t before = steps_.size();
    reasons_due_ |= round + 1 == kMostRounds;
    for (current_ = 0; current_ < seats_.size(); ++current_) {
      if (seat().kind() == PluginKind::kBalance && !seat().run->balancing) continue;
      const bool moved_since = std::exchange(last_turn_at[current_], steps_.size()) != steps_.size();
      if (!moved_since && !(reasons_due_ && owes_reasons_[current_])) continue;
      blocked_[current_] = BlockedList(seat());
      owes_reasons_[current_] = false;
      board_.inspection(current_).Propose(*this);
    }
    if (steps_.size() == before) {
      if (std::exchange(reasons_due_, true)) break;
      continue;
    }
    for (size_t each = 0; each < seats_.size(); ++each) {
      if (board_.inspection(each).Refresh()) std::ranges::fill(last_turn_at, std::nullopt);
    }
  }
}

bool Planner::WantsReasons() {
  // A watched pod's opinion may come from any turn.
  const bool wanted = reasons_due_ || steps_.empty() || watched_ != nullptr;
  if (!wanted) owes_reasons_[current_] = true;
  return wanted;
}

void Planner::AddDetails() {
  int64_t details_left = kNodeDetails;
  const auto no_reason = [](const Pod&) { return std::string(); };
  for (current_ = 0; current_ < seats_.size(); ++current_) {
    for (BlockedList::Entry& entry : blocked_[current_].entries()) {
      if (details_left <= 0 || !IsPlacement(entry.blocked.cause)) continue;
      details_left -= static_cast<int64_t>(input_.cluster.node_count());
      Yield();
      Rehearse([&] {
        for (const Pod* pod : entry.tried) {
          // If the rounds ran out, the board has changed since.
          if (!Eligible(*pod)) return;
          std::optional<Refusal> refusal =
              Try(*pod, model::WorkloadOf(input_.cluster, *pod), no_reason, {.limited = false, .in_detail = true});
          if (!refusal) continue;
          if (pod == entry.tried.back() && refusal->cause == entry.blocked.cause) {
            entry.blocked.message = std::move(refusal->message);
          }
          return;
        }
      });
    }
  }
}

bool Planner::Eligible(const Pod& pod) const {
  if (pod.terminating || taken_.contains(&pod)) return false;
  if (seat().kind() == PluginKind::kRestart) {
    // A replacement gets until its move closes to come up, which is what paces a restart that does not help.
    if (pod.hypothetical || gate_.InOpenMove(pod)) return false;
  } else {
    // Pods on a dead node are the control plane's to move, and clean-up's.
    const model::Node* node = input_.cluster.node(pod.node);
    if (node == nullptr || node->down() || (pod.hypothetical && !first_victim_.contains(&pod))) return false;
  }
  return gate_.OutOfScope(seat(), pod) == nullptr;
}

bool Planner::BeyondHorizon(const model::Workload& workload) const {
  if (input_.horizon == 0) return false;
  const auto planned = moves_of_.find(workload.uid);
  return planned != moves_of_.end() && planned->second >= input_.horizon;
}

std::optional<Refusal> Planner::Try(const Pod& pod, const model::Workload& workload, Reason reason, Manner manner) {
  if (auto hold = gate_.Hold(seat(), pod, workload)) return hold;
  std::optional<Refusal> over_limit = manner.limited ? gate_.OverLimit(seat(), pod) : std::nullopt;
  if (over_limit) return over_limit;

  auto foreseen = board_.Foresee(current_, pod, manner.in_detail);
  if (auto* refusal = std::get_if<Refusal>(&foreseen)) return std::move(*refusal);
  const Forecast& forecast = std::get<Forecast>(foreseen);
  if (forecast.expectation == Expectation::kPending) {
    if (auto hold = gate_.HoldPending(seat(), pod, workload)) return hold;
  }

  const Pod* first_victim = pod.hypothetical ? first_victim_.at(&pod) : &pod;
  const model::Node* to = input_.cluster.node(forecast.to);
  steps_.push_back({.move = {.profile = &seat().profile(),
                             .stage = seat().stage,
                             .pod = first_victim,
                             .second_move = pod.hypothetical,
                             .workload = workload,
                             .reason = rehearsals_ > 0 ? "" : reason(pod),
                             .expectation = forecast.expectation,
                             .from = pod.node_name,
                             .to = to == nullptr ? model::Symbol() : to->name},
                    .seat = current_,
                    .victim = &pod,
                    .to = forecast.to,
                    .few_landings = forecast.few_landings()});
  taken_.insert(&pod);
  ++moves_of_[workload.uid];
  gate_.Count(seat(), pod, workload, forecast.expectation, 1);
  if (const Pod* placed = board_.Apply(current_, pod, forecast)) first_victim_[placed] = first_victim;
  return std::nullopt;
}

void Planner::BackTo(Mark mark) {
  for (; steps_.size() > mark.steps; steps_.pop_back()) {
    const Step& step = steps_.back();
    taken_.erase(step.victim);
    --moves_of_[step.move.workload.uid];
    gate_.Count(seats_[step.seat], *step.victim, step.move.workload, step.move.expectation, -1);
  }
  board_.what_if().RollBack(mark.board);
}

const Pod* Planner::MoveOneOf(absl::Span<const Candidate> candidates, Reason reason, int stuck_pods) {
  std::vector<Candidate> eligible;
  for (const Candidate& candidate : candidates) {
    if (!Eligible(*candidate.pod)) continue;
    eligible.push_back(candidate);
    Watch(*candidate.pod, Opinion::Verdict::kOtherChosen, reason);
  }
  const bool watching = std::ranges::count(eligible, watched_, &Candidate::pod) > 0;
  const auto dislikes = [&](const Pod& pod) {
    int count = 0;
    for (size_t later = current_ + 1; later < seats_.size(); ++later)
      count += board_.inspection(later).Dislikes(pod) ? 1 : 0;
    return count;
  };
  VictimOrder order(eligible, input_.cluster, input_.now, dislikes);

  std::vector<Failure> failures;
  absl::flat_hash_map<model::Uid, std::vector<const Pod*>> unplaced;  // By owner.
  while (const Pod* pod = order.Next()) {
    const std::vector<const Pod*>& siblings = unplaced[pod->owner->uid];
    const auto alike = [&](const Pod* sibling) { return Interchangeable(*sibling, *pod); };
    const bool hopeless = std::ranges::any_of(siblings, alike) ||
                          (siblings.size() >= kMostTriesPerOwner && input_.cluster.node_count() > kLargeCluster);
    if (hopeless) continue;
    model::Workload workload = model::WorkloadOf(input_.cluster, *pod);
    if (BeyondHorizon(workload)) return nullptr;

    std::optional<Refusal> refusal = Try(*pod, workload, reason, {.in_detail = watching});
    if (!refusal) return pod;
    if (IsPlacement(refusal->cause)) unplaced[pod->owner->uid].push_back(pod);
    failures.push_back({pod, std::move(workload), *std::move(refusal)});
  }
  if (rehearsals_ > 0 || stuck_pods == 0) return nullptr;

  if (watching) {
    auto failure = std::ranges::find(failures, watched_, &Failure::pod);
    if (failure == failures.end())
      failure = std::ranges::find(failures, unplaced[watched_->owner->uid].front(), &Failure::pod);
    Watch(*watched_, Opinion::Verdict::kBlocked, reason, &failure->refusal);
  }
  Report(std::move(failures), stuck_pods);
  return nullptr;
}

// One refusal for each workload. That some pods are protected is no news while others are held by something else.
void Planner::Report(std::vector<Failure> failures, int stuck_pods) {
  const auto is_protected = [](const Failure& failure) { return failure.refusal.cause == Cause::kProtected; };
  const bool all_protected = std::ranges::all_of(failures, is_protected);
  absl::flat_hash_set<model::Uid> reported;
  for (Failure& failure : failures) {
    blocked_[current_].WakeAt(failure.refusal.lifts_at);
    if ((is_protected(failure) && !all_protected) || !reported.insert(failure.workload.uid).second) continue;
    blocked_[current_].Add(failure.workload, {failure.pod}, std::move(failure.refusal),
                           reported.size() == 1 ? stuck_pods : 1);
  }
}

bool Planner::MoveAll(model::Pods pods, Reason reason) {
  const Mark start = Here();
  std::vector<const Pod*> eligible;
  for (const Pod* pod : pods) {
    if (!Eligible(*pod)) continue;
    eligible.push_back(pod);
    Watch(*pod, Opinion::Verdict::kOtherChosen, reason);
  }
  const bool watching = std::ranges::count(eligible, watched_) > 0;
  for (size_t index = 0; index < eligible.size(); ++index) {
    const Pod* pod = eligible[index];
    const model::Workload workload = model::WorkloadOf(input_.cluster, *pod);
    // Once begun, the rest of the group waits for later periods. Otherwise a group above a limit could never go.
    const std::optional<Refusal> refusal = Try(*pod, workload, reason, {.limited = index == 0, .in_detail = watching});
    if (!refusal) continue;
    BackTo(start);
    if (watching) {
      Refusal hold = *refusal;
      if (watched_ != pod)
        hold.message = "it would move only together with " + pod->Key() + ", for which " + hold.message;
      Watch(*watched_, Opinion::Verdict::kBlocked, reason, &hold);
    }
    if (rehearsals_ == 0) blocked_[current_].Add(workload, {eligible.data(), index + 1}, *refusal, 1);
    return false;
  }
  return !eligible.empty();
}

void Planner::WakeAt(absl::Time time, const Pod& pod) {
  if (time < blocked_[current_].wake_at() && Eligible(pod)) blocked_[current_].WakeAt(time);
}

void Planner::Rehearse(absl::FunctionRef<void()> moves) {
  const Mark start = Here();
  ++rehearsals_;
  moves();
  --rehearsals_;
  BackTo(start);
}

void Planner::Watch(const Pod& pod, Opinion::Verdict verdict, Reason reason, const Refusal* hold) {
  if (&pod != watched_ || rehearsals_ > 0) return;
  opinions_[current_] = {.verdict = verdict, .reason = reason(pod)};
  if (hold != nullptr) opinions_[current_].hold = *hold;
}

}  // namespace evenkeel::framework
