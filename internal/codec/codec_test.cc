// Each validation rule is tested in e2e/schema, against the API server's verdict too.
#include "internal/codec/codec.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/errors.h"

namespace evenkeel::codec {
namespace {

TEST(FromJson, RoundTripsKubernetesJson) {
  const auto spec = nlohmann::json::parse(R"({"gracePeriodSeconds": 0, "mode": "Enforce",
      "limits": {"maxInFlight": 30, "maxUnavailablePerWorkload": "10%", "minReadyTime": "0s", "perNode": 0},
      "nodeSelector": {"matchLabels": {"a": "", "b": "c"}}, "triggers": {}, "windows": [{"duration": "1h"}]})");
  api::PolicySpec message;
  ASSERT_EQ(FromJson(spec, message), absl::OkStatus());
  EXPECT_EQ(message.limits().max_in_flight(), "30");
  EXPECT_EQ(ToJson(message).dump(), spec.dump());
}

TEST(FromJson, SaysWhatIsWrongAndWhere) {
  const std::pair<std::string, std::string> cases[] = {
      {"evictor: {nodefit: true}", "evictor.nodefit: unknown key; did you mean \"nodeFit\"?"},
      {"pipelin: []", "pipelin: unknown key; did you mean \"pipeline\"?"},
      {"allowDowntime: true", "allowDowntime: unknown key; it belongs under evictor"},
      {"evictor: {pipeline: []}", "evictor.pipeline: unknown key; it belongs at the top level"},
      {"colour: red", "colour: unknown key; expected one of policy, mode, order, evictor, pipeline"},
      {"order: '1'", "order: must be a whole number of 32 bits, not the string \"1\""},
      {"order: 1.5", "order: must be a whole number of 32 bits, not 1.5"},
      {"order: 2147483648", "order: must be a whole number of 32 bits, not 2147483648"},
      {"policy: no", "policy: must be a string in quotes, not false"},
      {"pipeline: {removeDuplicates: {}}", "pipeline: must be a list, not a mapping"},
      {"evictor: {minPodAge: 30}", "evictor.minPodAge: must be a duration such as 30s, 5m or 1h30m, not 30"},
      {"evictor: {labelSelector: {matchLabels: {a: }}}", "evictor.labelSelector.matchLabels.a: must be a string"},
      {"pipeline: [{podLifeTime: {}, removeDuplicates: {}}]", "pipeline[0].removeDuplicates: each entry names exactly"},
  };
  for (const auto& [text, error] : cases) {
    api::ProfileSpec spec;
    const absl::Status status = FromYaml(text, spec);
    EXPECT_THAT(std::string(status.message()), testing::StartsWith(error));
    EXPECT_EQ(PathOf(status), error.substr(0, error.find(':')));
  }
}

TEST(FromJson, SkipsUnknownKeysOnlyWhenLenientOrInMetadata) {
  api::DeschedulingPolicy policy;
  EXPECT_EQ(FromJson(nlohmann::json::parse(R"({"metadata": {"managedFields": []}})"), policy), absl::OkStatus());
  const auto newer = nlohmann::json::parse(R"({"spec": {"added": 1, "mode": "Enforce"}})");
  EXPECT_FALSE(FromJson(newer, policy).ok());
  EXPECT_EQ(FromJson(newer, policy, {.lenient = true}), absl::OkStatus());
  EXPECT_EQ(policy.spec().mode(), "Enforce");
}

TEST(ToJson, WritesAStatusZeros) { EXPECT_EQ(ToJson(api::Pass()).dump(), R"({"blocked":0,"evicted":0,"planned":0})"); }

TEST(ApplyDefaults, FillsAnEmptyPolicy) {
  api::DeschedulingPolicy policy;
  ApplyDefaults(policy);
  EXPECT_EQ(ToYaml(policy.spec()), R"(limits:
  maxInFlight: 1%
  maxPending: 3
  maxUnavailablePerWorkload: 25%
  minReadyTime: 30s
  moveTimeout: 10m
  period: 5m
mode: DryRun
scheduler:
  schedulerNames:
    - default-scheduler
  scoring: LeastAllocated
triggers:
  maxDelay: 5m
  outageGrace: 15m
  settleTime: 30s
)");
}

TEST(ApplyDefaults, KeepsZerosAndLeavesAPluginsNodeFitToItsProfile) {
  api::ProfileSpec spec;
  ASSERT_EQ(FromYaml(R"(
evictor: {nodeFit: false, noEvictionPolicy: null}
pipeline:
- removeFailedPods: {}
- removeFailedPods: {minPodLifetimeSeconds: 0}
- removePodsViolatingTopologySpreadConstraint: {constraints: []})",
                     spec),
            absl::OkStatus());
  EXPECT_FALSE(spec.evictor().node_fit());
  EXPECT_EQ(spec.evictor().no_eviction_policy(), "Mandatory");
  EXPECT_EQ(ToJson(spec)["pipeline"].dump(),
            R"([{"removeFailedPods":{"minPodLifetimeSeconds":3600}},{"removeFailedPods":{"minPodLifetimeSeconds":0}},)"
            R"({"removePodsViolatingTopologySpreadConstraint":{"constraints":["DoNotSchedule"]}}])");
}

TEST(Validate, KeepsAUrlsPasswordOutOfItsError) {
  api::PrometheusServer server;
  server.set_url("https://admin:hunter2@prometheus");
  EXPECT_EQ(Validate(server).message(), "url: must be an http or https URL without credentials or a query");
}

}  // namespace
}  // namespace evenkeel::codec
