#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(TooManyRestarts, Arguments) {
  const auto restarted = [](const char* name, int regular, int init = 0) {
    return W(name).On("a").EditPods(
        [=](model::Pod& pod) { std::tie(pod.restarts, pod.init_restarts) = std::pair(regular, init); });
  };
  const model::PodState crashing{.containers = {{.reason = model::Symbol("CrashLoopBackOff")}}};
  const std::vector<N> one = {N("a")};
  const std::vector<W> both = {restarted("up", 5), restarted("down", 9).State(model::Phase::kPending, crashing)};
  // clang-format off
  CheckPlugin("removePodsHavingTooManyRestarts", {
      {"at the threshold, the worst first", "{podRestartThreshold: 5}", one,
       {restarted("a", 4), restarted("b", 5), restarted("c", 6)}, {"c-0", "b-0"}},
      {"init containers do not count", "{podRestartThreshold: 5}", one, {restarted("a", 2, 3)}, {}},
      {"includingInitContainers", "{podRestartThreshold: 5, includingInitContainers: true}", one, {restarted("a", 2, 3)}, {"a-0"}},
      {"states: Running", "{podRestartThreshold: 5, states: [Running]}", one, both, {"up-0"}},
      {"states: CrashLoopBackOff", "{podRestartThreshold: 5, states: [CrashLoopBackOff]}", one, both, {"down-0"}},
      {"a pod that serves needs a place", "{podRestartThreshold: 5}", {N("a").Cordoned()}, both, {"down-0"}, "1 node: cordoned"},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
