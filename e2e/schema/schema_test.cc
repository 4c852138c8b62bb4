// The CRDs on a real API server, and the codec beside it: both must give the same verdicts and the same defaults.
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "e2e/harness/fixture.h"
#include "internal/codec/codec.h"
#include "internal/convert/convert.h"

namespace evenkeel::e2e {
namespace {

using testing::HasSubstr;

const std::string kRoot = EVENKEEL_SOURCE_DIR;

std::string Manifest(const std::string& kind, const std::string& spec) {
  return absl::StrCat("{apiVersion: descheduling.evenkeel.dev/v1alpha1, kind: ", kind, ", metadata: {name: test}",
                      spec.empty() ? "" : ", spec: ", spec, "}");
}
std::string PolicyWith(const std::string& fields) { return Manifest("DeschedulingPolicy", "{" + fields + "}"); }
std::string PipelineWith(const std::string& entry) {
  return Manifest("DeschedulingProfile", "{pipeline: [{" + entry + "}]}");
}
std::string EvictorWith(const std::string& fields) {
  return Manifest("DeschedulingProfile", "{pipeline: [{removeDuplicates: {}}], evictor: {" + fields + "}}");
}

class Schema : public ClusterTest {
 protected:
  ControlPlaneOptions PlaneOptions() const override { return {.scheduler = false, .controllers = {}}; }

  CommandResult DryRun(const std::string& manifest) {
    return cluster().TryKubectl({"create", "--dry-run=server", "-o", "json", "-f", "-"}, "---\n" + manifest);
  }
};

TEST_F(Schema, ServerAndCodecRefuseTheSameMistakes) {
  const std::string low = "lowNodeUtilization: {targetThresholds: {cpu: 50}, ";
  const std::pair<std::string, std::string> cases[] = {
      {PolicyWith("mode: enforce"), "mode"},
      {PolicyWith("interval: 5m"), "interval"},
      {PolicyWith("triggers: {settleTime: 1d}"), "settleTime"},
      {PolicyWith("triggers: {settleTime: -1s}"), "settleTime"},
      {PolicyWith("limits: {period: 0s}"), "must be at least 1s"},
      {PolicyWith("limits: {maxInFlight: 0}"), "maxInFlight"},
      {PolicyWith("limits: {maxUnavailablePerWorkload: 101%}"), "maxUnavailablePerWorkload"},
      {PolicyWith("limits: {perNode: -1}"), "perNode"},
      {PolicyWith("windows: [{schedule: '0 22 * *', duration: 1h}]"), "schedule"},
      {PolicyWith("windows: [{schedule: '0 22 * * *'}]"), "duration"},
      {PolicyWith("nodeSelector: {matchLabels: {'a b': c}}"), "a key such as app"},
      {PolicyWith("nodeSelector: {matchExpressions: [{key: a, operator: In}]}"), "need values"},
      {PolicyWith("nodeSelector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}"), "take none"},
      {PolicyWith("metricsProviders: [{source: Prometheus}]"), "prometheus must be set"},
      {PolicyWith("metricsProviders: [{source: KubernetesMetrics}, {source: KubernetesMetrics}]"),
       "metricsProviders[1]"},
      {PolicyWith("metricsProviders: [{source: Prometheus, prometheus: {url: 'prometheus:9090'}}]"), "url"},
      {Manifest("DeschedulingProfile", ""), "spec"},
      {Manifest("DeschedulingProfile", "{pipeline: []}"), "pipeline"},
      {PipelineWith(absl::StrJoin(std::vector<std::string>(33, "removeDuplicates: {}"), "}, {")), "32"},
      {PipelineWith(""), "exactly one plugin"},
      {PipelineWith("removeDuplicates: null"), "exactly one plugin"},
      {PipelineWith("removeDuplicates: {}, removeFailedPods: {}"), "exactly one plugin"},
      {PipelineWith("RemoveDuplicates: {}"), "RemoveDuplicates"},
      {PipelineWith("removeDuplicates: {namespaces: {include: [a], exclude: [b]}}"), "only one of include and exclude"},
      {PipelineWith("removeDuplicates: {namespaces: {exclude: ['a, b']}}"), "exclude[0]"},
      {PipelineWith("removeDuplicates: {excludeOwnerKinds: [job]}"), "excludeOwnerKinds[0]"},
      {PipelineWith(low + "thresholds: {cpu: 50.5}}"), "must not be above"},
      {PipelineWith(low + "thresholds: {memory: 20}}"), "the same resources"},
      {PipelineWith(low + "thresholds: {cpu: -1}}"), "thresholds.cpu"},
      {PipelineWith(low + "thresholds: {cpu: 1}, metricsUtilization: {source: Prometheus, prometheus: {query: up}}}"),
       "MetricResource"},
      {PipelineWith("highNodeUtilization: {thresholds: {Pods: 20}}"), "a resource such as cpu"},
      {PipelineWith("highNodeUtilization: {thresholds: {cpu: 101}}"), "thresholds.cpu"},
      {PipelineWith("highNodeUtilization: {thresholds: {MetricResource: 1}}"), "needs Prometheus"},
      {PipelineWith("highNodeUtilization: {thresholds: {}}"), "thresholds"},
      {PipelineWith("podLifeTime: {states: []}"), "at least one of maxPodLifeTimeSeconds"},
      {PipelineWith("podLifeTime: {conditions: [{}]}"), "at least one of type"},
      {PipelineWith("podLifeTime: {conditions: [{type: ''}]}"), "conditions[0]"},
      {PipelineWith("removePodsHavingTooManyRestarts: {}"), "podRestartThreshold"},
      {PipelineWith("removePodsViolatingNodeTaints: {includedTaints: [a], excludedTaints: [b]}"), "only one of"},
      {PipelineWith("removePodsViolatingNodeTaints: {excludedTaints: ['a=b:NoSchedule']}"), "excludedTaints[0]"},
      {PipelineWith("remote: {name: a, address: nowhere, roles: [Veto]}"), "address"},
      {PipelineWith("remote: {name: a, address: 'a:1', roles: [Veto], tls: {certFile: a}}"), "go together"},
      {EvictorWith("priorityThreshold: {value: 0, name: high}"), "only one of value and name"},
      {EvictorWith("nodeSelector: 'a in b'"), "nodeSelector"},
      {EvictorWith("podProtections: {extraEnabled: [DaemonSetPods]}"), "extraEnabled[0]"},
  };
  for (const auto& [manifest, cause] : cases) {
    SCOPED_TRACE(manifest);
    EXPECT_THAT(DryRun(manifest).err, HasSubstr(cause));
    EXPECT_THAT(convert::Convert({"file", manifest}).status().ToString(), HasSubstr(cause));
  }
}

TEST_F(Schema, ServerAndCodecAcceptValuesAtTheEdge) {
  std::vector<std::string> labels(64);
  for (size_t i = 0; i < labels.size(); ++i) labels[i] = absl::StrCat("example.com/", std::string(60, 'k'), i, ": v");
  const std::string selective =
      "removeDuplicates: {labelSelector: {matchLabels: {" + absl::StrJoin(labels, ", ") + "}}}";
  for (const std::string& manifest : {
           PolicyWith("limits: {maxInFlight: 1, maxUnavailablePerWorkload: 100%, minReadyTime: 0s, total: 0}"),
           PolicyWith("triggers: {settleTime: 1h2m3.5s}, windows: [{schedule: '*/5 1-3,22 * * MON', duration: 1s}]"),
           PipelineWith("lowNodeUtilization: {thresholds: {cpu: 50, a.io/gpu: 0.5}, targetThresholds: {cpu: 50.0, "
                        "a.io/gpu: 1}}"),
           PipelineWith(
               "lowNodeUtilization: {thresholds: {cpu: 9}, targetThresholds: {cpu: 1}, useDeviationThresholds: true}"),
           PipelineWith("removeDuplicates: {namespaces: {include: [], exclude: ['openshift-*']}}"),
           PipelineWith("podLifeTime: {maxPodLifeTimeSeconds: 0}"),
           PipelineWith("remote: {name: a, address: '[::1]:50051', roles: [Veto, Propose], parameters: {a: b}}"),
           PipelineWith(absl::StrJoin(std::vector<std::string>(32, selective), "}, {")),
           EvictorWith("nodeSelector: 'a=b, c!=, d notin (e, f),!g,h.io/i', ignorePodsWithoutPDB: true"),
           EvictorWith("podProtections: {config: {PodsWithPVC: {protectedStorageClasses: [{name: fast}]}}}"),
       }) {
    SCOPED_TRACE(manifest.substr(0, 300));
    EXPECT_EQ(DryRun(manifest).err, "");
    EXPECT_EQ(convert::Convert({"file", manifest}).status(), absl::OkStatus());
  }
}

TEST_F(Schema, ServerAndCodecGiveAPolicyTheSameDefaults) {
  for (const std::string& manifest :
       {Manifest("DeschedulingPolicy", ""),
        PolicyWith("limits: {maxPending: 0}, metricsProviders: [{source: KubernetesMetrics}], "
                   "windows: [{schedule: '0 0 * * *', duration: 1h}]")}) {
    api::DeschedulingPolicy policy;
    ASSERT_EQ(codec::FromYaml(manifest, policy), absl::OkStatus());
    EXPECT_EQ(Json::parse(DryRun(manifest).out)["spec"].dump(), codec::ToJson(policy.spec()).dump());
  }
}

TEST_F(Schema, APipelineStaysAsWritten) {
  EXPECT_EQ(Json::parse(DryRun(PipelineWith("removeFailedPods: {}")).out)["spec"].dump(),
            R"({"evictor":{"allowDowntime":false,"noEvictionPolicy":"Mandatory","nodeFit":true},"order":0,)"
            R"("pipeline":[{"removeFailedPods":{}}],"policy":"default"})");
}

TEST_F(Schema, ConvertedPoliciesAndSamplesApply) {
  std::vector<std::string> manifests;
  for (const char* folder : {"/internal/convert/testdata", "/config/samples"}) {
    for (const auto& file : std::filesystem::directory_iterator(kRoot + folder)) {
      const CommandResult converted = RunCommand({EvenkeelBinary(), "convert", file.path()});
      if (converted.exit_code == 0) manifests.push_back(converted.out);
    }
  }
  EXPECT_GE(manifests.size(), 16);
  EXPECT_EQ(DryRun(absl::StrJoin(manifests, "---\n")).err, "");
}

TEST_F(Schema, KubectlListsAndExplainsTheResources) {
  cluster().Kubectl({"apply", "-k", kRoot + "/config/samples"});
  EXPECT_THAT(cluster().Kubectl({"get", "dprof", "-o", "wide"}),
              testing::ContainsRegex("NAME +POLICY +MODE +READY +EVICTED +BLOCKED +LAST-RUN +AGE +TRIGGER"));
  EXPECT_THAT(cluster().Kubectl({"get", "evenkeel"}), testing::AllOf(HasSubstr("/default"), HasSubstr("/zone-spread")));
  EXPECT_THAT(cluster().Kubectl({"explain", "dprof.spec.pipeline.podLifeTime"}), HasSubstr("older than this"));
}

}  // namespace
}  // namespace evenkeel::e2e
