#include "internal/convert/convert.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "internal/codec/codec.h"
#include "internal/codec/yaml.h"

namespace evenkeel::convert {
namespace {

using testing::HasSubstr;

const std::filesystem::path kRoot = EVENKEEL_SOURCE_DIR;
const std::string kV1 = "apiVersion: descheduler/v1alpha1\nkind: DeschedulerPolicy\n";
const std::string kV2 = "apiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\n";
const std::string kOpenShift =
    "apiVersion: operator.openshift.io/v1\nkind: KubeDescheduler\nmetadata: {name: cluster}\n";
const std::string kDuplicates = "profiles: [{name: a, plugins: {balance: {enabled: [RemoveDuplicates]}}}]";
const std::string kSpread = "RemovePodsViolatingTopologySpreadConstraint";

// A policy whose one profile enables one plugin, with its arguments on line 7.
std::string WithPlugin(const std::string& name, const std::string& args, const std::string& evictor = "{}") {
  return absl::StrCat(kV2, "profiles:\n- name: a\n  pluginConfig:\n  - name: ", name, "\n    args: ", args,
                      "\n  - {name: DefaultEvictor, args: ", evictor, "}\n  plugins: {balance: {enabled: [", name,
                      "]}}");
}

std::string Indented(const std::string& text) { return "    " + absl::StrReplaceAll(text, {{"\n", "\n    "}}); }

// The specs and names of a text's resources, its notes and its error.
struct Result {
  explicit Result(const std::string& text) {
    const absl::StatusOr<Resources> resources = Convert({"f", text});
    error = std::string(resources.status().message());
    if (!resources.ok()) return;
    for (const auto& object : resources->policies) policies.push_back(codec::ToJson(object.spec()));
    for (const auto& object : resources->profiles) {
      profiles.push_back(codec::ToJson(object.spec()));
      names.push_back(object.metadata().name());
    }
    notes = absl::StrJoin(resources->notes, "\n");
    yaml = ToYaml(*resources);
    const absl::StatusOr<Resources> again = Convert({"output", yaml});
    EXPECT_EQ(again.ok() ? ToYaml(*again) : again.status().ToString(), yaml) << "The output must read back unchanged";
  }

  nlohmann::json policies;
  nlohmann::json profiles;
  std::vector<std::string> names;
  std::string yaml;
  std::string notes;
  std::string error;
};

void ExpectYaml(const nlohmann::json& got, const std::string& want) {
  EXPECT_EQ(codec::WriteYaml(got), codec::WriteYaml(codec::ReadDocuments(want).value().front().value()));
}

TEST(Convert, EachTestFileGivesTheResultOnItsFirstLine) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(kRoot / "internal/convert/testdata")) {
    SCOPED_TRACE(file.path().filename().string());
    const std::string text = ReadInput(file.path()).value().text;
    absl::string_view want = absl::string_view(text).substr(0, text.find('\n'));
    const bool accept = absl::ConsumePrefix(&want, "# accept: ");
    ASSERT_TRUE(accept || absl::ConsumePrefix(&want, "# refuse: "));
    const Result result(text);
    EXPECT_THAT(accept ? result.yaml : result.error, HasSubstr(std::string(want))) << result.error;

    const Result from_windows("\xEF\xBB\xBF" + absl::StrReplaceAll(text, {{"\n", "\r\n"}}));
    EXPECT_EQ(from_windows.yaml + from_windows.notes + from_windows.error, result.yaml + result.notes + result.error);
    EXPECT_EQ(Result(codec::ReadDocuments(text)->front().value().dump(2)).yaml, result.yaml);
    ++files;
  }
  EXPECT_GE(files, 8);
}

TEST(Convert, CarriesEveryPolicySetting) {
  Result result(kV2 + kDuplicates + R"(
nodeSelector: tier notin (b, a)
maxNoOfPodsToEvictPerNode: 1
maxNoOfPodsToEvictPerNamespace: 2
maxNoOfPodsToEvictTotal: 0
gracePeriodSeconds: 0
metricsCollector: {enabled: true}
metricsProviders:
- source: Prometheus
  prometheus: {url: "https://prom:9090", authToken: {secretReference: {namespace: mon, name: token}}})");
  ExpectYaml(result.policies[0], R"(
mode: DryRun
nodeSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [a, b]}]}
limits: {perNode: 1, perNamespace: 2, total: 0}
gracePeriodSeconds: 0
metricsProviders:
- {source: Prometheus, prometheus: {url: "https://prom:9090", authToken: {secretReference: {name: token}}}}
- {source: KubernetesMetrics})");
  EXPECT_THAT(result.notes, HasSubstr("f:12: Evenkeel reads Secrets only from its own namespace"));
  EXPECT_THAT(result.notes, HasSubstr("a limit of 0 allows no evictions"));
  EXPECT_EQ(Convert({"f", kV2 + kDuplicates}, "Enforce")->policies[0].spec().mode(), "Enforce");
}

TEST(Convert, RespellsArguments) {
  const struct {
    std::string plugin, args, evictor, want;
  } cases[] = {
      {kSpread, "{topologyBalanceNodeFit: false}", "{nodeFit: true}", "{nodeFit: false}"},
      {kSpread, "{}", "{nodeFit: false}", "{nodeFit: true}"},
      {kSpread, "{apiVersion: descheduler/v1alpha2, kind: Args}", "{nodeSelector: '', noEvictionPolicy: ''}", "{}"},
      {"PodLifeTime", "{maxPodLifeTimeSeconds: 1.2096e+06}", "{}", "{maxPodLifeTimeSeconds: 1209600}"},
      {"HighNodeUtilization", "{thresholds: {cpu: 2.5}, metricsUtilization: {metricsServer: true}}", "{}",
       "{thresholds: {cpu: 2.5}, metricsUtilization: {source: KubernetesMetrics}}"},
      {"HighNodeUtilization", "{thresholds: {cpu: 2}, metricsUtilization: {metricsServer: false}}", "{}",
       "{thresholds: {cpu: 2}}"},
  };
  for (const auto& c : cases) {
    Result result(WithPlugin(c.plugin, c.args, c.evictor));
    ASSERT_EQ(result.error, "") << c.args;
    ExpectYaml(result.profiles[0]["pipeline"][0].front(), c.want);
  }
}

TEST(Convert, KeepsTheOrderOfProfilesAndPluginsAndMakesNamesUnique) {
  Result result(kV2 + R"(profiles:
- name: Zeta_One
  plugins: &plugins
    balance: {enabled: [RemoveDuplicates]}
    deschedule: {enabled: [RemovePodsViolatingNodeTaints, RemoveFailedPods]}
    preEvictionFilter: {enabled: [DefaultEvictor]}
    preevictionfilter: {enabled: [DefaultEvictor]}
- {name: zeta one, plugins: *plugins}
- {plugins: {balance: {enabled: [name: RemoveDuplicates]}}}
---
)" + kV2 + kDuplicates);
  EXPECT_THAT(result.names, testing::ElementsAre("zeta-one", "zeta-one-2", "profile", "a"));
  ExpectYaml(result.profiles[1], R"({policy: default, order: 20,
      pipeline: [removePodsViolatingNodeTaints: {}, removeFailedPods: {}, removeDuplicates: {}]})");
  EXPECT_EQ(result.profiles[3]["policy"], "default-2");
}

TEST(Convert, MakesAProfileOfEachEnabledStrategy) {
  Result result(kV1 + R"(ignorePvcPods: true
maxNoOfPodsToEvictPerNode: 4
strategies:
  RemoveDuplicates: {enabled: false}
  PodLifeTime:
    enabled: true
    params:
      thresholdPriorityClassName: high
      namespaces: {include: [web]}
      podLifeTime: {maxPodLifeTimeSeconds: 60, podStatusPhases: [Pending]}
  LowNodeUtilization:
    enabled: true
    params:
      nodeFit: false
      nodeResourceUtilizationThresholds: {thresholds: {cpu: 20}, targetThresholds: {cpu: 50}, numberOfNodes: 1})");
  ExpectYaml(result.policies, "[{mode: DryRun, limits: {perNode: 4}}]");
  ExpectYaml(result.profiles, R"(
- policy: default
  order: 10
  evictor: {ignorePvcPods: true, nodeFit: false}
  pipeline: [lowNodeUtilization: {thresholds: {cpu: 20}, targetThresholds: {cpu: 50}, numberOfNodes: 1}]
- policy: default
  order: 20
  evictor: {ignorePvcPods: true, priorityThreshold: {name: high}}
  pipeline: [podLifeTime: {maxPodLifeTimeSeconds: 60, states: [Pending], namespaces: {include: [web]}}])");
  EXPECT_THAT(result.notes, HasSubstr("f:6: RemoveDuplicates is not enabled"));
}

TEST(Convert, CountsLimitsOverTheChartsInterval) {
  const std::pair<std::string, std::string> cases[] = {{"schedule: '*/10 * * * *'", "10m"},
                                                       {"schedule: '0 */6 * * *'", "6h"},
                                                       {"schedule: '30 2 * * *'", "24h"},
                                                       {"schedule: '0 9-17 * * *'", ""},
                                                       {"kind: Deployment\ndeschedulingInterval: 90s", "1m30s"}};
  for (const auto& [timing, period] : cases) {
    Result result(absl::StrCat(timing, "\ndeschedulerPolicy: {maxNoOfPodsToEvictTotal: 5, ", kDuplicates, "}"));
    ASSERT_EQ(result.error, "");
    EXPECT_EQ(result.policies[0]["limits"].value("period", ""), period) << timing;
  }
}

TEST(Convert, FindsThePolicyInAnyWrapper) {
  const std::string config_map =
      "apiVersion: v1\nkind: ConfigMap\ndata:\n  policy.yaml: |\n" + Indented(kV2 + kDuplicates);
  const std::string want = Result(kV2 + kDuplicates).yaml;
  ASSERT_THAT(want, HasSubstr("removeDuplicates"));
  for (const std::string& text : {
           kDuplicates,
           "apiVersion: v1\nkind: List\nitems:\n-\n" + Indented(config_map),
           "apiVersion: v1\nkind: ServiceAccount\n---\n" + config_map + "\n---\napiVersion: batch/v1\nkind: CronJob",
           "descheduler: {deschedulerPolicy: {" + kDuplicates + "}}",
           "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec: {values: {deschedulerPolicy: {" +
               kDuplicates + "}}}",
       }) {
    const Result result(text);
    EXPECT_EQ(result.yaml, want) << text << result.error;
  }
}

TEST(Convert, ExpandsOpenShiftsProfiles) {
  Result result(kOpenShift + R"(spec:
  mode: Automatic
  deschedulingIntervalSeconds: 3600
  evictionLimits: {total: 7}
  profiles: [SoftTopologyAndDuplicates, EvictPodsWithLocalStorage, LifecycleAndUtilization]
  profileCustomizations:
    podLifetime: 48h
    thresholdPriority: 1000
    devLowNodeUtilizationThresholds: High
    namespaces: {excluded: [db]})");
  ExpectYaml(result.policies, "[{mode: DryRun, limits: {total: 7, period: 1h}}]");
  ExpectYaml(result.profiles, R"(
- policy: default
  order: 10
  evictor: &evictor
    priorityThreshold: {value: 1000}
    podProtections: {extraEnabled: [PodsWithPVC], defaultDisabled: [PodsWithLocalStorage]}
  pipeline:
  - removePodsViolatingTopologySpreadConstraint:
      <<: &scope {namespaces: {exclude: [kube-system, hypershift, openshift, "openshift-*", db]}}
      constraints: [DoNotSchedule, ScheduleAnyway]
  - removeDuplicates: *scope
- policy: default
  order: 20
  evictor: *evictor
  pipeline:
  - podLifeTime: {<<: *scope, maxPodLifeTimeSeconds: 172800}
  - removePodsHavingTooManyRestarts: {<<: *scope, podRestartThreshold: 100, includingInitContainers: true}
  - lowNodeUtilization:
      <<: *scope
      thresholds: {cpu: 40, memory: 40, pods: 40}
      targetThresholds: {cpu: 70, memory: 70, pods: 70})");
}

TEST(Convert, ExpandsOpenShiftsUtilizationProfiles) {
  Result result(kOpenShift + R"(spec:
  profiles: [KubeVirtRelieveAndMigrate, CompactAndScale, AffinityAndTaints, LongLifecycle]
  profileCustomizations:
    devActualUtilizationProfile: "query:load"
    devHighNodeUtilizationThresholds: Minimal
    namespaces: {included: [vms]})");
  ASSERT_EQ(result.error, "");
  ExpectYaml(result.policies[0]["limits"], "{total: 5, perNode: 2}");
  ExpectYaml(result.policies[0]["nodeSelector"], "matchLabels: {kubevirt.io/schedulable: 'true'}");
  ExpectYaml(result.profiles[0]["pipeline"], R"([lowNodeUtilization: {namespaces: {include: [vms]},
      useDeviationThresholds: true, thresholds: {MetricResource: 0}, targetThresholds: {MetricResource: 10},
      metricsUtilization: {source: Prometheus, prometheus: {query: load}}}])");
  ExpectYaml(result.profiles[1]["pipeline"][0]["highNodeUtilization"]["thresholds"], "{cpu: 10, memory: 10, pods: 10}");
  EXPECT_EQ(result.profiles[2]["pipeline"].size(), 3);
  EXPECT_THAT(result.profiles[3].dump(), testing::Not(HasSubstr("podLifeTime")));
  EXPECT_THAT(result.yaml, testing::Not(HasSubstr("authToken")));
}

TEST(Convert, NotesWhatItLeavesOut) {
  const std::string profile = kV2 + "profiles:\n- name: a\n";
  const std::pair<std::string, std::string> cases[] = {
      {profile + "  pluginConfig: [{name: RemoveDuplicates}]", "f:5: RemoveDuplicates is configured but not enabled"},
      {profile, "f:4: profile \"a\" enables no plugin"},
      {profile + "  plugins: {balance: {enabled: [RemoveDuplicates], disabled: [RemoveDuplicates]}}", "and disabled"},
      {profile + "  plugins: {filter: {disabled: [DefaultEvictor]}}", "f:5: disabling DefaultEvictor has no effect"},
      {WithPlugin("RemoveDuplicates", "{}", "{evictSystemCriticalPods: true, priorityThreshold: {value: 1}}"),
       "priorityThreshold holds"},
      {kV2 + "tracing: {sampleRate: 1}", "f:3: tracing is left out"},
      {kV2 + "evictionFailureEventNotification: false", "f:3: evictionFailureEventNotification is left out"},
      {kV2 + "metricsProviders: [{source: Prometheus, prometheus: {url: 'http://p'}}]", "Evenkeel sends none"},
      {kV2 + "---\napiVersion: apps/v1\nkind: Deployment", "f:4: objects of kind \"Deployment\" hold no policy"},
      {"cmdOptions: {dry-run: true}\ndeschedulerPolicy: {" + kDuplicates + "}", "f:1: upstream makes dry runs"},
      {kOpenShift + "spec: {profiles: [CompactAndScale], profileCustomizations: {podLifetime: 1h}}",
       "podLifetime is left"},
  };
  for (const auto& [text, note] : cases) {
    const Result result(text);
    EXPECT_THAT(result.notes, HasSubstr(note)) << result.error;
  }
}

TEST(Convert, RefusesMistakesWithTheLineAndTheMend) {
  const std::string profile = kV2 + "profiles:\n- name: a\n";
  const std::string strategy = kV1 + "strategies:\n  LowNodeUtilization:\n    enabled: true\n    params:\n      ";
  const struct {
    std::string text, place, mend;
  } cases[] = {
      {"", "f: ", "holds no policy"},
      {"apiVersion: v1\nkind: Configmap", "f:1: ", "kind \"Configmap\""},
      {"apiVersion: v1\ndata: {}", "f:1: ", "kind: is required"},
      {"just words", "f:1: ", "not a policy"},
      {kV2 + kDuplicates + "\n---\nmaxNoOfPodsToEvictTotal: 1", "f:5: ", "not a policy"},
      {"apiVersion: descheduler/v1alpha2\nkind: DeschedularPolicy", "f:2: ", "did you mean \"DeschedulerPolicy\""},
      {"kind: DeschedulerPolicy\napiVersion: descheduler/v2", "f:2: ", "expected descheduler/v1alpha2"},
      {kV2 + "maxNoOfPodsToEvictPerNodes: 1", "f:3: ", "did you mean \"maxNoOfPodsToEvictPerNode\""},
      {kV2 + "maxNoOfPodsToEvictTotal: -1", "f:3: ", "must be at least 0"},
      {kV2 + "evictLocalStoragePods: true", "f:3: ", "args of DefaultEvictor"},
      {kV2 + "strategies: {RemoveDuplicates: {enabled: true}}", "f:3: ", "descheduler/v1alpha1"},
      {kV2 + "nodeSelector: 'a b'", "f:3: ", "must be a selector"},
      {kV1 + kDuplicates, "f:3: ", "descheduler/v1alpha2"},
      {profile + "  maxNoOfPodsToEvictTotal: 1", "f:5: ", "belongs at the top level"},
      {profile + "  balance: {enabled: [RemoveDuplicates]}", "f:5: ", "belongs under profiles[0].plugins"},
      {profile + "  plugins: {balance: {enabled: [RemoveDuplicate]}}", "f:5: ", "did you mean \"RemoveDuplicates\""},
      {profile + "  plugins: {filter: {enabled: [PodLifeTime]}}", "f:5: ", "belongs under plugins.deschedule.enabled"},
      {profile + "  plugins: {deschedule: {enabled: [PodLifeTime]}}", "f:5: ", "needs an entry with args"},
      {profile + "  pluginConfig:\n  - name: RemoveDuplicates\n  - name: RemoveDuplicates", "f:7: ", "the same name"},
      {WithPlugin("RemoveDuplicates", "{minReplicas: 2}"), "f:7: ", "args of DefaultEvictor"},
      {WithPlugin("RemoveDuplicates", "{namespaces: {include: ''}}"), "f:7: ", "must be a list"},
      {WithPlugin("RemoveDuplicates", "{}", "{namespaces: {exclude: [a]}}"), "f:8: ", "args of each plugin"},
      {WithPlugin("RemoveDuplicates", "{}", "{maxNoOfPodsToEvictTotal: 1}"), "f:8: ", "top level of the policy"},
      {WithPlugin("PodLifeTime", "{maxPodLifetimeSeconds: 1}"), "f:7: ", "did you mean \"maxPodLifeTimeSeconds\""},
      {WithPlugin(kSpread, "{includeSoftConstraints: true}"), "f:7: ", "[DoNotSchedule, ScheduleAnyway]"},
      {WithPlugin(kSpread, "{nodeFit: true, topologyBalanceNodeFit: false}"), "f:7: ", "contradicts nodeFit"},
      {strategy + "thresholds: {cpu: 1}", "f:7: ", "params.nodeResourceUtilizationThresholds"},
      {strategy + "includeSoftConstraints: true", "f:7: ", "belongs to another strategy"},
      {strategy + "nodeResourceUtilizationThresholds:\n        nodeFit: true", "f:8: ", "under params"},
      {strategy + "nodeResourceUtilizationThresholds:\n        thresholds: {cpu: 101}", "f:8: ", "at most 100"},
      {kV1 + "strategies:\n  RemoveDuplicates:\n    enabled: true\n    namespaces: {}", "f:6: ", "NAME.params"},
      {"deschedulerPolicy: {maxNoOfPodsToEvictTotal: 1}", "f:1: ", "helm get values --all"},
      {"deschedulerPolicy: {}\n" + kDuplicates, "f:2: ", "belongs inside deschedulerPolicy"},
      {"kind: ConfigMap\ndata:\n  policy.yaml: |\n" + Indented(kV2 + "profile: []"),
       "f:6: ", "did you mean \"profiles\""},
      {"kind: ConfigMap\ndata:\n  policy.yaml: |\n" + Indented(kV2 + "kind: again"), "f:6: ", "appears twice"},
      {kOpenShift + "spec:\n  profiles: [AffinityAndTaint]", "f:5: ", "did you mean \"AffinityAndTaints\""},
      {kOpenShift + "spec:\n  profiles: [LongLifecycle]\n  podLifetime: 1h", "f:6: ", "spec.profileCustomizations"},
      {"kind: DeschedulingPolicy\napiVersion: descheduler/v1alpha2", "f:2: ", "descheduling.evenkeel.dev/v1alpha1"},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(Result(c.text).error, testing::AllOf(testing::StartsWith(c.place), HasSubstr(c.mend))) << c.text;
  }
}

TEST(Convert, RefusesFilesPastItsLimits) {
  const auto documents = [](int count, const std::string& text) {
    return absl::StrJoin(std::vector<std::string>(count, text), "\n---\n");
  };
  EXPECT_THAT(Result(documents(10'001, "{apiVersion: v1, kind: Pod}")).error, HasSubstr("limit of 10000 objects"));
  EXPECT_THAT(Result(documents(501, kDuplicates)).error, HasSubstr("limit of 1000 policies and profiles"));
  EXPECT_THAT(Result(documents(17, "{kind: ConfigMap, data: {policy.yaml: ''}}")).error, HasSubstr("limit of 16"));
}

TEST(Load, AppliesDefaultsToEverySample) {
  int samples = 0;
  for (const auto& file : std::filesystem::directory_iterator(kRoot / "config/samples")) {
    if (file.path().filename() == "kustomization.yaml") continue;
    const absl::StatusOr<Resources> resources = Load(file.path());
    ASSERT_TRUE(resources.ok()) << resources.status();
    EXPECT_THAT(resources->notes, testing::IsEmpty());
    for (const auto& profile : resources->profiles) EXPECT_TRUE(profile.spec().evictor().node_fit());
    for (const auto& policy : resources->policies) {
      EXPECT_EQ(policy.spec().mode(), "DryRun");
      EXPECT_EQ(policy.spec().triggers().settle_time(), "30s");
    }
    ++samples;
  }
  EXPECT_GE(samples, 6);
}

TEST(Load, NamesAFileThatItCannotRead) {
  EXPECT_THAT(Load(kRoot / "absent.yaml").status().ToString(), HasSubstr("absent.yaml: No such file"));
  EXPECT_THAT(Load(kRoot / "api").status().ToString(), HasSubstr("api: Is a directory"));
  EXPECT_THAT(Load("/dev/zero").status().ToString(), HasSubstr("larger than the limit of 4 MiB"));
}

TEST(Convert, KeepsTheFitChecksThatUpstreamsPluginsMakeThemselves) {
  const std::string required = "{nodeAffinityType: [requiredDuringSchedulingIgnoredDuringExecution]}";
  for (const std::string& text :
       {WithPlugin("RemovePodsViolatingNodeAffinity", required, "{nodeFit: false}"),
        absl::StrCat(kV1, "strategies: {", kSpread, ": {enabled: true, params: {nodeFit: false}}}")}) {
    const Result result(text);
    ASSERT_EQ(result.error, "");
    EXPECT_EQ(result.profiles.at(0)["pipeline"][0].front()["nodeFit"], true) << text;
  }
}

TEST(Convert, GivesSpreadPrecedenceOverDuplicates) {
  const Result result(
      absl::StrCat(kV2, "profiles: [{name: a, plugins: {balance: {enabled: [RemoveDuplicates, ", kSpread, "]}}}]"));
  EXPECT_TRUE(result.profiles.at(0)["pipeline"][0].contains("removePodsViolatingTopologySpreadConstraint"));
  EXPECT_TRUE(result.profiles.at(0)["pipeline"][1].contains("removeDuplicates"));
}

TEST(Convert, ReadsHelmValuesThatAreKeptAsText) {
  const std::string values = Indented("deschedulerPolicy:\n  " + kDuplicates);
  for (const char* holder : {"apiVersion: helm.cattle.io/v1\nkind: HelmChart\nspec:\n  valuesContent: |\n",
                             "apiVersion: v1\nkind: ConfigMap\ndata:\n  values.yaml: |\n"}) {
    EXPECT_EQ(Result(holder + values).profiles.size(), 1) << holder;
  }
  EXPECT_THAT(Result("{apiVersion: v1, kind: Descheduler, note: 'deschedulerPolicy:'}").error,
              HasSubstr("unknown kind"));
}

}  // namespace
}  // namespace evenkeel::convert
