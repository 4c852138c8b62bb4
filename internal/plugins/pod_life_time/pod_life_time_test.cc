#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(PodLifeTime, Arguments) {
  using model::ContainerList;
  using model::Phase;
  using model::Symbol;
  const std::vector<N> one = {N("a")};
  const auto aged = [](const char* name, int seconds) { return W(name).On("a").Age(absl::Seconds(seconds)); };
  const auto ended = [](const char* name, ContainerList list) {
    return W(name).On("a").State(Phase::kRunning, {.containers = {{list, true, 1, Symbol("Error")}}});
  };
  const std::vector<W> by_list = {ended("debug", ContainerList::kEphemeral), ended("init", ContainerList::kInit),
                                  ended("main", ContainerList::kRegular)};
  const W done = W("done").On("a").State(Phase::kSucceeded,
                                         {.conditions = {{Symbol("Ready"), Symbol("False"), Symbol("PodCompleted")}}});
  const std::vector<W> by_owner = {aged("job", 99).Owner("Job"), aged("web", 99)};
  // clang-format off
  CheckPlugin("podLifeTime", {
      {"past the limit, the oldest first", "{maxPodLifeTimeSeconds: 60}", one, {aged("a", 60), aged("b", 61), aged("c", 99)}, {"c-0", "b-0"}},
      {"an unscheduled pod", "{maxPodLifeTimeSeconds: 60, states: [Pending]}", one,
       {W("stuck").On("").Requests("cpu=99"), aged("web", 99)}, {"stuck-0"}},
      {"a pod on a dead node", "{maxPodLifeTimeSeconds: 60}", {N("a").Down(absl::Hours(1))}, {aged("web", 99)}, {"web-0"}},
      {"states by status reason", "{states: [NodeLost]}", one, {W("lost").On("a").State(Phase::kUnknown, {.reason = Symbol("NodeLost")}), done}, {"lost-0"}},
      {"states by container", "{states: [Error]}", one, by_list, {"main-0"}},
      {"includingInitContainers", "{states: [Error], includingInitContainers: true}", one, by_list, {"init-0", "main-0"}},
      {"includingEphemeralContainers", "{states: [Error], includingEphemeralContainers: true}", one, by_list, {"debug-0", "main-0"}},
      {"exitCodes", "{exitCodes: [1]}", one, by_list, {"main-0"}},
      {"other exitCodes", "{exitCodes: [2]}", one, by_list, {}},
      {"conditions", "{conditions: [{type: Ready, status: 'False', reason: PodCompleted}]}", one, {done, aged("web", 9)}, {"done-0"}},
      {"every field of a condition must match", "{conditions: [{type: Ready, status: 'True'}]}", one, {done}, {}},
      {"a condition that is old enough", "{conditions: [{type: Ready, minTimeSinceLastTransitionSeconds: 3600}]}", one, {done}, {"done-0"}},
      {"one that is not", "{conditions: [{type: Ready, minTimeSinceLastTransitionSeconds: 3601}]}", one, {done}, {}},
      {"ownerKinds.include", "{maxPodLifeTimeSeconds: 60, ownerKinds: {include: [Job]}}", one, by_owner, {"job-0"}},
      {"ownerKinds.exclude", "{maxPodLifeTimeSeconds: 60, ownerKinds: {exclude: [Job]}}", one, by_owner, {"web-0"}},
  });
  // clang-format on
}

TEST(PodLifeTime, WakesAtTheNextDeadlineInItsScope) {
  const model::Cluster cluster =
      MakeCluster({N("a")}, {W("web").On("a").Age(absl::Seconds(20)), W("new").On("a").Age(absl::Seconds(5)),
                             W("old").Namespace("other").On("a").Age(absl::Seconds(50))});
  const Pipeline pipeline("pipeline: [{podLifeTime: {maxPodLifeTimeSeconds: 60, namespaces: {include: [default]}}}]");
  EXPECT_EQ(pipeline.Plan(cluster).wake_at, kNow + absl::Seconds(41));
}

}  // namespace
}  // namespace evenkeel::testing
