#include "internal/rpc/planner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <semaphore>

#include "absl/strings/str_join.h"
#include "api/plugin/v1alpha1/plugin.pb.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/codec.h"
#include "internal/plugins/builtin.h"
#include "internal/rpc/messages.h"
#include "internal/testing/builders.h"

namespace evenkeel::rpc {
namespace {

using model::Symbol;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::NodeBuilder;
using testing::WorkloadBuilder;

constexpr char kSpread[] = "{removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}}";
constexpr char kGate[] = "{remote: {name: gate, address: 'unix:/gate', roles: [Veto]}}";
constexpr char kHints[] = "{remote: {name: hints, address: 'unix:/hints', roles: [Propose]}}";

struct FakeService {
  std::function<bool(const wire::Move&)> allow = [](const wire::Move&) { return true; };
  std::function<bool(const wire::Pod&)> propose = [](const wire::Pod&) { return false; };
  std::function<void()> on_call = [] {};
  std::atomic<bool> down = false;
  std::atomic<int> real_calls = 0;  // Not dry runs, so no probes.
  std::atomic<int> largest_batch = 0;
};

class FakeChannel : public Channel {
 public:
  explicit FakeChannel(FakeService& service) : service_(service) {}

  absl::Status Call(const wire::VetoRequest& request, wire::VetoResponse& response, absl::Duration /*timeout*/,
                    const std::stop_token& /*stop*/) override {
    for (const wire::Move& move : request.moves()) {
      if (service_.allow(move)) (*response.mutable_verdicts())[move.pod().uid()].set_allow(true);
    }
    return Finish(request.caller(), request.moves_size());
  }

  absl::Status Call(const wire::ProposeRequest& request, wire::ProposeResponse& response, absl::Duration /*timeout*/,
                    const std::stop_token& /*stop*/) override {
    response.add_proposals()->set_uid("not in the request");
    for (const wire::Pod& pod : request.pods()) {
      if (service_.propose(pod)) response.add_proposals()->set_uid(pod.uid());
    }
    return Finish(request.caller(), request.pods_size());
  }

 private:
  absl::Status Finish(const wire::Caller& caller, int size) {
    service_.on_call();
    service_.real_calls += caller.dry_run() ? 0 : 1;
    service_.largest_batch = std::max(service_.largest_batch.load(), size);
    return service_.down ? absl::DeadlineExceededError("") : absl::OkStatus();
  }

  FakeService& service_;
};

class PlannerTest : public ::testing::Test {
 protected:
  // All of web is in zone a, and half of it should be in b.
  void Skewed(int pods, const std::string& room_in_b = "pods=110") {
    cluster_ = testing::MakeCluster({NodeBuilder("a").Zone("a").Allocatable("cpu=400,pods=3000"),
                                     NodeBuilder("b").Zone("b").Allocatable("cpu=400," + room_in_b)},
                                    {WorkloadBuilder("web").On("a", pods).Spread(model::kZoneLabel.str(), false)});
  }

  void AddProfile(const std::string& name, const std::vector<std::string>& pipeline) {
    api::DeschedulingPolicy policy;
    api::DeschedulingProfile resource;
    framework::Registry registry;
    ASSERT_EQ(codec::FromYaml("{metadata: {name: default}, spec: {mode: Enforce}}", policy), absl::OkStatus());
    ASSERT_EQ(codec::FromYaml(absl::StrCat("{metadata: {name: ", name, "}, spec: {pipeline: [",
                                           absl::StrJoin(pipeline, ","), "]}}"),
                              resource),
              absl::OkStatus());
    ASSERT_EQ(plugins::RegisterBuiltins(registry), absl::OkStatus());
    profiles_.push_back(
        framework::CompileProfile(resource, framework::CompilePolicy(policy).value(), registry).value());
    runs_.push_back({profiles_.back().get()});
  }

  ConsultedPlan Pass(absl::Duration later = absl::ZeroDuration()) {
    now_ += later;
    return planner_.MakePlan({cluster_, runs_, {}, {}, now_});
  }

  static std::vector<std::string> Victims(const ConsultedPlan& result) {
    std::vector<std::string> names;
    names.reserve(result.plan.moves.size());
    for (const framework::Move& move : result.plan.moves) names.push_back(move.pod->name.str());
    std::ranges::sort(names);
    return names;
  }

  // As the owner would after an eviction. The replacement is back on the same node.
  void Replace(const std::string& name, const std::string& by) {
    model::Pod pod = *cluster_.FindPod(Symbol("default"), name);
    cluster_.Erase(pod);
    pod.name = model::Symbol(by);
    pod.uid = model::Uid(by);
    cluster_.Apply(pod);
  }

  model::Cluster cluster_;
  absl::Time now_ = testing::kNow;
  std::vector<std::shared_ptr<const framework::Profile>> profiles_;
  std::vector<framework::ProfileRun> runs_;
  FakeService gate_;
  FakeService hints_;
  std::counting_semaphore<> woken_{0};
  Planner planner_{{.wake = [this] { woken_.release(); },
                    .dial = [this](const api::RemoteArgs& args) -> absl::StatusOr<std::unique_ptr<Channel>> {
                      return std::make_unique<FakeChannel>(args.name() == "gate" ? gate_ : hints_);
                    }}};
};

TEST_F(PlannerTest, FindsTheFewPodsThatAVetoAllows) {
  Skewed(60, "pods=2");
  AddProfile("spread", {kSpread, kGate});
  gate_.allow = [](const wire::Move& move) { return move.pod().name() == "web-37" || move.pod().name() == "web-52"; };
  const ConsultedPlan result = Pass();
  EXPECT_THAT(Victims(result), ElementsAre("web-37", "web-52"));
  EXPECT_EQ(result.unapproved, 0);
  EXPECT_TRUE(result.plan.moves[0].now);
}

TEST_F(PlannerTest, RefusalsShowAsBlockedAndRunOut) {
  Skewed(4);
  AddProfile("spread", {kSpread, kGate});
  gate_.allow = [](const wire::Move&) { return false; };
  const ConsultedPlan refused = Pass();
  EXPECT_THAT(Victims(refused), IsEmpty());
  ASSERT_EQ(refused.plan.blocked.size(), 1);
  EXPECT_EQ(refused.plan.blocked[0].cause, budget::Cause::kVetoed);
  EXPECT_THAT(refused.plan.blocked[0].message, HasSubstr("vetoed by gate: it gave no verdict"));
  EXPECT_EQ(refused.plan.wake_at, now_ + absl::Seconds(30));

  gate_.allow = [](const wire::Move&) { return true; };
  EXPECT_THAT(Victims(Pass(absl::Seconds(29))), IsEmpty());
  EXPECT_EQ(Victims(Pass(absl::Seconds(1))).size(), 2);
}

TEST_F(PlannerTest, AMoveThatWasNotApprovedIsNeverNow) {
  Skewed(12, "pods=1");
  AddProfile("spread", {kSpread, kGate});
  gate_.allow = [](const wire::Move& move) { return move.to().empty(); };
  const ConsultedPlan first = Pass();
  ASSERT_EQ(first.plan.moves.size(), 1);
  EXPECT_FALSE(first.plan.moves[0].now);
  EXPECT_EQ(first.unapproved, 1);
  // Later passes go on from there.
  Pass();
  EXPECT_THAT(Victims(Pass()), IsEmpty());
}

TEST_F(PlannerTest, ADownVetoServiceStopsItsProfileAloneAndIsNotWaitedFor) {
  Skewed(4);
  AddProfile("first", {kSpread, kGate});
  AddProfile("second", {kSpread});
  EXPECT_EQ(Pass().plan.moves.at(0).profile->name, "first");

  gate_.down = true;
  const ConsultedPlan result = Pass();
  ASSERT_EQ(result.plan.moves.size(), 2);
  for (const framework::Move& move : result.plan.moves) EXPECT_EQ(move.profile->name, "second");
  EXPECT_EQ(result.plan.profiles.size(), 2);
  ASSERT_EQ(result.outages.size(), 1);
  EXPECT_TRUE(result.outages[0].stops_profile);
  EXPECT_EQ(result.outages[0].message,
            "plugin gate at unix:/gate is down (no answer within 5s), so the profile evicts nothing");

  const int calls = gate_.real_calls;
  EXPECT_EQ(Pass().outages.size(), 1);
  EXPECT_EQ(gate_.real_calls, calls);

  gate_.down = false;
  ASSERT_TRUE(woken_.try_acquire_for(std::chrono::minutes(2)));
  const ConsultedPlan recovered = Pass();
  EXPECT_THAT(recovered.outages, IsEmpty());
  EXPECT_EQ(recovered.plan.moves.at(0).profile->name, "first");
}

TEST_F(PlannerTest, ADownProposerStopsNothingElse) {
  Skewed(4);
  AddProfile("spread", {kSpread, kHints});
  hints_.down = true;
  const ConsultedPlan result = Pass();
  EXPECT_EQ(result.plan.moves.size(), 2);
  EXPECT_FALSE(result.outages.at(0).stops_profile);
}

TEST_F(PlannerTest, CallsServicesSideBySide) {
  Skewed(1);
  AddProfile("both", {kGate, kHints});
  std::latch both_called(2);
  gate_.on_call = hints_.on_call = [&] { both_called.arrive_and_wait(); };
  EXPECT_THAT(Pass().outages, IsEmpty());
}

TEST_F(PlannerTest, ProposalsAreBatchedAndStandUntilTheyRunOut) {
  Skewed(2100);
  AddProfile("hinted", {kHints});
  hints_.propose = [](const wire::Pod& pod) { return pod.name() == "web-999"; };
  const ConsultedPlan result = Pass();
  EXPECT_THAT(Victims(result), ElementsAre("web-999"));
  EXPECT_EQ(result.plan.moves.at(0).stage->name, "hints");
  EXPECT_EQ(result.plan.moves.at(0).to.str(), "b");
  EXPECT_EQ(hints_.largest_batch, 1000);
  Pass(absl::Seconds(29));
  EXPECT_EQ(hints_.real_calls, 3);
  Pass(absl::Seconds(1));
  EXPECT_EQ(hints_.real_calls, 6);
}

TEST_F(PlannerTest, ProposalsPassProtectionsAndThePlacementModel) {
  cluster_ = testing::MakeCluster({NodeBuilder("a"), NodeBuilder("b")},
                                  {WorkloadBuilder("bare").Owner("").On("a"), WorkloadBuilder("single").On("a"),
                                   WorkloadBuilder("pinned").On("a", 2).NodeSelector("kubernetes.io/hostname=a")});
  AddProfile("hinted", {kHints});
  hints_.propose = [](const wire::Pod&) { return true; };
  const ConsultedPlan result = Pass();
  EXPECT_THAT(Victims(result), IsEmpty());
  EXPECT_EQ(result.plan.profiles.at(0).blocked_pods, 4);
}

TEST_F(PlannerTest, AProposalIsForOnePodAndNotForItsName) {
  Skewed(4);
  AddProfile("hinted", {kHints});
  runs_[0].enforcing = false;
  hints_.propose = [](const wire::Pod& pod) { return pod.name() == "web-1"; };
  EXPECT_THAT(Victims(Pass()), ElementsAre("web-1"));
  Replace("web-1", "web-1");
  EXPECT_THAT(Victims(Pass()), IsEmpty());
}

TEST_F(PlannerTest, AServiceThatNamesEveryReplacementMovesThePodOnce) {
  Skewed(4);
  AddProfile("hinted", {kHints});
  hints_.propose = [](const wire::Pod& pod) { return pod.name() == "web-0" || pod.name() == "again"; };
  ASSERT_THAT(Victims(Pass()), ElementsAre("web-0"));
  Replace("web-0", "again");
  for (int minutes = 0; minutes < 600; minutes += 5) {
    const ConsultedPlan result = Pass(absl::Minutes(5));
    ASSERT_THAT(Victims(result), IsEmpty());
    ASSERT_THAT(result.plan.blocked.at(0).message, HasSubstr("that would be a loop"));
  }
}

TEST_F(PlannerTest, AServiceThatPausesBetweenReplacementsWaitsEverLonger) {
  Skewed(4);
  AddProfile("hinted", {kHints});
  std::string name = "web-0";
  hints_.propose = [&](const wire::Pod& pod) { return pod.name() == name; };
  int evictions = 0;
  for (int hour = 0; hour < 100; ++hour) {
    if (Victims(Pass(absl::Hours(1))).empty()) continue;
    const std::string next = absl::StrCat("again-", ++evictions);
    Replace(std::exchange(name, next), next);
  }
  EXPECT_EQ(evictions, 4);  // The holds are 10, 20, 40 and 80 minutes.
}

TEST(TidyReason, GivesOneShortLineOfWholeCharacters) {
  EXPECT_EQ(TidyReason("a\nb\033c"), "a b c");
  EXPECT_EQ(TidyReason(std::string(255, 'x') + "é"), std::string(255, 'x'));
  EXPECT_EQ(TidyReason(""), "it gave no reason");
}

}  // namespace
}  // namespace evenkeel::rpc
