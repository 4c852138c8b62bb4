#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Field;
using testing::HasSubstr;
using testing::Not;

KubeletOptions KubeletsOf(const Json& scenario) {
  KubeletOptions options;
  const Json settings = scenario.value("kubelets", Json::object());
  const std::map<std::string, absl::Duration*> fields = {{"readyAfter", &options.ready_after},
                                                         {"goneAfter", &options.gone_after}};
  for (const auto& [key, text] : settings.items()) {
    if (!fields.contains(key) || !absl::ParseDuration(text.get<std::string>(), fields.at(key))) {
      throw HarnessError("cannot read kubelets." + key);
    }
  }
  return options;
}

class Scenario : public ClusterTest, public testing::WithParamInterface<std::string> {
 protected:
  ControlPlaneOptions PlaneOptions() const override { return ScenarioControlPlane(scenario_); }

  int PlannedEvictions(const Args& source) {
    const Args plan = {EvenkeelBinary(), "plan", "-o", "json", "-f", cluster().dir() / "resources.json"};
    return At(Json::parse(MustRun(Concat(plan, source))), "/summary/evictions");
  }

  void ExpectPlansOf(int evictions, const Json& resources) {
    WriteFile(cluster().dir() / "resources.json", ListObject(resources).dump());
    EXPECT_EQ(PlannedEvictions({"--kubeconfig", cluster().Kubeconfig(kOperatorUser)}), evictions) << "the live plan";
    EXPECT_EQ(PlannedEvictions({"--snapshot", cluster().Dump()}), evictions) << "the plan from a dump";
    EXPECT_THAT(cluster().audit().OperatorWrites(), testing::IsEmpty()) << "plan only reads";
  }

  void Expect(const std::string& key, const Json& want, const std::vector<PodState>& before) {
    SCOPED_TRACE("expect." + key);
    const std::vector<PodState> after = cluster().kubelets().Pods();
    if (key == "evictions") {
      EXPECT_EQ(Evictions(), want);
      EXPECT_EQ(cluster().EvictedByStatus(), Evictions());
    } else if (key == "pending") {
      EXPECT_EQ(cluster().PendingPods(), want);
    } else if (key == "neverUnschedulable") {
      EXPECT_EQ(api().List("/api/v1/events?fieldSelector=reason%3DFailedScheduling").empty(), want);
    } else if (key == "spread") {
      for (const Json& row : want) EXPECT_EQ(Json(cluster().Spread(row.at("app"), row.at("key"))), row.at("counts"));
    } else if (key == "emptyNodes") {
      for (const std::string node : want) EXPECT_THAT(after, Not(Contains(Field(&PodState::node, node))));
    } else if (key == "untouched") {
      for (const std::string workload : want) ExpectUntouched(workload, before);
    } else if (key == "alwaysReady") {
      for (const auto& [name, fewest] : want.items()) EXPECT_GE(cluster().kubelets().FewestReady(name), fewest) << name;
    } else if (key == "blocked") {
      std::string blocked;
      for (const Json& profile : api().List(kProfilesPath)) blocked += At(profile, "/status/blocked").dump();
      for (const std::string words : want) EXPECT_THAT(blocked, HasSubstr(words));
    } else {
      ADD_FAILURE() << "there is no such expectation";
    }
  }

  void ExpectUntouched(const std::string& workload, const std::vector<PodState>& before) {
    EXPECT_THAT(before, Contains(Field(&PodState::workload, workload)));
    for (const PodState& pod : before) {
      if (pod.workload != workload) continue;
      EXPECT_THAT(cluster().kubelets().Pods(),
                  Contains(AllOf(Field(&PodState::uid, pod.uid), Field(&PodState::terminating, false))))
          << pod.name << " was evicted";
    }
  }

  const Json scenario_ = LoadScenario(GetParam());
};

TEST_P(Scenario, Holds) {
  Json expect = scenario_.at("expect");
  expect.emplace("pending", 0);
  const int evictions = expect.at("evictions");
  const Json resources = ScenarioResources(scenario_);
  const Args recover = scenario_.value("recover", Args());

  cluster().Build(scenario_);
  cluster().kubelets().Configure(KubeletsOf(scenario_));
  const std::vector<PodState> before = cluster().kubelets().Pods();
  ExpectPlansOf(evictions, resources);

  cluster().FailNodes(recover);
  cluster().ApplyObjects(resources);
  StartOperator();
  cluster().WaitUntilProfilesReady();
  const absl::Time start = absl::Now();
  cluster().RecoverNodes(recover);
  WaitForEvictions(evictions);
  cluster().WaitUntilProfilesPlanned();
  EXPECT_LE(cluster().WaitUntilQuiet() - start, Patiently(absl::Seconds(20)));

  for (const auto& [key, want] : expect.items()) Expect(key, want, before);
}

INSTANTIATE_TEST_SUITE_P(File, Scenario, testing::ValuesIn(ScenarioNames()), [](const auto& info) {
  std::string name = info.param;
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isalnum), '_');
  return name;
});

}  // namespace
}  // namespace evenkeel::e2e
