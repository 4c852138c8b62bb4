#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(FailedPods, Arguments) {
  using model::ContainerList;
  const auto failed = [](const char* name, const model::PodState& state = {}) {
    return W(name).On("a").Age(absl::Hours(2)).State(model::Phase::kFailed, state);
  };
  const auto exited = [](ContainerList list) {
    return model::PodState{.containers = {{list, true, 137, model::Symbol("OOMKilled")}}};
  };
  const std::vector<N> one = {N("a")};
  const std::vector<W> mixed = {failed("init", exited(ContainerList::kInit)),
                                failed("main", exited(ContainerList::kRegular)),
                                failed("pod", {.reason = model::Symbol("Evicted")})};
  // clang-format off
  CheckPlugin("removeFailedPods", {
      {"only failed pods", "{}", one, {failed("x"), W("y").On("a"), W("z").On("a").State(model::Phase::kSucceeded)}, {"x-0"}},
      {"an hour old by default", "{}", one, {failed("x").Age(absl::Minutes(59))}, {}},
      {"minPodLifetimeSeconds", "{minPodLifetimeSeconds: 60}", one, {failed("x").Age(absl::Minutes(1))}, {"x-0"}},
      {"reasons", "{reasons: [Evicted, OOMKilled]}", one, mixed, {"main-0", "pod-0"}},
      {"exitCodes", "{exitCodes: [137]}", one, mixed, {"main-0"}},
      {"includingInitContainers", "{exitCodes: [137], includingInitContainers: true}", one, mixed, {"init-0", "main-0"}},
      {"excludeOwnerKinds", "{excludeOwnerKinds: [Job]}", one, {failed("x").Owner("Job"), failed("y")}, {"y-0"}},
      {"excludeOwnerKinds, of a second owner", "{excludeOwnerKinds: [Job]}", one, {failed("x").EditPods([](model::Pod& pod) {
         pod.hints = model::Interned<model::EvictionHints>({.owner_kinds = model::List<model::Symbol>({model::Symbol("Job")})});
       })}, {}},
      {"on a dead node", "{}", {N("a").Down(absl::Minutes(1))}, {failed("x")}, {"x-0"}},
      {"on a node that is gone", "{}", {N("b")}, {failed("x")}, {"x-0"}},
      {"a bare pod is protected", "{}", one, {failed("x").Owner("")}, {}, "FailedBarePods"},
      {"unless that is lifted", "{}", one, {failed("x").Owner("")}, {"x-0"}, "", "{podProtections: {defaultDisabled: [FailedBarePods]}}"},
      {"budgets do not hold finished pods", "{}", one, {failed("x")}, {"x-0"}, "", "{}", "{}", {MakeBudget("x", 0, 1)}},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
