#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(NodeTaints, Arguments) {
  using model::TaintEffect;
  const W web = W("web").On("a");
  const std::vector<N> tainted = {N("a").Taint("team=red"), N("b")};
  const std::vector<N> soft = {N("a").Taint("team", TaintEffect::kPreferNoSchedule), N("b")};
  const std::vector<N> cordoned = {N("a").Cordoned(), N("b")};
  // clang-format off
  CheckPlugin("removePodsViolatingNodeTaints", {
      {"an untolerated taint moves even the last pod", "{}", tainted, {web}, {"web-0"}},
      {"a tolerated one does not", "{}", tainted, {W(web).Tolerate("team")}, {}},
      {"NoExecute is the control plane's", "{}", {N("a").Taint("team", TaintEffect::kNoExecute), N("b")}, {web}, {}},
      {"PreferNoSchedule is ignored", "{}", soft, {web}, {}},
      {"includePreferNoSchedule", "{includePreferNoSchedule: true}", soft, {web}, {"web-0"}},
      {"excludedTaints by key", "{excludedTaints: [team]}", tainted, {web}, {}},
      {"excludedTaints by value", "{excludedTaints: [team=red]}", tainted, {web}, {}},
      {"excludedTaints with another value", "{excludedTaints: [team=blue]}", tainted, {web}, {"web-0"}},
      {"includedTaints by value", "{includedTaints: [team=red]}", tainted, {web}, {"web-0"}},
      {"includedTaints without it", "{includedTaints: [other]}", tainted, {web}, {}},
      {"a cordon is no drain", "{}", cordoned, {web}, {}},
      {"includeCordoned", "{includeCordoned: true}", cordoned, {web}, {"web-0"}},
      {"a cordon in includedTaints", "{includedTaints: [node.kubernetes.io/unschedulable]}", cordoned, {web}, {"web-0"}},
      {"a node that is down", "{}", {N("a").Taint("team").Down(absl::Minutes(1)), N("b")}, {web}, {}},
      {"a node that an autoscaler drains", "{}", {N("a").Taint("ToBeDeletedByClusterAutoscaler"), N("b")}, {web}, {}},
      {"no other node", "{}", {N("a").Taint("team")}, {web}, {}, "1 node: untolerated taint team"},
      {"no other node, without nodeFit", "{nodeFit: false}", {N("a").Taint("team")}, {web}, {"web-0"}},
      {"a landing that is marked for removal", "{}",
       {N("a").Taint("team"), N("b").Taint("DeletionCandidateOfClusterAutoscaler", TaintEffect::kPreferNoSchedule)}, {web},
       {}, "marked for removal"},
      {"a landing that is not Ready and not yet tainted", "{}",
       {N("a").Taint("team"), N("b").Edit([](model::Node& node) { node.ready = false; })}, {web}, {}, "not Ready"},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
