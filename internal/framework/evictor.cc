#include "internal/framework/evictor.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "api/profile.pb.h"
#include "internal/framework/policy.h"

namespace evenkeel::framework {
namespace {

using budget::Cause;
using budget::Refusal;
using model::Pod;
using model::Symbol;

constexpr int32_t kSystemCriticalPriority = 2'000'000'000;

// Scratch space that service meshes inject into every pod. It holds nothing that a restart would miss.
constexpr absl::string_view kMeshVolumes[] = {"istio-envoy",
                                              "istio-data",
                                              "istio-ca-crl",
                                              "workload-socket",
                                              "credential-socket",
                                              "workload-certs",
                                              "cni-socket-dir",
                                              "linkerd-identity-end-entity",
                                              "linkerd-proxy-init-xtables-lock"};

Refusal Protected(std::string message, absl::Time lifts_at = absl::InfiniteFuture()) {
  return {Cause::kProtected, std::move(message), lifts_at};
}

absl::Time StartOf(const Pod& pod) { return (pod.started.is_set() ? pod.started : pod.created).time(); }

}  // namespace

void PodFilter::Narrow(const api::Namespaces& namespaces) {
  NameList list{.include = !namespaces.include().empty()};
  for (absl::string_view pattern : list.include ? namespaces.include() : namespaces.exclude()) {
    if (absl::ConsumeSuffix(&pattern, "*")) {
      list.prefixes.emplace_back(pattern);
    } else {
      list.names.emplace(pattern);
    }
  }
  namespaces_.push_back(std::move(list));
}

bool PodFilter::Covers(const Pod& pod) const {
  const auto admits = [&](const NameList& list) {
    const auto starts = [&](const std::string& prefix) { return absl::StartsWith(pod.ns.view(), prefix); };
    return (list.names.contains(pod.ns) || std::ranges::any_of(list.prefixes, starts)) == list.include;
  };
  return labels_.Matches(pod.labels) && std::ranges::all_of(namespaces_, admits);
}

absl::StatusOr<Evictor> Evictor::Create(const api::Evictor& config) {
  Evictor evictor;
  absl::StatusOr<model::Selector> landing_nodes = model::Selector::Parse(config.node_selector());
  if (!landing_nodes.ok()) {
    return absl::InvalidArgumentError(absl::StrCat("spec.evictor.nodeSelector: ", landing_nodes.status().message()));
  }
  evictor.landing_nodes_ = *std::move(landing_nodes);
  evictor.labels_ = ToSelector(config.label_selector());
  evictor.namespace_labels_ = ToSelector(config.namespace_label_selector());
  for (const std::string& kind : config.owner_kinds()) evictor.owner_kinds_.emplace(kind);
  for (const std::string& name : config.ignored_volumes()) evictor.ignored_volumes_.emplace(name);
  for (const absl::string_view name : kMeshVolumes) evictor.ignored_volumes_.emplace(name);
  if (config.priority_threshold().has_value()) evictor.priority_threshold_ = config.priority_threshold().value();
  evictor.priority_class_ = Symbol(config.priority_threshold().name());
  evictor.min_replicas_ = config.min_replicas();
  evictor.min_pod_age_ = ToDuration(config.min_pod_age());
  evictor.allow_downtime_ = config.allow_downtime();
  evictor.opt_outs_bind_ = config.no_eviction_policy() != "Preferred";

  const api::PodProtections& protections = config.pod_protections();
  const auto lifted = [&](const char* name) { return std::ranges::count(protections.default_disabled(), name) > 0; };
  const auto added = [&](const char* name) { return std::ranges::count(protections.extra_enabled(), name) > 0; };
  evictor.protect_local_storage_ = !config.evict_local_storage_pods() && !lifted("PodsWithLocalStorage");
  evictor.protect_daemon_sets_ = !config.evict_daemon_set_pods() && !lifted("DaemonSetPods");
  evictor.protect_critical_ = !config.evict_system_critical_pods() && !lifted("SystemCriticalPods");
  evictor.protect_failed_bare_ = !config.evict_failed_bare_pods() && !lifted("FailedBarePods");
  evictor.protect_claims_ = config.ignore_pvc_pods() || added("PodsWithPVC");
  evictor.protect_without_budget_ = config.ignore_pods_without_pdb() || added("PodsWithoutPDB");
  evictor.protect_resource_claims_ = added("PodsWithResourceClaims");
  for (const auto& storage_class : protections.config().pods_with_pvc().protected_storage_classes()) {
    evictor.protected_storage_classes_.emplace(storage_class.name());
  }
  return evictor;
}

model::Kinds Evictor::kinds() const {
  model::Kinds kinds;
  if (!priority_class_.empty()) kinds.Add(model::Kind::kPriorityClass);
  if (protect_without_budget_) kinds.Add(model::Kind::kPodDisruptionBudget);
  if (protect_claims_ && !protected_storage_classes_.empty()) kinds.Add(model::Kind::kPersistentVolumeClaim);
  return kinds;
}

bool Evictor::Covers(const model::Cluster& cluster, const Pod& pod) const {
  return labels_.Matches(pod.labels) &&
         (namespace_labels_.matches_everything() || namespace_labels_.Matches(cluster.NamespaceLabels(pod.ns)));
}

std::optional<Refusal> Evictor::OptOut(const Pod& pod, absl::Time now) {
  if (pod.hints.empty()) return std::nullopt;
  const model::EvictionHints& hints = *pod.hints;
  if (hints.prefer_no_eviction)
    return Protected("the pod is annotated descheduler.alpha.kubernetes.io/prefer-no-eviction");
  // The other annotations are for autoscalers, and guard work in progress. One that is meant for us outranks them.
  if (hints.evict || pod.finished()) return std::nullopt;
  if (hints.not_safe_to_evict) return Protected("the pod's cluster-autoscaler.kubernetes.io/safe-to-evict is not true");
  const absl::Time until =
      hints.do_not_disrupt ? absl::InfiniteFuture() : StartOf(pod) + absl::Seconds(hints.undisturbed_seconds);
  if ((hints.do_not_disrupt || hints.undisturbed_seconds > 0) && now < until) {
    return Protected("the pod is annotated karpenter.sh/do-not-disrupt", until);
  }
  return std::nullopt;
}

std::optional<Refusal> Evictor::Protection(const model::Cluster& cluster, const Pod& pod, absl::Time now) const {
  if (pod.hints->mirror) return Protected("it mirrors a static pod");
  if (pod.hints->eviction_in_progress) return Protected("its eviction is already in progress");
  if (std::optional<Refusal> opt_out = OptOut(pod, now); opt_out && opt_outs_bind_) return opt_out;
  if (pod.hints->evict) return std::nullopt;

  for (const auto check : {&Evictor::OwnerProtection, &Evictor::PriorityProtection, &Evictor::StorageProtection}) {
    if (std::optional<std::string> message = (this->*check)(cluster, pod)) return Protected(*std::move(message));
  }
  if (protect_resource_claims_ && pod.spec->extras->has_resource_claims) {
    return Protected("it has resource claims (PodsWithResourceClaims)");
  }
  if (protect_without_budget_ && cluster.BudgetsOf(pod.ns, pod.labels).empty()) {
    return Protected("no PodDisruptionBudget selects it (PodsWithoutPDB)");
  }
  if (const absl::Time of_age = StartOf(pod) + min_pod_age_; min_pod_age_ > absl::ZeroDuration() && now < of_age) {
    return Protected(absl::StrCat("it is younger than minPodAge, ", absl::FormatDuration(min_pod_age_)), of_age);
  }
  return std::nullopt;
}

std::optional<std::string> Evictor::OwnerProtection(const model::Cluster& cluster, const Pod& pod) const {
  if (pod.owner.empty()) {
    if (pod.phase != model::Phase::kFailed) return "it has no owner, so nothing would replace it";
    if (protect_failed_bare_) return "it has no owner (FailedBarePods)";
    return std::nullopt;
  }
  if (protect_daemon_sets_ && pod.OwnedByDaemonSet()) return "it belongs to a DaemonSet (DaemonSetPods)";
  if (min_replicas_ > 1) {
    const auto& pods = cluster.FindReplicas(pod.owner->uid)->pods;
    const auto replicas = pod.finished() ? std::ssize(pods) : std::ranges::count_if(pods, &Pod::live);
    if (replicas < min_replicas_) return absl::StrCat("its owner has fewer pods than minReplicas, ", min_replicas_);
  }
  return std::nullopt;
}

std::optional<std::string> Evictor::PriorityProtection(const model::Cluster& cluster, const Pod& pod) const {
  const int32_t priority = pod.spec->extras->priority;
  if (protect_critical_ && priority >= kSystemCriticalPriority) return "it is system-critical (SystemCriticalPods)";
  std::optional<int32_t> threshold = priority_threshold_;
  if (!priority_class_.empty()) {
    const model::PriorityClass* named = cluster.FindPriorityClass(priority_class_);
    if (named == nullptr)
      return absl::StrCat("priorityThreshold names the unknown PriorityClass ", priority_class_.view());
    threshold = named->value;
  }
  if (threshold && priority >= *threshold) {
    return absl::StrCat("its priority, ", priority, ", is not below priorityThreshold, ", *threshold);
  }
  return std::nullopt;
}

std::optional<std::string> Evictor::StorageProtection(const model::Cluster& cluster, const Pod& pod) const {
  for (const Symbol& volume : pod.spec->extras->local_volumes) {
    if (protect_local_storage_ && !ignored_volumes_.contains(volume) &&
        std::ranges::count(pod.hints->disposable_volumes, volume) == 0) {
      return absl::StrCat("its volume ", volume.view(), " is local storage (PodsWithLocalStorage)");
    }
  }
  if (!protect_claims_) return std::nullopt;
  for (const Symbol& name : pod.spec->extras->claims) {
    // A claim whose class we cannot tell might be of a protected one.
    const model::Claim* claim = cluster.FindClaim(pod.ns, name);
    if (protected_storage_classes_.empty() || claim == nullptr || claim->storage_class.empty() ||
        protected_storage_classes_.contains(claim->storage_class)) {
      return absl::StrCat("it uses the claim ", name.view(), " (PodsWithPVC)");
    }
  }
  return std::nullopt;
}

}  // namespace evenkeel::framework
