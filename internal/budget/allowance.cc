#include "internal/budget/allowance.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace evenkeel::budget {
namespace {

using model::DisruptionBudget;
using model::Pod;

constexpr int64_t kLeastInFlight = 20;

int64_t MaxUnavailable(const Request& request, int64_t wanted) {
  int64_t limit = INT32_MAX;
  for (const Share& share : request.max_unavailable) limit = std::min(limit, share.Of(wanted, 1));
  return limit;
}

}  // namespace

const Pod* VictimOf(const model::Cluster& cluster, const OpenMove& move) {
  const Pod* pod = cluster.FindPod(move.ns, move.victim_name);
  return pod != nullptr && pod->uid == move.victim_uid ? pod : nullptr;
}

const Pod* ReplacementOf(const model::Cluster& cluster, const OpenMove& move) {
  const Pod* pod = cluster.FindPod(move.ns, move.replacement_name);
  return pod != nullptr && pod->uid != move.victim_uid ? pod : nullptr;
}

const Pod* LikenessOf(const model::Cluster& cluster, const OpenMove& move) {
  if (const Pod* replacement = ReplacementOf(cluster, move)) return replacement;
  if (const Pod* victim = VictimOf(cluster, move)) return victim;
  const model::Replicas* replicas = cluster.FindReplicas(move.owner_uid);
  if (replicas == nullptr || replicas->pods.empty()) return nullptr;
  return *std::ranges::min_element(replicas->pods, model::NameOrder);
}

Allowance::Allowance(const model::Cluster& cluster, const Ledger& ledger)
    : cluster_(cluster),
      in_flight_{0, static_cast<int64_t>(ledger.open_moves.size())},
      left_pending_(ledger.left_pending) {
  for (const OpenMove& move : ledger.open_moves) {
    const Pod* victim = VictimOf(cluster, move);
    const Pod* replacement = ReplacementOf(cluster, move);
    in_open_moves_.insert({victim, replacement});
    const bool recovers = move.expects_replacement && !move.expects_pending;
    recovering_[move.workload_uid] += recovers ? 1 : 0;
    if (move.owner_uid != move.workload_uid) recovering_[move.owner_uid] += recovers ? 1 : 0;
    left_pending_ += move.expects_pending ? 1 : 0;

    const Pod* likeness = LikenessOf(cluster, move);
    if (likeness == nullptr) continue;
    for (const DisruptionBudget* budget : cluster.BudgetsOf(move.ns, likeness->labels)) {
      const bool unseen =
          victim != nullptr && Serves(*victim) && std::ranges::count(budget->disrupted_pods, victim->name) == 0;
      budgets_[budget].unseen += unseen ? 1 : 0;
      budgets_[budget].recovering += recovers && !unseen ? 1 : 0;
    }
  }
}

// A dead node's pods stay Ready until the control plane gets round to them.
bool Allowance::Serves(const Pod& pod) const {
  const model::Node* node = cluster_.node(pod.node);
  return pod.ready && pod.live() && node != nullptr && node->ready;
}

Allowance::Health Allowance::CountHealth(const model::Uid& uid, const Request& request) const {
  const Pod& example = request.pod;
  Health health;
  if (const auto open = recovering_.find(uid); open != recovering_.end()) health.recovering = open->second;
  if (example.owner.empty()) {
    health.wanted = health.available = 1;
    return health;
  }

  int32_t settled = 0;
  for (const model::Replicas* member :
       uid == request.workload.uid ? model::MembersOf(cluster_, example) : std::vector{cluster_.FindReplicas(uid)}) {
    int32_t unfinished = 0;
    for (const Pod* pod : member->pods) {
      const bool moving = InOpenMove(*pod);
      health.available += Serves(*pod) && !moving ? 1 : 0;
      health.pending += pod->live() && !pod->bound() && (pod->unschedulable || !moving) ? 1 : 0;
      unfinished += !pod->finished() && !moving ? 1 : 0;
    }
    // A Job's parallelism is only an upper bound, and other kinds' wishes are unknown.
    const model::Controller* controller = member->controller;
    const bool counted = controller != nullptr && controller->kind != model::Kind::kJob;
    health.wanted += counted ? controller->replicas : unfinished;
    health.one_at_a_time |= controller != nullptr && controller->ordered_ready;
    settled += unfinished;
  }
  if (const model::Controller* own = model::ControllerOf(cluster_, example);
      own == nullptr || own->kind == model::Kind::kJob) {
    health.wanted = std::max(health.wanted, settled + health.recovering);
  }
  return health;
}

Allowance::Health& Allowance::HealthOf(const model::Uid& uid, const Request& request) {
  const auto [entry, added] = health_.try_emplace(uid);
  if (added) entry->second = CountHealth(uid, request);
  return entry->second;
}

Allowance::Health Allowance::PeekHealth(const model::Uid& uid, const Request& request) {
  if (const auto known = health_.find(uid); known != health_.end()) return known->second;
  const Health health = CountHealth(uid, request);
  if (health.wanted > 1) health_.emplace(uid, health);
  return health;
}

// One resource may own StatefulSets that cannot stand in for each other, such as a database's masters and its shards.
absl::InlinedVector<model::Uid, 2> Allowance::GroupsOf(const Request& request) const {
  absl::InlinedVector<model::Uid, 2> groups = {request.workload.uid};
  const model::Controller* own = model::ControllerOf(cluster_, request.pod);
  if (own != nullptr && own->kind == model::Kind::kStatefulSet && own->uid != request.workload.uid) {
    groups.push_back(own->uid);
  }
  return groups;
}

Allowance::Room Allowance::WorkloadRoom(const Request& request, const Health& health) {
  int64_t limit = MaxUnavailable(request, health.wanted);
  // An OrderedReady StatefulSet makes no replacement while an earlier replica is down.
  if (health.one_at_a_time) limit = std::min<int64_t>(limit, 1);
  const int32_t down = std::max(health.wanted - health.available, health.recovering);
  Room room{limit - down, limit - (down - health.recovering)};
  if (request.keep_one_ready) {
    room.now = std::min<int64_t>(room.now, health.available - 1);
    room.later = std::min<int64_t>(room.later, health.available + health.recovering - 1);
  }
  return room;
}

Allowance::Room Allowance::BudgetRoom(const DisruptionBudget& budget) {
  const BudgetUse& use = budgets_[&budget];
  // Only our own open moves give reason to expect more than it allows now.
  const int32_t recovered = use.recovering > 0 ? budget.current_healthy + use.recovering - budget.desired_healthy : 0;
  return {budget.disruptions_allowed - use.unseen, std::max(budget.disruptions_allowed, recovered)};
}

const DisruptionBudget* Allowance::BudgetOf(const Pod& pod, const DisruptionBudget** second) const {
  if (pod.phase == model::Phase::kPending || pod.finished()) return nullptr;
  const std::vector<const DisruptionBudget*> budgets = cluster_.BudgetsOf(pod.ns, pod.labels);
  if (budgets.empty()) return nullptr;
  const DisruptionBudget& budget = *budgets.front();
  if (budgets.size() > 1) {
    if (second != nullptr) *second = budgets[1];
    return &budget;
  }
  const bool intact = budget.current_healthy >= budget.desired_healthy && budget.desired_healthy > 0;
  return !pod.ready && (budget.always_allow_unhealthy || intact) ? nullptr : &budget;
}

std::optional<Refusal> Allowance::Pin(const Request& request) {
  if (request.max_in_flight.value == 0) return Refusal{Cause::kLimit, "limits.maxInFlight is 0"};

  const DisruptionBudget* second = nullptr;
  if (const DisruptionBudget* budget = BudgetOf(request.pod, &second)) {
    const auto refusal = [&](const auto&... words) {
      return Refusal{Cause::kDisruptionBudget, absl::StrCat("PodDisruptionBudget ", budget->name.view(), words...)};
    };
    if (second != nullptr) {
      return refusal(" and ", second->name.view(), " both select the pod, and the API server evicts no such pod");
    }
    if (!budget->status_current) return refusal(" has no current status yet");
    if (BudgetRoom(*budget).later <= 0) {
      return refusal(" allows no disruption (", budget->current_healthy, " healthy, ", budget->desired_healthy,
                     " required)");
    }
  }

  if (!Serves(request.pod)) return std::nullopt;
  for (const model::Uid& group : GroupsOf(request)) {
    const Health health = PeekHealth(group, request);
    if (WorkloadRoom(request, health).later <= 0) return WorkloadRefusal(request, health);
  }
  return std::nullopt;
}

Refusal Allowance::WorkloadRefusal(const Request& request, const Health& health) {
  const int32_t up = std::min(health.available + health.recovering, health.wanted);
  if (request.keep_one_ready && up <= 1) {
    return Refusal{Cause::kLastReadyPod,
                   "it is the workload's last Ready pod; evictor.allowDowntime would let it move"};
  }
  const int64_t limit = MaxUnavailable(request, health.wanted);
  const std::string down = absl::StrCat(health.wanted - up, " of ", health.wanted, " replicas are down, and ");
  return Refusal{Cause::kWorkloadBudget, health.wanted - up < limit
                                             ? absl::StrCat(down, "this StatefulSet replaces pods only in order")
                                             : absl::StrCat(down, "limits.maxUnavailablePerWorkload allows ", limit)};
}

int Allowance::EarliestWave(const Request& request) {
  int wave = 1;
  if (Serves(request.pod)) {
    for (const model::Uid& group : GroupsOf(request)) {
      const Health& health = HealthOf(group, request);
      wave = std::max(wave, health.bookings.Earliest(WorkloadRoom(request, health)));
    }
  }
  if (const DisruptionBudget* budget = BudgetOf(request.pod)) {
    const Room room = BudgetRoom(*budget);
    wave = std::max(wave, budgets_[budget].bookings.Earliest(room));
  }
  const int64_t most = std::min(request.most_in_flight,
                                request.max_in_flight.Of(static_cast<int64_t>(cluster_.pod_count()), kLeastInFlight));
  while (wave < std::ssize(in_flight_) && in_flight_[wave] >= most) ++wave;
  return wave;
}

void Allowance::Bookings::Add(int to_wave) {
  used = to_wave > wave ? 1 : used + 1;
  wave = std::max(wave, to_wave);
}

void Allowance::Book(const Request& request, int wave) {
  if (Serves(request.pod)) {
    for (const model::Uid& group : GroupsOf(request)) HealthOf(group, request).bookings.Add(wave);
  }
  if (const DisruptionBudget* budget = BudgetOf(request.pod)) budgets_[budget].bookings.Add(wave);
  if (wave >= std::ssize(in_flight_)) in_flight_.resize(wave + 1);
  ++in_flight_[wave];
}

void Allowance::LeavePending(const Request& request, int replicas) {
  for (const model::Uid& group : GroupsOf(request)) {
    Health& health = HealthOf(group, request);
    health.pending += replicas;
    health.available -= Serves(request.pod) ? replicas : 0;
  }
  left_pending_ += replicas;
}

}  // namespace evenkeel::budget
