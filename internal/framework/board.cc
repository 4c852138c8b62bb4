#include "internal/framework/board.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "internal/budget/allowance.h"

namespace evenkeel::framework {
namespace {

using budget::Cause;
using budget::Refusal;
using model::kNoNode;
using model::NodeIndex;
using model::Pod;
using placement::Presence;

Cost PriceAt(const Price& price, NodeIndex node) { return price == nullptr || node == kNoNode ? 0 : price(node); }

bool ReplacedOnlyWhenGone(const model::Cluster& cluster, const Pod& pod) {
  const model::Controller* controller = model::ControllerOf(cluster, pod);
  return pod.OwnedByDaemonSet() || (controller != nullptr && controller->replaces_when_gone);
}

}  // namespace

// Judges the landings of one move. The victim must be absent from the what-if cluster during each call.
class Board::Trial {
 public:
  Trial(Board& board, size_t seat, const Pod& victim, const Pod& replacement)
      : board_(board), index_(seat), seat_(board.seats_[seat]), victim_(victim), replacement_(replacement) {}

  // What is wrong with the first of these landings that is bad. kNoNode stands for staying Pending.
  std::optional<std::string> Fault(absl::Span<const NodeIndex> landings) {
    for (const NodeIndex node : landings) {
      if (node == kNoNode || (node == victim_.node && seat_.kind() == PluginKind::kRestart)) continue;
      if (!board_.what_if_.nodes().settled(node))
        return Say(node, "is not Ready, still starting or marked for removal");
      if (!seat_.profile().evictor.landing_nodes().Matches(board_.input_.cluster.node(node)->labels)) {
        return Say(node, "is outside evictor.nodeSelector");
      }
    }
    if (seat_.kind() == PluginKind::kRestart) return std::nullopt;

    for (const NodeIndex node : landings) {
      if (Unwelcome(node)) return Say(node, "is no better");
    }
    if (seat_.stage->traits.has_cost) {
      if (const auto node = FirstRise(index_, landings, -1)) return Say(*node, "is no better");
    }
    for (size_t earlier = 0; earlier < index_; ++earlier) {
      const Seat& other = board_.seats_[earlier];
      if (other.kind() == PluginKind::kRestart || !other.stage->traits.has_cost) continue;
      if (const auto node = FirstRise(earlier, landings, 0)) {
        return Say(*node,
                   absl::StrCat("would undo the work of ", other.stage->name, " in profile ", other.profile().name));
      }
    }
    return std::nullopt;
  }

  // The part of that which is quick to ask of one landing.
  bool Unwelcome(NodeIndex node) const {
    if (seat_.kind() == PluginKind::kRestart) return false;
    return (!seat_.stage->traits.has_cost && node == victim_.node) ||
           !board_.inspection(index_).Welcomes(victim_, node);
  }

 private:
  // The first landing at which the seat's cost changes by more than `most`.
  std::optional<NodeIndex> FirstRise(size_t seat, absl::Span<const NodeIndex> landings, Cost most) {
    Inspection& inspection = board_.inspection(seat);
    Price price = inspection.PriceOf(victim_);
    const Cost before = PriceAt(price, victim_.node);
    if (replacement_.spec != victim_.spec || replacement_.labels != victim_.labels)
      price = inspection.PriceOf(replacement_);
    for (const NodeIndex node : landings) {
      if (PriceAt(price, node) - before > most) return node;
    }
    return std::nullopt;
  }

  std::string Say(NodeIndex node, absl::string_view fault) const {
    if (node == kNoNode) return absl::StrCat("its replacement would stay Pending, which ", fault);
    const absl::string_view name = board_.input_.cluster.node(node)->name.view();
    if (node == victim_.node) return absl::StrCat("the scheduler may put its replacement back on ", name);
    return absl::StrCat("the scheduler may put its replacement on ", name, ", which ", fault);
  }

  Board& board_;
  const size_t index_;
  const Seat& seat_;
  const Pod& victim_;
  const Pod& replacement_;
};

Board::Board(const PassInput& input, absl::Span<const Seat> seats, Presence victims)
    : input_(input), seats_(seats), victims_(victims), what_if_(input.cluster) {
  PlayOpenMoves();
  RecallReceivers();
  // There is one queue, so where policies describe the scheduler differently we go by the first.
  if (!seats.empty()) pending_.emplace(what_if_, scheduler(seats.front().policy()));
  Inspect();
}

void Board::PlayOpenMoves() {
  const model::Cluster& cluster = input_.cluster;
  for (const budget::OpenMove& move : input_.ledger.open_moves) {
    const Pod* victim = budget::VictimOf(cluster, move);
    if (victim != nullptr && what_if_.presence(*victim) != Presence::kAbsent) what_if_.Set(*victim, victims_);

    const Pod* replacement = budget::ReplacementOf(cluster, move);
    const bool seen = !move.replacement_name.empty();
    if (!move.expects_replacement ||
        (seen && (replacement == nullptr || replacement->bound() || replacement->unschedulable))) {
      continue;
    }
    const Pod* likeness = budget::LikenessOf(cluster, move);
    const NodeIndex predicted = cluster.FindNode(move.predicted_node);
    if (!seen && likeness != nullptr && predicted != kNoNode) what_if_.Place(ReplacementOf(*likeness), predicted);
    unbound_.push_back({move.workload_uid, likeness, predicted});
  }
}

void Board::RecallReceivers() {
  for (const Seat& seat : seats_) {
    std::vector<bool>& receivers = receivers_.emplace_back(input_.cluster.node_slots());
    const auto known = input_.ledger.receivers.find({seat.policy().name, seat.stage->name});
    if (known == input_.ledger.receivers.end()) continue;
    for (const model::Symbol& name : known->second) {
      if (const NodeIndex node = input_.cluster.FindNode(name); node != kNoNode) receivers[node] = true;
    }
  }
}

placement::Scheduler& Board::scheduler(const Policy& policy) {
  return schedulers_.try_emplace(policy.scheduler, what_if_, policy.scheduler).first->second;
}

void Board::Inspect() {
  const Observations& observations = input_.observations;
  for (const Seat& seat : seats_) {
    Survey survey{what_if_, input_.now, seat.policy().nodes};
    if (const std::optional<LoadQuery>& query = seat.stage->traits.load) {
      const auto load = observations.loads.find({seat.policy().name, *query});
      if (load != observations.loads.end()) survey.load = &load->second;
    }
    const auto proposals = observations.proposals.find({seat.profile().name, seat.stage->entry});
    if (proposals != observations.proposals.end()) survey.proposals = proposals->second;
    survey.receivers = &receivers_[inspections_.size()];
    inspections_.push_back(seat.stage->plugin->Inspect(survey));
  }
}

Pod Board::ReplacementOf(const Pod& pod) {
  constexpr size_t kMostTemplates = 8192;
  if (templates_.size() > kMostTemplates) templates_.clear();
  const auto [known, added] = templates_.try_emplace(pod);
  if (added) {
    Pod first = model::ReplacementFor(input_.cluster, pod);
    known->second = {std::move(first.labels), std::move(first.spec)};
  }
  const model::Timestamp now{absl::ToUnixSeconds(input_.now)};
  // It goes by its victim's name, so that plans can be ordered, and measured load and vetoes carry over.
  return {.ns = pod.ns,
          .name = pod.name,
          .uid = pod.uid,
          .labels = known->second.first,
          .owner = pod.owner,
          .hints = pod.hints,
          .spec = known->second.second,
          .created = now,
          .started = now,
          .phase = model::Phase::kRunning,
          .qos = pod.qos,
          .ready = true,
          .hypothetical = true};
}

std::variant<Forecast, Refusal> Board::Foresee(size_t index, const Pod& pod, bool in_detail) {
  const Seat& seat = seats_[index];
  const Succession succession = SuccessionOf(input_.cluster, seat, pod);
  if (succession == Succession::kUnfollowed) return Forecast{Expectation::kAnyFate};
  if (succession == Succession::kNone) {
    if (seat.kind() == PluginKind::kBalance) return Refusal{Cause::kNoPlace, "nothing would replace it"};
    return Forecast{Expectation::kRemoved};
  }

  const size_t checkpoint = what_if_.Checkpoint();
  const absl::Cleanup restore = [&] { what_if_.RollBack(checkpoint); };
  Forecast forecast{Expectation::kLands, ReplacementOf(pod)};
  placement::Scheduler& model = scheduler(seat.policy());
  Trial trial(*this, index, pod, forecast.replacement);

  // Pods that have been waiting get their turn before the replacement does.
  bool queue_moved = false;
  const auto predict = [&](Presence victim, absl::FunctionRef<placement::Prediction()> ask) {
    what_if_.Set(pod, victim);
    const size_t before_queue = what_if_.Checkpoint();
    queue_moved |= pending_->TakeRoomOf(pod);
    placement::Prediction prediction = ask();
    what_if_.RollBack(before_queue);
    what_if_.Set(pod, Presence::kAbsent);
    return prediction;
  };
  const auto refuse = [&](Cause cause, std::string message) {
    if (!in_detail) return Refusal{cause, std::move(message)};
    pending_->TakeRoomOf(pod);
    std::vector<placement::Verdict> verdicts;
    for (placement::NodeReport& report : model.Report(forecast.replacement)) {
      if (!report.verdict.ok()) verdicts.push_back(std::move(report.verdict));
    }
    if (!verdicts.empty()) absl::StrAppend(&message, " (", placement::Summarize(verdicts), ")");
    return Refusal{cause, std::move(message)};
  };

  const placement::Prediction once_gone = predict(Presence::kAbsent, [&] {
    // One bad landing decides. The plugin is asked only while the queue has left the cluster as it will judge it.
    return model.PredictUntil(forecast.replacement,
                              [&](NodeIndex node) { return !in_detail && !queue_moved && trial.Unwelcome(node); });
  });
  if (auto fault = trial.Fault(once_gone.landings)) return refuse(Cause::kNoGain, *std::move(fault));
  if (once_gone.landings.empty() && seat.stage->node_fit)
    return refuse(Cause::kNoPlace, "no node would take its replacement");
  placement::Prediction meanwhile;
  if (!ReplacedOnlyWhenGone(input_.cluster, pod)) {
    const int16_t room_once_gone = model.RoomScore(forecast.replacement, pod.node);
    meanwhile = predict(Presence::kLeaving, [&] {
      auto again =
          queue_moved ? std::nullopt : model.PredictAgain(forecast.replacement, once_gone, pod.node, room_once_gone);
      return again ? *std::move(again) : model.Predict(forecast.replacement);
    });
  }
  if (meanwhile.landings != once_gone.landings) {
    if (auto fault = trial.Fault(meanwhile.landings)) return refuse(Cause::kNoGain, *std::move(fault));
  }

  if (once_gone.landings.empty()) {
    if (!meanwhile.landings.empty()) return refuse(Cause::kNoPlace, "its replacement has a place only while it lasts");
    if (auto fault = trial.Fault({kNoNode})) return refuse(Cause::kNoPlace, *std::move(fault));
    forecast.expectation = Expectation::kPending;
    return forecast;
  }
  // The replacement is usually scheduled long before its victim is gone.
  forecast.to = placement::PickLanding(meanwhile.landings.empty() ? once_gone : meanwhile, pod);
  forecast.landings = once_gone.landings;
  forecast.landings.insert(forecast.landings.end(), meanwhile.landings.begin(), meanwhile.landings.end());
  std::ranges::sort(forecast.landings, {}, [&](NodeIndex node) { return what_if_.nodes().position(node); });
  forecast.landings.erase(std::unique(forecast.landings.begin(), forecast.landings.end()), forecast.landings.end());
  return forecast;
}

const Pod* Board::Apply(size_t seat, const Pod& pod, const Forecast& forecast) {
  if (forecast.to != kNoNode) receivers_[seat][forecast.to] = true;
  const bool was_present = what_if_.presence(pod) != Presence::kAbsent;
  if (was_present) what_if_.Set(pod, victims_);
  const Pod* placed = forecast.to == kNoNode ? nullptr : &what_if_.Place(forecast.replacement, forecast.to);
  if (was_present) pending_->TakeRoomOf(pod);
  return placed;
}

bool Board::Gained(size_t seat, const Pod& replacement, NodeIndex from) {
  if (seats_[seat].kind() == PluginKind::kRestart || from == kNoNode) return true;
  if (replacement.node == from) return false;
  const size_t checkpoint = what_if_.Checkpoint();
  const absl::Cleanup restore = [&] { what_if_.RollBack(checkpoint); };
  what_if_.Set(replacement, Presence::kAbsent);
  const Price price = inspection(seat).PriceOf(replacement);
  const Cost before = PriceAt(price, from);
  const Cost after = what_if_.nodes().exists(replacement.node) ? PriceAt(price, replacement.node) : before;
  // If the pod costs nothing in either place, other moves have since mended what this one was for.
  return after < before || (after == 0 && before == 0);
}

std::pair<std::vector<placement::NodeReport>, placement::Prediction> Board::Report(const Policy& policy,
                                                                                   const Pod& pod) {
  const size_t checkpoint = what_if_.Checkpoint();
  const absl::Cleanup restore = [&] { what_if_.RollBack(checkpoint); };
  what_if_.Set(pod, Presence::kAbsent);
  // A pod that waits in the queue has been played out under its own name.
  what_if_.ForEachPodEverIn(pod.ns, [&](const Pod& other) {
    if (!pod.bound() && other.hypothetical && other.uid == pod.uid) what_if_.Set(other, Presence::kAbsent);
  });
  const Pod replacement = ReplacementOf(pod);
  return {scheduler(policy).Report(replacement), scheduler(policy).Predict(replacement)};
}

}  // namespace evenkeel::framework
