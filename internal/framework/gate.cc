#include "internal/framework/gate.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace evenkeel::framework {
namespace {

using budget::Cause;
using budget::Refusal;
using model::Pod;

// The kinds whose objects we watch. Other API groups reuse these names.
bool IsBuiltInController(const model::Owner& owner) {
  const absl::string_view group = owner.api_group.view();
  const absl::string_view kind = owner.kind.view();
  return (group == "apps" && (kind == "ReplicaSet" || kind == "StatefulSet")) || (group == "batch" && kind == "Job") ||
         (group.empty() && kind == "ReplicationController");
}

}  // namespace

Gate::Gate(const PassInput& input, absl::Span<const Seat> seats, const placement::NodeTable& nodes)
    : input_(input), nodes_(nodes), allowance_(input.cluster, input.ledger) {
  for (const Seat& seat : seats) {
    limits_.try_emplace(&seat.policy(), seat.policy().name, seat.policy().limits, input.ledger, input.now);
  }
}

const char* Gate::OutOfScope(const Seat& seat, const Pod& pod) const {
  const Policy& policy = seat.policy();
  if (!policy.nodes.matches_everything()) {
    const model::Node* node = input_.cluster.node(pod.node);
    if (node == nullptr || !policy.nodes.Matches(node->labels)) return "the policy's nodeSelector leaves it out";
  }
  if (!policy.namespaces.matches_everything() && !policy.namespaces.Matches(input_.cluster.NamespaceLabels(pod.ns))) {
    return "the policy's namespaceSelector leaves it out";
  }
  if (!seat.profile().evictor.Covers(input_.cluster, pod)) return "the evictor's label selectors leave it out";
  if (!seat.stage->filter.Covers(pod)) return "the plugin's namespaces or labelSelector leave it out";
  return nullptr;
}

std::optional<Refusal> Gate::Hold(const Seat& seat, const Pod& pod, const model::Workload& workload) {
  if (auto protection = seat.profile().evictor.Protection(input_.cluster, pod, input_.now)) return protection;

  // A dump may leave namespaces out.
  if (const model::Namespace* ns = input_.cluster.FindNamespace(pod.ns)) {
    if (ns->paused)
      return Refusal{Cause::kPaused, absl::StrCat("the namespace is annotated ", model::kPausedAnnotation)};
    if (ns->terminating) return Refusal{Cause::kPaused, "the namespace is being deleted"};
  }
  if (const auto vetoes = input_.observations.vetoes.find(seat.profile().name);
      vetoes != input_.observations.vetoes.end()) {
    if (const auto veto = vetoes->second.find(pod.uid); veto != vetoes->second.end()) {
      return Refusal{Cause::kVetoed, veto->second};
    }
  }
  if (const auto found = input_.ledger.back_offs.find(workload.uid);
      found != input_.ledger.back_offs.end() && found->second.until > input_.now) {
    return Refusal{found->second.cause, found->second.message, found->second.until};
  }
  if (const budget::Doubt* doubt = DoubtAbout(seat); doubt != nullptr && doubt->rest.until > input_.now) {
    return Refusal{doubt->rest.cause, doubt->rest.message, doubt->rest.until};
  }

  const Succession succession = SuccessionOf(input_.cluster, seat, pod);
  if (!pod.finished()) {
    if (auto hold = WorkloadHold(seat, pod)) return hold;
  }
  // A restart that waives nodeFit asks nothing of the landing.
  if (succession == Succession::kPredicted && (seat.stage->node_fit || seat.kind() != PluginKind::kRestart)) {
    if (auto hold = PredictionHold(seat, pod)) return hold;
  }
  if (seat.kind() == PluginKind::kBalance) {
    if (auto hold = OutageHold(seat, pod)) return hold;
  }
  return allowance_.Pin(RequestFor(seat, pod, workload));
}

const budget::Doubt* Gate::DoubtAbout(const Seat& seat) const {
  const auto& doubted = input_.ledger.doubted_plugins;
  const auto found = doubted.empty() ? doubted.end() : doubted.find({seat.policy().name, seat.stage->name});
  return found == doubted.end() ? nullptr : &found->second;
}

std::optional<Refusal> Gate::WorkloadHold(const Seat& seat, const Pod& pod) {
  if (pod.owner.empty()) return std::nullopt;
  const absl::string_view kind = pod.owner->kind.view();
  const bool built_in = IsBuiltInController(*pod.owner);
  if (seat.kind() == PluginKind::kBalance && (!built_in || kind == "Job") && !pod.hints->evict &&
      !seat.profile().evictor.ListsOwnerKind(pod.owner->kind)) {
    return Refusal{Cause::kUnpredictable, absl::StrCat(built_in ? "an eviction spends a Job's backoffLimit"
                                                                : "we cannot tell how its owner replaces pods",
                                                       "; list ", kind, " in evictor.ownerKinds to balance it")};
  }
  if (!built_in) return std::nullopt;

  const model::Controller* controller = model::ControllerOf(input_.cluster, pod);
  if (controller == nullptr || controller->terminating) {
    return Refusal{Cause::kUnpredictable, absl::StrCat("its ", kind, " ", pod.owner->name.view(),
                                                       " is not known or is being deleted, so nothing may replace it")};
  }
  if (model::InRollout(input_.cluster, pod)) return Refusal{Cause::kRollout, "a rollout is under way"};
  const model::Pods replicas = input_.cluster.FindReplicas(controller->uid)->pods;
  if (std::ssize(replicas) <= controller->replicas) return std::nullopt;
  const auto [scaling_down, added] = scaling_down_.try_emplace(controller);
  if (added) {
    // An open move's victim may still look live beside its replacement.
    const auto counts = [&](const Pod* replica) { return replica->live() && !allowance_.InOpenMove(*replica); };
    scaling_down->second = std::ranges::count_if(replicas, counts) > controller->replicas;
  }
  if (scaling_down->second)
    return Refusal{Cause::kRollout, "it is scaling down, so an evicted pod would not be replaced"};
  return std::nullopt;
}

std::optional<Refusal> Gate::PredictionHold(const Seat& seat, const Pod& pod) const {
  const model::Controller* controller = model::ControllerOf(input_.cluster, pod);
  const bool has_template = controller != nullptr && !controller->template_spec.empty();
  const model::PodSpec& next = has_template ? *controller->template_spec : *pod.spec;
  const auto unpredictable = [](std::string message) { return Refusal{Cause::kUnpredictable, std::move(message)}; };

  // Admission may pick the scheduler, and an edited template may too.
  for (const model::Symbol* name : {&pod.spec->extras->scheduler_name, &next.extras->scheduler_name}) {
    if (name != &pod.spec->extras->scheduler_name && *name == model::kDefaultScheduler) continue;
    if (std::ranges::count(seat.policy().scheduler_names, *name) == 0) {
      return unpredictable(
          absl::StrCat("its scheduler, ", name->view(), ", is not in the policy's scheduler.schedulerNames"));
    }
  }
  if (has_template && !controller->template_node_name.empty()) {
    return unpredictable(absl::StrCat("its template names the node ", controller->template_node_name.view()));
  }
  if (has_template && next.extras->has_scheduling_gates)
    return unpredictable("its replacement would wait at a scheduling gate");
  if (pod.spec->extras->has_resource_claims || next.extras->has_resource_claims) {
    return unpredictable("we cannot tell where its resource claims can be met");
  }
  if (pod.spec->extras->has_ephemeral_claims || next.extras->has_ephemeral_claims) {
    return unpredictable("we cannot tell where its ephemeral volumes can be provisioned");
  }
  return std::nullopt;
}

// Pods that move during an outage would have to move again after it.
std::optional<Refusal> Gate::OutageHold(const Seat& seat, const Pod& pod) const {
  const placement::RulesFit& fit = nodes_.Fit(pod.spec->node_rules);
  const size_t tolerable = fit.selected_count / 10;
  if (fit.down_since.size() <= tolerable) return std::nullopt;
  const absl::Time until = fit.down_since[tolerable] + seat.policy().outage_grace;
  if (until <= input_.now) return std::nullopt;
  return Refusal{Cause::kOutage,
                 absl::StrCat(fit.down_since.size(), " of its ", fit.selected_count,
                              " nodes are down; balancing waits for them for at most triggers.outageGrace"),
                 until};
}

std::optional<Refusal> Gate::HoldPending(const Seat& seat, const Pod& pod, const model::Workload& workload) {
  if (allowance_.HasPendingReplica(RequestFor(seat, pod, workload))) {
    return Refusal{Cause::kNoPlace, "its replacement would stay Pending, and one replica already is"};
  }
  if (const int32_t most = seat.policy().limits.max_pending; allowance_.left_pending() >= most) {
    return Refusal{Cause::kNoPlace,
                   absl::StrCat("its replacement would stay Pending, and limits.maxPending is ", most)};
  }
  return std::nullopt;
}

std::optional<Refusal> Gate::OverLimit(const Seat& seat, const Pod& pod) const {
  return limits_.at(&seat.policy()).Check(pod, seat.stage->name, seat.stage->traits.node_limit);
}

void Gate::Count(const Seat& seat, const Pod& pod, const model::Workload& workload, Expectation expectation,
                 int times) {
  limits_.at(&seat.policy()).Count(pod, seat.stage->name, times);
  if (expectation == Expectation::kPending) allowance_.LeavePending(RequestFor(seat, pod, workload), times);
}

budget::Request Gate::RequestFor(const Seat& seat, const Pod& pod, const model::Workload& workload) {
  const auto [shares, added] = max_unavailable_.try_emplace(pod.ns);
  if (added) {
    const model::Labels labels = input_.cluster.NamespaceLabels(pod.ns);
    for (const auto& entry : limits_) {
      if (entry.first->namespaces.Matches(labels)) shares->second.push_back(entry.first->limits.max_unavailable);
    }
  }
  const budget::Doubt* doubt = DoubtAbout(seat);
  // A pod that is evicted in the background migrates, and keeps serving meanwhile.
  return {pod,
          workload,
          shares->second,
          seat.policy().limits.max_in_flight,
          seat.kind() == PluginKind::kBalance && !seat.profile().evictor.allow_downtime() &&
              !pod.hints->evict_in_background,
          doubt == nullptr ? INT64_MAX : doubt->other_open_moves + 1};
}

}  // namespace evenkeel::framework
