#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(Duplicates, Arguments) {
  const std::vector<N> nodes = {N("a"), N("b"), N("c")};
  // clang-format off
  CheckPlugin("removeDuplicates", {
      {"one pod a node", "{}", nodes, {W("web").On("a", 3)}, {"web-0", "web-1"}},
      {"more pods than nodes", "{}", nodes, {W("web").On("a", 3).On("b", 2).On("c", 2)}, {}},
      {"different owners are no duplicates", "{}", nodes, {W("web").On("a").On("b"), W("api").On("a").On("b")}, {}},
      {"excludeOwnerKinds", "{excludeOwnerKinds: [ReplicaSet]}", nodes,
       {W("web").On("a", 2), W("db").Owner("StatefulSet").On("a", 2)}, {"db-0"}},
      {"only nodes that the pod can use count", "{}", {N("a"), N("b").Taint("gpu")}, {W("web").On("a", 3)}, {}},
      {"the best spread that a full node allows", "{}", {N("a"), N("b"), N("c").Allocatable("cpu=0")},
       {W("web").On("a", 6)}, {"web-0", "web-1", "web-2"}, "1 node: insufficient cpu"},
      {"Jobs are left alone", "{}", nodes, {W("job").Owner("Job").On("a", 2)}, {}, "backoffLimit"},
      {"unless they are listed", "{}", {N("a"), N("b")}, {W("job").Owner("Job").On("a", 2)}, {"job-0"}, "", "{ownerKinds: [Job]}"},
      {"as are other kinds", "{}", nodes, {W("pg").Owner("Cluster").On("a", 2)}, {}, "list Cluster in evictor.ownerKinds"},
      {"unless those are listed", "{}", nodes, {W("pg").Owner("Cluster").On("a", 2)}, {"pg-0"}, "", "{ownerKinds: [Cluster]}"},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
