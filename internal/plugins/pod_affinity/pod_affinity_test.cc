#include <gmock/gmock.h>

#include "internal/testing/planning/planning.h"

namespace evenkeel::testing {
namespace {

TEST(PodAffinity, Arguments) {
  using model::AffinityKind;
  const std::vector<N> nodes = {N("a").Zone("x"), N("b").Zone("x"), N("c").Zone("y")};
  const auto apart = [](AffinityKind kind, const char* key) { return W("web").On("a", 2).Affinity(kind, key); };
  const auto near_db = [](AffinityKind kind) { return W("web").On("a").On("c").Affinity(kind, kZone, "app=db"); };
  const W db = W("db").On("c");
  const W shuns_db = W("web").On("c").Affinity(AffinityKind::kRequiredAntiAffinity, kHost, "app=db");
  // clang-format off
  CheckPlugin("removePodsViolatingInterPodAntiAffinity", {
      {"one of a pair moves", "{}", nodes, {apart(AffinityKind::kRequiredAntiAffinity, kHost)}, {"web-0"}},
      {"by zone", "{}", nodes, {W("web").On("a").On("b").Affinity(AffinityKind::kRequiredAntiAffinity, kZone)}, {"web-0"}},
      {"no zone is free", "{}", nodes, {apart(AffinityKind::kRequiredAntiAffinity, kZone).On("c")}, {}, "pod anti-affinity"},
      {"the carrier moves, not its rival", "{}", nodes, {shuns_db, db}, {"web-0"}},
      {"a rival in another namespace is none", "{}", nodes, {shuns_db, W(db).Namespace("other")}, {}},
      {"of two carriers, the lower priority", "{}", nodes,
       {W(shuns_db).Priority(9), W("db").On("c").Affinity(AffinityKind::kRequiredAntiAffinity, kHost, "app=web")}, {"db-0"}},
      {"preferences are ignored by default", "{}", nodes, {apart(AffinityKind::kPreferredAntiAffinity, kHost)}, {}},
      {"preferredAntiAffinity", "{podAffinityType: [preferredAntiAffinity]}", nodes,
       {apart(AffinityKind::kPreferredAntiAffinity, kHost)}, {"web-0"}},
      {"preferredAntiAffinity that is met as well as it can be", "{podAffinityType: [preferredAntiAffinity]}", nodes,
       {apart(AffinityKind::kPreferredAntiAffinity, kZone).On("c")}, {}},
      {"affinity is ignored by default", "{}", nodes, {near_db(AffinityKind::kRequiredAffinity), db}, {}},
      {"requiredAffinity", "{podAffinityType: [requiredAffinity]}", nodes, {near_db(AffinityKind::kRequiredAffinity), db}, {"web-0"}},
      {"requiredAffinity with no partner anywhere", "{podAffinityType: [requiredAffinity]}", nodes,
       {near_db(AffinityKind::kRequiredAffinity)}, {}},
      {"preferredAffinity that the scheduler follows", "{podAffinityType: [preferredAffinity]}", nodes,
       {near_db(AffinityKind::kPreferredAffinity), db}, {"web-0"}},
  });
  // clang-format on
}

}  // namespace
}  // namespace evenkeel::testing
