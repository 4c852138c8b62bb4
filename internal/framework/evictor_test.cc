#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

using model::Symbol;

// The pod is on a tainted node, so only a protection or a filter keeps it there.
PluginCase OnTainted(std::string name, W workload, std::string evictor, std::string blocked, bool moves = false,
                     std::vector<model::Object> others = {}) {
  return {std::move(name),
          "{}",
          {N("a").Taint("x").Labels("pool=old"), N("b").Labels("pool=new")},
          {workload.On("a")},
          moves ? std::vector<std::string>{"web-0"} : std::vector<std::string>{},
          std::move(blocked),
          std::move(evictor),
          "{}",
          std::move(others)};
}
PluginCase Held(std::string name, const W& workload, std::string evictor, std::string blocked,
                std::vector<model::Object> others = {}) {
  return OnTainted(std::move(name), workload, std::move(evictor), std::move(blocked), false, std::move(others));
}
PluginCase Free(std::string name, const W& workload, std::string evictor, std::vector<model::Object> others = {}) {
  return OnTainted(std::move(name), workload, std::move(evictor), "", true, std::move(others));
}
void CheckEvictor(const std::vector<PluginCase>& cases) { CheckPlugin("removePodsViolatingNodeTaints", cases); }

W WithVolume(const char* name) {
  return W("web").EditExtras(
      [&](model::SpecExtras& extras) { extras.local_volumes = model::List<Symbol>({Symbol(name)}); });
}

TEST(Evictor, DefaultProtectionsHoldUntilLifted) {
  const W critical = W("web").Priority(2'000'000'000);
  const W daemon = W("web").Owner("DaemonSet");
  CheckEvictor({
      Held("bare", W("web").Owner(""), "{evictFailedBarePods: true}", "no owner"),
      Held("mirror", W("web").Annotation("kubernetes.io/config.mirror", "x"), "{}", "static pod"),
      Held("DaemonSet", daemon, "{}", "DaemonSetPods"),
      Free("DaemonSet, lifted", daemon, "{podProtections: {defaultDisabled: [DaemonSetPods]}}"),
      Free("DaemonSet, lifted the old way", daemon, "{evictDaemonSetPods: true}"),
      Held("critical", critical, "{}", "SystemCriticalPods"),
      Free("critical, lifted", critical, "{podProtections: {defaultDisabled: [SystemCriticalPods]}}"),
      Free("critical, lifted the old way", critical, "{evictSystemCriticalPods: true}"),
      Held("local storage", WithVolume("cache"), "{}", "volume cache is local storage"),
      Free("local storage, lifted", WithVolume("cache"), "{podProtections: {defaultDisabled: [PodsWithLocalStorage]}}"),
      Free("local storage, lifted the old way", WithVolume("cache"), "{evictLocalStoragePods: true}"),
      Free("ignoredVolumes", WithVolume("cache"), "{ignoredVolumes: [cache]}"),
      Free("Istio's scratch space", WithVolume("istio-envoy"), "{}"),
      Free("Linkerd's", WithVolume("linkerd-identity-end-entity"), "{}"),
      Free("a volume that the pod calls disposable",
           WithVolume("cache").Annotation("cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes", "tmp, cache"),
           "{}"),
  });
}

TEST(Evictor, ExtraProtections) {
  const W claims =
      W("web").EditExtras([](model::SpecExtras& extras) { extras.claims = model::List<Symbol>({Symbol("data")}); });
  const std::vector<model::Object> storage = {
      model::Claim{Symbol("default"), Symbol("data"), Symbol("disk"), Symbol("fast"), true},
      model::Volume{Symbol("disk")}};
  const auto of_class = [](const char* name) {
    return absl::StrCat(
        "{podProtections: {extraEnabled: [PodsWithPVC], config: {PodsWithPVC: {protectedStorageClasses: [{name: ", name,
        "}]}}}}");
  };
  const W devices = W("web").EditExtras([](model::SpecExtras& extras) { extras.has_resource_claims = true; });
  CheckEvictor({
      Free("claims by default", claims, "{}", storage),
      Held("PodsWithPVC", claims, "{podProtections: {extraEnabled: [PodsWithPVC]}}", "PodsWithPVC", storage),
      Held("ignorePvcPods", claims, "{ignorePvcPods: true}", "PodsWithPVC", storage),
      Held("a protected class", claims, of_class("fast"), "PodsWithPVC", storage),
      Free("another class", claims, of_class("slow"), storage),
      Held("PodsWithoutPDB", W("web"), "{podProtections: {extraEnabled: [PodsWithoutPDB]}}", "PodsWithoutPDB"),
      Free("ignorePodsWithoutPDB, with one", W("web"), "{ignorePodsWithoutPDB: true}", {MakeBudget("web", 1, 0)}),
      Held("PodsWithResourceClaims", devices, "{podProtections: {extraEnabled: [PodsWithResourceClaims]}}",
           "PodsWithResourceClaims"),
      Held("resource claims are not guessed at", devices, "{}", "Unpredictable"),
      Held("priorityThreshold", W("web").Priority(100), "{priorityThreshold: {value: 100}}", "priorityThreshold"),
      Free("below it", W("web").Priority(99), "{priorityThreshold: {name: high}}",
           {model::PriorityClass{Symbol("high"), 100}}),
      Held("an unknown PriorityClass", W("web"), "{priorityThreshold: {name: high}}", "unknown PriorityClass high"),
      Held("minReplicas", W("web"), "{minReplicas: 2}", "minReplicas"),
      Held("minPodAge", W("web"), "{minPodAge: 61m}", "minPodAge"),
      Free("past minPodAge", W("web"), "{minPodAge: 1h}"),
      Held("nodeSelector", W("web"), "{nodeSelector: pool=other}", "outside evictor.nodeSelector"),
      Free("nodeSelector met", W("web"), "{nodeSelector: pool=new}"),
  });
}

TEST(Evictor, Annotations) {
  const auto with = [](const char* key, const char* value) { return W("web").Annotation(key, value); };
  const char* evict = "descheduler.alpha.kubernetes.io/evict";
  const char* prefer_not = "descheduler.alpha.kubernetes.io/prefer-no-eviction";
  const char* safe = "cluster-autoscaler.kubernetes.io/safe-to-evict";
  const char* karpenter = "karpenter.sh/do-not-disrupt";
  CheckEvictor({
      Free("evict lifts protections", with(evict, "true").Owner(""), "{}"),
      Free("with an empty value too", with(evict, "").Priority(2'000'000'000), "{}"),
      Held("but not when false", with(evict, "false").Owner(""), "{}", "no owner"),
      Held("or unclear", with(evict, "never").Owner(""), "{}", "no owner"),
      Held("and it widens no selector", with(evict, "true"), "{labelSelector: {matchLabels: {app: other}}}", ""),
      Held("prefer-no-eviction", with(prefer_not, ""), "{}", "prefer-no-eviction"),
      Held("outranks evict", with(prefer_not, "true").Annotation(evict, "true"), "{}", "prefer-no-eviction"),
      Free("noEvictionPolicy", with(prefer_not, ""), "{noEvictionPolicy: Preferred}"),
      Held("safe-to-evict", with(safe, "false"), "{}", "safe-to-evict"),
      Held("on-completion", with(safe, "on-completion"), "{}", "safe-to-evict"),
      Free("safe-to-evict true", with(safe, "true"), "{}"),
      Held("do-not-disrupt", with(karpenter, "true"), "{}", "do-not-disrupt"),
      Held("for a while", with(karpenter, "2h"), "{}", "do-not-disrupt"),
      Free("that has passed", with(karpenter, "30m"), "{}"),
  });
}

TEST(Evictor, SelectorsAndFilters) {
  const model::Namespace ns{Symbol("default"), MakeLabels("team=red")};
  const auto under = [&](const char* args, const char* policy, bool moves) {
    PluginCase row = OnTainted(absl::StrCat(args, policy), W("web"), "{}", "", moves, {ns});
    row.args = args;
    row.policy = policy;
    return row;
  };
  CheckEvictor({
      Free("namespaceLabelSelector", W("web"), "{namespaceLabelSelector: {matchLabels: {team: red}}}", {ns}),
      Held("another namespace", W("web"), "{namespaceLabelSelector: {matchLabels: {team: blue}}}", "", {ns}),
      Held("a paused namespace", W("web"), "{}", "Paused",
           {model::Namespace{.name = Symbol("default"), .paused = true}}),
      under("{namespaces: {include: [default]}}", "{}", true),
      under("{namespaces: {include: [other]}}", "{}", false),
      under("{namespaces: {exclude: ['def*']}}", "{}", false),
      under("{labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}", "{}", true),
      under("{labelSelector: {matchLabels: {app: api}}}", "{}", false),
      under("{}", "{nodeSelector: {matchLabels: {pool: old}}}", true),
      under("{}", "{nodeSelector: {matchLabels: {pool: new}}}", false),
      under("{}", "{namespaceSelector: {matchLabels: {team: blue}}}", false),
  });
}

}  // namespace
}  // namespace evenkeel::testing
