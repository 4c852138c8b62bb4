#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(NodeAffinity, Arguments) {
  const char* preferred = "{nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}";
  const std::vector<N> nodes = {N("a"), N("b").Labels("disk=ssd")};
  const W requires_ssd = W("web").On("a").EditSpec([](model::PodSpec& spec) {
    spec.node_rules = model::Interned<model::NodeRules>({.required = {{{.labels = MakeSelector("disk=ssd")}}}});
  });
  const W prefers_ssd = W("web").On("a", 2).PreferNodes("disk=ssd");
  // clang-format off
  CheckPlugin("removePodsViolatingNodeAffinity", {
      {"required by default", "{}", nodes, {requires_ssd}, {"web-0"}},
      {"required, with no node that matches", "{}", {N("a"), N("b")}, {requires_ssd}, {}, "2 nodes: does not match"},
      {"required not listed", preferred, nodes, {requires_ssd}, {}},
      {"preferred not listed", "{}", nodes, {prefers_ssd}, {}},
      {"preferred", preferred, nodes, {prefers_ssd}, {"web-0", "web-1"}},
      {"preferred by no node", preferred, {N("a"), N("b")}, {prefers_ssd}, {}},
      {"preferred, with room for one", preferred, {N("a"), N("b").Labels("disk=ssd").Allocatable("pods=1")}, {prefers_ssd},
       {"web-0"}, "1 node: too many pods"},
      {"a preference is not worth downtime", preferred, nodes, {W("web").On("a").PreferNodes("disk=ssd")}, {}, "LastReadyPod"},
      {"unless the profile says so", preferred, nodes, {W("web").On("a").PreferNodes("disk=ssd")}, {"web-0"}, "",
       "{allowDowntime: true}"},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
