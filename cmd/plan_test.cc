#include "cmd/plan.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "absl/strings/str_replace.h"
#include "cmd/explain.h"
#include "cmd/kubectl_style.h"
#include "internal/codec/yaml.h"

namespace evenkeel::cmd {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kDump[] = EVENKEEL_SOURCE_DIR "/cmd/testdata/cluster.yaml";
constexpr char kZoneC[] = "topology.kubernetes.io/zone=c";
constexpr char kSpread[] = "pipeline: [{removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}}]";

std::string Resource(absl::string_view kind, absl::string_view name, absl::string_view spec,
                     absl::string_view status = "") {
  return absl::StrCat("---\n{apiVersion: descheduling.evenkeel.dev/v1alpha1, kind: Descheduling", kind,
                      ", metadata: {name: ", name, "}, spec: {", spec, "}, status: {", status, "}}\n");
}

std::string DumpText() {
  std::ostringstream text;
  text << std::ifstream(kDump).rdbuf();
  return text.str();
}

struct Outcome {
  int code;
  std::string out;
  std::string err;

  json Json() const { return json::parse(out); }
};

class PreviewTest : public ::testing::Test {
 protected:
  void SetUp() override {
    options_.snapshot = kDump;
    options_.files = {File(Resource("Profile", "spread", kSpread))};
    options_.with_ready_nodes = kZoneC;
    options_.output = "json";
    options_.kubeconfig = File(
        "{current-context: c, contexts: [{name: c, context: {cluster: k}}], clusters: [{name: k, cluster: {server: "
        "'http://127.0.0.1:1'}}]}");
  }

  void TearDown() override {
    for (const std::string& path : files_) std::filesystem::remove(path);
  }

  std::string File(const std::string& text) {
    files_.push_back(absl::StrCat(::testing::TempDir(), "evenkeel-", getpid(), "-", files_.size(), ".yaml"));
    std::ofstream(files_.back()) << text;
    return files_.back();
  }

  void UseDumpsOwn(const std::string& resources) {
    options_.files.clear();
    options_.snapshot = File(DumpText() + resources);
  }

  static Outcome Capture(const std::function<int()>& command) {
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    const int code = command();
    return {code, ::testing::internal::GetCapturedStdout(), ::testing::internal::GetCapturedStderr()};
  }
  Outcome RunPlan() {
    return Capture([&] { return Plan(options_); });
  }
  Outcome RunExplain(const std::vector<std::string>& pod) {
    return Capture([&] { return Explain({options_, pod}); });
  }
  void ExpectError(const std::string& text) {
    const Outcome outcome = RunPlan();
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(text));
  }

  PlanOptions options_;
  std::vector<std::string> files_;
};

TEST_F(PreviewTest, RehearsesARecovery) {
  const Outcome outcome = RunPlan();
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const json plan = outcome.Json();
  EXPECT_EQ(plan["summary"]["evictions"], 5);
  EXPECT_EQ(plan["summary"]["blocked"], 2);
  for (const json& move : plan["moves"]) EXPECT_EQ(move["to"], "n3");
  EXPECT_EQ(plan["blocked"][0]["workload"], "shop/ReplicaSet/db");
  EXPECT_EQ(plan["blocked"][0]["cause"], "PodDisruptionBudget");
  EXPECT_EQ(plan["zones"][2]["podsAfter"], 5);
  EXPECT_EQ(plan["warnings"], json::array());
}

TEST_F(PreviewTest, RehearsesAnOutage) {
  options_.without_nodes = "topology.kubernetes.io/zone=b";
  const json plan = RunPlan().Json();
  EXPECT_EQ(plan["zones"][1]["nodesDown"], 1);
  EXPECT_EQ(plan["zones"][1]["podsBefore"], 0);
  EXPECT_EQ(plan["zones"][2]["podsBefore"], 7);
  EXPECT_EQ(plan["summary"]["evictions"], 0);
  EXPECT_THAT(plan["assumptions"][1].get<std::string>(), HasSubstr("placed 7 of 7 Pending pods"));
}

TEST_F(PreviewTest, YamlSaysWhatJsonSays) {
  const json expected = RunPlan().Json();
  options_.output = "yaml";
  const auto documents = codec::ReadDocuments(RunPlan().out);
  ASSERT_TRUE(documents.ok()) << documents.status();
  EXPECT_EQ(documents->at(0).value(), expected);
}

TEST_F(PreviewTest, TableLeadsWithASummaryAndHasNoColourInAPipe) {
  options_.output = "table";
  const Outcome outcome = RunPlan();
  EXPECT_THAT(outcome.out, AllOf(StartsWith("Plan: 5 evictions from 1 workload, in 2 waves. 2 pods should move"),
                                 HasSubstr("a 8 → 5, b 7 → 5, c 0 → 5")));
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("\033")));
}

TEST_F(PreviewTest, DetailedExitCodeTellsEvictionsFromNoneAndFromAHole) {
  options_.detailed_exitcode = true;
  EXPECT_EQ(RunPlan().code, 2);
  options_.ns = "default";
  EXPECT_EQ(RunPlan().code, 0);
  options_.ns = "";
  options_.files.push_back(File(Resource(
      "Profile", "vetoed", "pipeline: [{remote: {name: gate, address: 'unix:" + File("") + "', roles: [Veto]}}]")));
  const Outcome down = RunPlan();
  EXPECT_EQ(down.code, 1);
  EXPECT_THAT(down.err, HasSubstr("profile vetoed: plugin gate at unix:"));
  EXPECT_EQ(down.Json()["summary"]["evictions"], 5);
  EXPECT_EQ(down.Json()["summary"]["complete"], false);
  options_.skip_remote = true;
  EXPECT_EQ(RunPlan().code, 2);
}

TEST_F(PreviewTest, UsesTheDumpsOwnProfilesAndLeavesOutThoseThatDoNotRun) {
  UseDumpsOwn(Resource("Policy", "default", "") + Resource("Profile", "spread", kSpread) +
              Resource("Profile", "asleep", absl::StrCat("mode: Suspended, ", kSpread)) +
              Resource("Profile", "orphan", absl::StrCat("policy: gone, ", kSpread)));
  const Outcome outcome = RunPlan();
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("profile asleep is suspended"),
                                 HasSubstr("profile orphan cannot run: there is no DeschedulingPolicy gone")));
  EXPECT_EQ(
      outcome.Json()["profiles"],
      json::parse(R"([{"name": "spread", "policy": "default", "mode": "DryRun", "evictions": 5, "blocked": 2}])"));
}

TEST_F(PreviewTest, TakesAPolicyAndItsProfilesFromSeparateFiles) {
  options_.files.push_back(File(Resource("Policy", "default", "limits: {maxUnavailablePerWorkload: 1}")));
  EXPECT_EQ(RunPlan().Json()["summary"]["waves"], 5);
}

TEST_F(PreviewTest, ReadsUpstreamsPolicy) {
  options_.files = {File(R"(
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: spread
    pluginConfig: [{name: RemovePodsViolatingTopologySpreadConstraint, args: {constraints: [ScheduleAnyway]}}]
    plugins: {balance: {enabled: [RemovePodsViolatingTopologySpreadConstraint]}})")};
  EXPECT_EQ(RunPlan().Json()["summary"]["evictions"], 5);
}

TEST_F(PreviewTest, JudgesAgesAtTheGivenTimeHoweverTheDumpSpellsIt) {
  options_.snapshot = File(absl::StrReplaceAll(DumpText(), {{"T00:00:00Z", " 00:00:00+00:00"}}));
  options_.files = {File(Resource("Profile", "old", "pipeline: [{podLifeTime: {maxPodLifeTimeSeconds: 3600}}]"))};
  options_.at = "2026-01-01T00:59:00Z";
  EXPECT_EQ(RunPlan().Json()["summary"]["evictions"], 0);
  options_.at = "2026-01-01T01:01:00Z";
  EXPECT_EQ(RunPlan().Json()["summary"]["evictions"], 15);
}

TEST_F(PreviewTest, KeepsTheOperatorsBackOffs) {
  UseDumpsOwn(Resource("Policy", "default", "",
                       "backoffs: [{workload: shop/ReplicaSet/web, uid: web, misses: 1, "
                       "reason: Returned, until: '2200-01-01T00:00:00Z'}]") +
              Resource("Profile", "spread", kSpread));
  const json plan = RunPlan().Json();
  EXPECT_EQ(plan["summary"]["evictions"], 0);
  EXPECT_EQ(plan["blocked"][0]["cause"], "BackOff");
}

TEST_F(PreviewTest, WarnsOfKindsThatTheDumpLacks) {
  options_.snapshot = File(absl::StrReplaceAll(DumpText(), {{"kind: PodDisruptionBudget", "kind: Other"}}));
  const Outcome outcome = RunPlan();
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning: the dump has no poddisruptionbudgets"),
                                 HasSubstr("kubectl get -A -o json pods,nodes,"), Not(HasSubstr("no statefulsets"))));
  EXPECT_EQ(outcome.Json()["summary"]["blocked"], 0);
}

TEST_F(PreviewTest, IsIncompleteWithoutWhatPodsAndProfilesReferTo) {
  options_.detailed_exitcode = true;
  options_.snapshot = File(absl::StrReplaceAll(DumpText(), {{"kind: ReplicaSet\n", "kind: Other\n"}}));
  EXPECT_EQ(RunPlan().code, 1);

  options_.snapshot = kDump;
  options_.files = {
      File(Resource("Profile", "spread", absl::StrCat(kSpread, ", evictor: {priorityThreshold: {name: typo}}")))};
  const Outcome outcome = RunPlan();
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("PriorityClass typo does not exist"));
}

TEST_F(PreviewTest, RefusesWindowsThatTheOperatorWould) {
  options_.files.push_back(
      File(Resource("Policy", "default", "windows: [{schedule: '@daily', duration: 1h, timeZone: Europe/Berln}]")));
  EXPECT_THAT(RunPlan().err, HasSubstr("Europe/Berln"));
}

TEST_F(PreviewTest, NamesTheCauseOfBadInput) {
  const PlanOptions good = options_;
  const std::pair<std::function<void()>, std::string> cases[] = {
      {[&] { options_.files.clear(); }, "has no DeschedulingProfile; give one with -f"},
      {[&] { options_.files = {File(Resource("Policy", "default", ""))}; }, "there is no profile in"},
      {[&] { options_.files.push_back(File(Resource("Policy", "other", ""))); }, "no DeschedulingPolicy default"},
      {[&] {
         options_.files = {"-", "-"};
       },
       "only once"},
      {[&] { options_.snapshot = options_.files[0]; }, "has no nodes"},
      {[&] { options_.without_nodes = "zone=z"; }, "--without-nodes: no node has labels that match"},
      {[&] { options_.with_ready_nodes = "a in ("; }, "--with-ready-nodes: "},
      {[&] { options_.at = "noon"; }, "is not a time"},
  };
  for (const auto& [spoil, error] : cases) {
    options_ = good;
    spoil();
    ExpectError(error);
  }
}

TEST_F(PreviewTest, ExplainAgreesWithThePlan) {
  const json move = RunPlan().Json()["moves"][0];
  const json explanation = RunExplain({move["pod"].get<std::string>()}).Json();
  EXPECT_EQ(explanation["verdict"], "Moves");
  EXPECT_EQ(explanation["move"], move);
  EXPECT_EQ(explanation["places"][0]["node"], "n3");
}

TEST_F(PreviewTest, ExplainNamesTheBudgetAndTheRefusingNodes) {
  options_.with_ready_nodes = "";
  options_.output = "table";
  EXPECT_THAT(RunExplain({"shop/db-0"}).out,
              AllOf(StartsWith("Pod shop/db-0 should move and cannot: "), HasSubstr("Held: PodDisruptionBudget db"),
                    HasSubstr("1 node: untolerated taint node.kubernetes.io/unreachable\n    n3\n")));
}

TEST_F(PreviewTest, ExplainTakesAPodAsKubectlDoes) {
  EXPECT_THAT(RunExplain({"db-0"}).err, HasSubstr("not found in namespace \"default\"; did you mean shop/db-0?"));
  options_.kubeconfig = File(R"({current-context: c, contexts: [{name: c, context: {cluster: k, namespace: shop}}],
                                 clusters: [{name: k, cluster: {server: "https://127.0.0.1:1"}}]})");
  for (const std::vector<std::string>& pod : {std::vector<std::string>{"db-0"}, {"pod/db-0"}, {"pod", "db-0"}}) {
    EXPECT_EQ(RunExplain(pod).Json()["pod"], "shop/db-0");
  }
  EXPECT_THAT(RunExplain({"db-0", "db-1"}).err, HasSubstr("does not name one pod"));
  options_.ns = "other";
  EXPECT_THAT(RunExplain({"shop/db-0"}).err, HasSubstr("is not in --namespace other"));
}

TEST(KubectlStyle, TakesFlagsBeforeTheCommandAndWithAnEqualsSign) {
  const std::vector<std::string> commands = {"plan", "explain"};
  EXPECT_THAT(NormalizeArguments({"-o=json", "plan"}, commands), ElementsAre("plan", "-o", "json"));
  EXPECT_THAT(NormalizeArguments({"-n", "plan", "explain", "p"}, commands), ElementsAre("explain", "-n", "plan", "p"));
  EXPECT_THAT(NormalizeArguments({"explain", "plan"}, commands), ElementsAre("explain", "plan"));
  EXPECT_THAT(NormalizeArguments({"help", "plan"}, commands), ElementsAre("plan", "--help"));
  EXPECT_EQ(ProgramName("/usr/bin/kubectl-evenkeel"), "kubectl evenkeel");
  EXPECT_EQ(ProgramName("build/evenkeel"), "evenkeel");
}

}  // namespace
}  // namespace evenkeel::cmd
