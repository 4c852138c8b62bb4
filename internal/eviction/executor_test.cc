#include "internal/eviction/executor.h"

#include "internal/eviction/fixture_test.h"

namespace evenkeel::eviction {
namespace {

kube::HttpResponse Answer(int code, const std::string& body = "{}", const std::string& retry_after = "") {
  return {code, "application/json", retry_after, body};
}

class Executing : public MoveTest {
 protected:
  Executing() { NewExecutor(); }

  void NewExecutor() {
    executor_.emplace(*client_, cluster_, *tracker_,
                      Executor::Hooks{.lease = [this] { return leading_ ? absl::Seconds(10) : absl::ZeroDuration(); },
                                      .fresh = [this] { return fresh_; },
                                      .permits = [this](const std::string&, bool) { return permitted_; },
                                      .on_error = [this](const Move&, absl::string_view reason,
                                                         const std::string&) { error_ = std::string(reason); },
                                      .wake = [] {}});
  }
  void Accept(bool restless = false) { executor_->Accept({.moves = {Planned("web-0")}}, restless, Now()); }
  void Record() { executor_->Recorded("default", tracker_->revision()); }
  void Settle() {
    ASSERT_TRUE(kube::BecomesTrue([&] {
      executor_->Collect();
      executor_->Advance(Now());
      return !executor_->has_requests();
    }));
  }
  void Send() {
    Accept();
    Record();
    Settle();
  }
  int Posts() const { return std::ranges::count(server_.requests(), "POST", &kube::HttpRequest::method); }
  std::string PodJson(const std::string& metadata, const std::string& reason = "") {
    return absl::StrCat(R"({"metadata": {"uid": ")", Pod("web-0").uid.str(), "\"", metadata,
                        R"(}, "status": {"conditions": [{"reason": ")", reason, R"("}]}})");
  }

  absl::StatusOr<kube::HttpResponse> post_ = Answer(201);
  absl::StatusOr<kube::HttpResponse> get_ = Answer(404);
  kube::FakeServer server_{[this](const kube::HttpRequest& request) { return request.method == "GET" ? get_ : post_; }};
  std::unique_ptr<kube::Client> client_ = server_.NewClient({.clock = &clock_});
  bool leading_ = true;
  bool fresh_ = true;
  bool permitted_ = true;
  std::string error_;
  std::optional<Executor> executor_;
};

TEST_F(Executing, SendsOnlyWhatIsOnRecordAndOnlyOnAFreshCache) {
  Record();
  Accept();
  Settle();
  EXPECT_TRUE(executor_->AwaitsRecord("default"));
  fresh_ = false;
  Record();
  Settle();
  EXPECT_EQ(Posts(), 0);
  fresh_ = true;
  Settle();
  ASSERT_EQ(Posts(), 1);
  EXPECT_THAT(server_.requests()[0].body, ::testing::HasSubstr(Pod("web-0").uid.str()));
  EXPECT_EQ(evicted_, 1);
}

TEST_F(Executing, ChecksEachMoveAgain) {
  const std::map<std::string, std::function<void()>> changes = {
      {"the profile is held", [&] { permitted_ = false; }},
      {"the lease ran out", [&] { leading_ = false; }},
      {"the plan is old", [&] { clock_.Advance(Executor::kPlanLifetime); }},
      {"a node changed", [&] { executor_->OnNodeChange(model::Symbol("n9")); }},
      {"a namesake", [&] { Edit("web-0", [](model::Pod& pod) { pod.uid = model::Uid("other"); }); }},
      {"it is terminating", [&] { Edit("web-0", [](model::Pod& pod) { pod.terminating = true; }); }},
      {"it opted out",
       [&] {
         Edit("web-0",
              [](model::Pod& pod) { pod.hints = decltype(pod.hints)(model::EvictionHints{.do_not_disrupt = true}); });
       }},
      {"a sibling went down", [&] { Edit("web-1", [](model::Pod& pod) { pod.ready = false; }); }},
      {"the namespace is paused",
       [&] { cluster_.Apply(model::Namespace{.name = model::Symbol("default"), .paused = true}); }},
      {"a rollout began", [&] {
         model::Controller controller = *model::ControllerOf(cluster_, Pod("web-0"));
         controller.updating = true;
         cluster_.Apply(controller);
       }}};
  for (const auto& [name, change] : changes) {
    SCOPED_TRACE(name);
    Add(testing::WorkloadBuilder("web").On("n1", 4));
    cluster_.Apply(model::Namespace{.name = model::Symbol("default")});
    leading_ = permitted_ = true;
    Pass(absl::Minutes(1));
    Accept();
    ASSERT_TRUE(executor_->has_queue());
    Record();
    change();
    Settle();
    EXPECT_EQ(Posts(), 0);
    EXPECT_TRUE(tracker_->moves().empty());
  }
}

TEST_F(Executing, UnrelatedNodeChangesCannotCancelEveryPlan) {
  for (const int posts : {0, 1}) {
    Accept();
    Record();
    executor_->OnNodeChange(model::Symbol("n9"));
    Settle();
    EXPECT_EQ(Posts(), posts);
  }
}

TEST_F(Executing, RefusalsBackOffEverLonger) {
  const std::string status = R"({"kind": "Status", "message": )";
  const struct {
    kube::HttpResponse answer;
    std::string reason;
    absl::Duration back_off;
  } cases[] = {
      {Answer(429, status + R"("no", "details": {"causes": [{"reason": "DisruptionBudget"}]}})"), "DisruptionBudget",
       absl::Seconds(1)},
      {Answer(409), "Conflict", absl::Seconds(2)},
      {Answer(404, status + R"("gone", "details": {"kind": "pods"}})"), "Gone", absl::Seconds(4)},
      {Answer(429, "slow down", "3"), "Throttled", absl::Seconds(24)},
      {Answer(403, status + R"("denied by a webhook"})"), "Refused", absl::Minutes(32)},
      {Answer(500, status + R"("more than one PodDisruptionBudget"})"), "SeveralBudgets", absl::Hours(1)},
  };
  for (const auto& one : cases) {
    post_ = one.answer;
    Send();
    EXPECT_EQ(error_, one.reason);
    EXPECT_EQ(BackOff(), one.back_off) << one.reason;
    Pass(BackOff());
  }
  EXPECT_EQ(evicted_, 0);
}

TEST_F(Executing, DenialPausesEvictingUntilATrySucceeds) {
  post_ = Answer(403, R"({"kind": "Status", "message": "cannot create resource pods/eviction"})");
  Send();
  EXPECT_THAT(executor_->denial(), ::testing::HasSubstr("pods/eviction"));
  post_ = Answer(201);
  Send();
  EXPECT_EQ(Posts(), 1);
  Pass(executor_->paused_until() - Now() + absl::Seconds(1));
  Send();
  EXPECT_EQ(evicted_, 1);
  EXPECT_EQ(executor_->denial(), "");
}

TEST_F(Executing, LostReplyIsResolvedByLooking) {
  const std::string terminating = R"(, "deletionTimestamp": "2023-11-14T22:13:20Z")";
  const std::pair<kube::HttpResponse, int> cases[] = {{Answer(200, PodJson("")), 0},
                                                      {Answer(200, PodJson(terminating, "DeletionByTaintManager")), 0},
                                                      {Answer(200, PodJson(terminating, "EvictionByEvictionAPI")), 1},
                                                      {Answer(200, R"({"metadata": {"uid": "namesake"}})"), 1},
                                                      {Answer(404), 1}};
  post_ = absl::UnavailableError("the connection broke");
  for (const auto& [answer, evicted] : cases) {
    SCOPED_TRACE(answer.body);
    Restart({});
    NewExecutor();
    evicted_ = 0;
    get_ = Answer(500);
    Send();
    Pass(absl::Seconds(1));
    Settle();
    EXPECT_EQ(tracker_->moves().size(), 1U) << "it holds its budget while in doubt";
    get_ = answer;
    Pass(absl::Seconds(5));
    Settle();
    EXPECT_EQ(evicted_, evicted);
    EXPECT_EQ(std::ssize(tracker_->moves()), evicted);
  }
  EXPECT_EQ(Posts(), 5);
}

TEST_F(Executing, NextLeaderCountsARecordedMoveOnlyIfItWasCarriedOut) {
  Accept();
  const api::PolicyStatus status = Saved();
  for (const bool carried_out : {false, true}) {
    Restart(status);
    NewExecutor();
    get_ = carried_out ? Answer(404) : Answer(200, PodJson(""));
    executor_->AdoptRestored(Now());
    Pass(absl::Seconds(1));
    Settle();
    EXPECT_EQ(evicted_, carried_out ? 1 : 0);
    EXPECT_EQ(BackOff(), absl::ZeroDuration());
  }
  EXPECT_EQ(Posts(), 0);
}

}  // namespace
}  // namespace evenkeel::eviction
