#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "controllers/profile_report.h"
#include "controllers/status_writer.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/plugins/builtin.h"
#include "internal/testing/builders.h"

namespace evenkeel::controllers {
namespace {

using kube::CustomKind;
using nlohmann::json;
using ::testing::HasSubstr;
using testing::kNow;

constexpr char kPipeline[] = R"({"pipeline": [{"removeDuplicates": {}}]})";

class Profiles : public ::testing::Test {
 protected:
  Profiles() { EXPECT_TRUE(plugins::RegisterBuiltins(registry_).ok()); }

  std::string Put(CustomKind kind, const char* spec, int generation = 1, const char* paused = "false") {
    const std::string name = kind == CustomKind::kPolicy ? "default" : "spread";
    json object = {{"spec", json::parse(spec)}, {"status", {{"written", ++writes_}}}};
    object["metadata"] = {{"name", name}, {"uid", "u"}, {"generation", generation}};
    object["metadata"]["annotations"][std::string(model::kPausedAnnotation)] = paused;
    const std::string text = object.dump();
    return resources_.Apply(kind, name, &text).value_or("");
  }
  Standing Now(const PolicyHolds& holds = {}, const std::optional<cache::Health>& unhealthy = std::nullopt) {
    return Assess(resources_.profiles().at("spread"), holds, unhealthy, cluster_);
  }
  void Enforce() {
    Put(CustomKind::kPolicy, R"({"mode": "Enforce"})");
    Put(CustomKind::kProfile, kPipeline);
  }
  void NotePass(int moves, int blocked, const Trigger& trigger, absl::Time time = kNow) {
    const framework::Profile* profile = Now().profile.get();
    framework::Plan plan;
    const std::string long_text(5000, 'x');
    plan.moves.assign(moves, {.profile = profile, .stage = &profile->stages[0], .pod = &pod_, .reason = long_text});
    plan.blocked.assign(blocked, {.profile = profile, .stage = &profile->stages[0], .message = long_text, .pods = 1});
    report_.NotePass(plan, {profile, moves, blocked}, trigger, false, time);
  }

  framework::Registry registry_;
  Resources resources_{registry_};
  model::Cluster cluster_;
  model::Pod pod_{.name = model::Symbol("web-0")};
  ProfileReport report_;
  int writes_ = 0;
};

TEST_F(Profiles, FollowTheirPolicyAndIgnoreStatusWrites) {
  EXPECT_EQ(Put(CustomKind::kProfile, kPipeline), "profile spread was created");
  EXPECT_EQ(Now().ready.reason, "PolicyNotFound");
  EXPECT_TRUE(resources_.kinds().empty());
  Put(CustomKind::kPolicy, "{}");
  EXPECT_EQ(Now().hold->reason, "DryRun");
  EXPECT_EQ(Put(CustomKind::kPolicy, "{}"), "");
  EXPECT_EQ(Put(CustomKind::kPolicy, R"({"mode": "Enforce"})", 2), "policy default was edited");
  EXPECT_TRUE(Now().enforcing());
  EXPECT_EQ(Put(CustomKind::kPolicy, R"({"mode": "Enforce"})", 2, "true"), "policy default was paused");
  EXPECT_FALSE(Now().plans);
  Put(CustomKind::kPolicy, R"({"windows": [{"schedule": "0 25 * * *", "duration": "1h"}]})", 3);
  EXPECT_THAT(Now().ready.message, HasSubstr("spec.windows[0]"));
}

TEST_F(Profiles, FieldOfANewerSchemaStopsTheProfile) {
  Enforce();
  Put(CustomKind::kProfile, R"({"spareThese": ["db"], "pipeline": [{"removeDuplicates": {}}]})", 2);
  EXPECT_FALSE(Now().plans);
  EXPECT_THAT(Now().ready.message, HasSubstr("spareThese"));
}

TEST_F(Profiles, HoldsStopEvictingButNotPlanning) {
  Enforce();
  const Finding held{true, "Held"};
  for (const PolicyHolds& holds :
       std::vector<PolicyHolds>{{.window = held}, {.replacements = held}, {.server = held}}) {
    EXPECT_TRUE(Now(holds).can_act());
    EXPECT_FALSE(Now(holds).enforcing());
  }
  EXPECT_FALSE(Now({.drain = held}).can_act());
  const Standing denied = Now({}, cache::Health{.state = cache::Health::State::kForbidden, .message = "list jobs"});
  EXPECT_FALSE(denied.plans);
  EXPECT_EQ(denied.ready, (Finding{false, "MissingPermission", "list jobs"}));
}

TEST_F(Profiles, StatusIsBoundedAndValid) {
  Enforce();
  NotePass(2000, 2000, {"start", kNow, true});
  for (int i = 0; i < 500; ++i) report_.NoteEvicted({.victim_name = absl::StrCat(i)}, kNow);
  EXPECT_EQ(report_.status().last_pass().planned(), 2000);
  EXPECT_EQ(report_.status().totals().evicted(), 500);
  EXPECT_EQ(report_.status().recent_evictions().rbegin()->pod(), "/499");
  EXPECT_LT(report_.status().ByteSizeLong(), 200'000U);
  EXPECT_EQ(codec::Validate(report_.status()), absl::OkStatus());
}

TEST_F(Profiles, WavesShowTheChangeThatBeganThemAndIdlePassesWriteNothing) {
  Enforce();
  NotePass(2, 0, {"node n3 became ready", kNow - absl::Seconds(30), true});
  EXPECT_EQ(report_.NoteEvicted({}, kNow), absl::Seconds(30));
  EXPECT_EQ(report_.Convergence(Now(), 1).reason, "Moving");
  NotePass(0, 0, {"a move made progress", kNow});
  EXPECT_EQ(report_.status().last_pass().trigger(), "node n3 became ready");
  EXPECT_EQ(report_.Convergence(Now(), 0).holds, true);
  const std::string before = report_.status().DebugString();
  NotePass(0, 0, {"a pod changed", kNow}, kNow + absl::Seconds(10));
  EXPECT_EQ(report_.status().DebugString(), before);
  NotePass(0, 1, {"a pod changed", kNow}, kNow + absl::Seconds(20));
  EXPECT_EQ(report_.Convergence(Now(), 0).reason, "Blocked");
}

TEST(Condition, TransitionTimeMovesOnlyWithTheStatus) {
  Conditions conditions;
  SetCondition(conditions, "Ready", {false, "A"}, 1, kNow);
  SetCondition(conditions, "Ready", {false, "B"}, 2, kNow + absl::Hours(1));
  EXPECT_EQ(eviction::ParseStamp(conditions[0].last_transition_time()), kNow);
  SetCondition(conditions, "Ready", {true, "C"}, 2, kNow + absl::Hours(2));
  EXPECT_EQ(eviction::ParseStamp(conditions[0].last_transition_time()), kNow + absl::Hours(2));
  EXPECT_EQ(conditions.size(), 1);
}

// A server with one policy, which honours resourceVersion.
class Writing : public ::testing::Test {
 protected:
  Writing() {
    status_.set_leader("us");
    writer_.Adopt(target_, stored_, "");
  }

  absl::StatusOr<kube::HttpResponse> Serve(const kube::HttpRequest& request) {
    if (request.method == "PUT") {
      const json body = json::parse(request.body);
      if (body["metadata"]["resourceVersion"] != stored_["metadata"]["resourceVersion"]) {
        return kube::HttpResponse{409, "application/json", "", R"({"kind": "Status", "reason": "Conflict"})"};
      }
      Store("/status", body["status"]);
      if (std::exchange(lose_reply_, false)) return absl::UnavailableError("cut");
    }
    return kube::HttpResponse{200, "application/json", "", stored_.dump()};
  }
  void Store(const char* pointer, const json& value) {
    stored_[json::json_pointer(pointer)] = value;
    stored_["metadata"]["resourceVersion"] = absl::StrCat(++version_);
  }
  void Write(int generation, bool urgent = true) {
    status_.set_observed_generation(generation);
    writer_.Touch(target_, urgent);
    Flush();
  }
  void Flush() {
    result_.reset();
    if (writer_.Flush(clock_.Now()) != absl::InfiniteFuture()) return;
    ASSERT_TRUE(kube::BecomesTrue([&] { return result_ || writer_.Collect(); }));
  }

  json stored_ = {{"metadata", {{"uid", "u"}, {"generation", 1}, {"resourceVersion", "0"}}}};
  int version_ = 0;
  bool lose_reply_ = false;
  kube::FakeClock clock_;
  kube::FakeServer server_{[this](const kube::HttpRequest& request) { return Serve(request); }};
  std::unique_ptr<kube::Client> client_ = server_.NewClient({.clock = &clock_});
  const StatusWriter::Target target_{CustomKind::kPolicy, "default"};
  api::PolicyStatus status_;
  std::optional<StatusWriter::Result> result_;
  StatusWriter writer_{
      *client_,
      "us",
      {.draft = [this](const auto&) { return StatusWriter::Draft{std::make_shared<api::PolicyStatus>(status_)}; },
       .on_result = [this](const auto&, const auto& result) { result_ = result; },
       .leading = [] { return true; },
       .wake = [] {}}};
};

TEST_F(Writing, OnlyChangesAreWrittenAndRoutineOnesCoalesce) {
  Write(1);
  Write(1);
  Write(2, false);
  Write(3, false);
  EXPECT_EQ(server_.requests().size(), 1U);
  clock_.Advance(absl::Seconds(1));
  Flush();
  EXPECT_EQ(server_.requests().size(), 2U);
  EXPECT_EQ(stored_["status"]["observedGeneration"], 3);
}

TEST_F(Writing, AnEditThatTheCacheHasNotSeenShowsInTheResult) {
  Store("/metadata/generation", 2);
  Write(1);
  EXPECT_EQ(result_->error, absl::OkStatus());
  EXPECT_EQ(result_->edition.generation, 2);
}

TEST_F(Writing, AnotherLeadersRecordIsNeverOverwritten) {
  Write(1);
  Store("/status", {{"leader", "them"}});
  Write(2);
  EXPECT_TRUE(result_->foreign);
  EXPECT_EQ(stored_["status"]["leader"], "them");
}

TEST_F(Writing, AWriteWhoseReplyWasLostIsMadeGood) {
  Write(1);
  lose_reply_ = true;
  Write(2);
  EXPECT_FALSE(writer_.error(target_).ok());
  clock_.Advance(absl::Seconds(1));
  Write(1);
  EXPECT_EQ(writer_.error(target_), absl::OkStatus());
  EXPECT_EQ(stored_["status"]["observedGeneration"], 1);
}

}  // namespace
}  // namespace evenkeel::controllers
