#include "internal/cache/cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "internal/cache/load.h"
#include "internal/kube/fakes/fakes.h"

namespace evenkeel::cache {
namespace {

using kube::HttpRequest;
using kube::HttpResponse;
using model::Kind;
using testing::ElementsAre;
using testing::HasSubstr;
using Answer = absl::StatusOr<HttpResponse>;

std::string Object(const std::string& name, const std::string& uid = "u", int version = 1) {
  return absl::StrFormat(R"({"metadata": {"name": "%s", "uid": "%s", "resourceVersion": "%d"}})", name, uid, version);
}
HttpResponse PageOf(const std::vector<std::string>& items, int version, const std::string& next = "") {
  return {.code = 200,
          .body = absl::StrFormat(R"({"metadata": {"resourceVersion": "%d", "continue": "%s"}, "items": [%s]})",
                                  version, next, absl::StrJoin(items, ","))};
}
std::string Frame(const std::string& type, const std::string& object) {
  return absl::StrFormat("{\"type\": \"%s\", \"object\": %s}\n", type, object);
}
bool Asks(const HttpRequest& request, absl::string_view text) { return absl::StrContains(request.target, text); }

class CacheTest : public testing::Test {
 protected:
  // Requests whose target holds `text` get this answer from now on. A later rule wins.
  void Serve(const std::string& text, Answer answer) {
    const std::lock_guard lock(mutex_);
    rules_.emplace(rules_.begin(), text, std::move(answer));
  }

  Answer Respond(const HttpRequest& request) {
    const std::lock_guard lock(mutex_);
    for (const auto& [text, answer] : rules_) {
      if (Asks(request, text)) return answer;
    }
    return Asks(request, "watch=true") ? HttpResponse{.code = 200} : PageOf({}, 1);
  }

  void Start(model::Kinds kinds, bool custom = false) {
    cache_.emplace(*client_, Options{.wake = [this] { woken_ = true; }, .watch_custom_resources = custom});
    cache_->SetKinds(kinds);
  }

  // Drains only when woken, so a lost wake-up fails the test.
  [[nodiscard]] bool DrainUntil(absl::FunctionRef<bool()> condition) {
    const auto on_change = [&](const Event& event) {
      const auto uid = [](const model::Pod* pod) { return pod == nullptr ? "none" : pod->uid.str(); };
      seen_.push_back(
          absl::StrCat(event.initial ? "initial " : "", event.name, " ", uid(event.old_pod), ">", uid(event.pod)));
    };
    const auto on_custom = [&](kube::CustomKind, const std::string& name, const std::string* json) {
      seen_.push_back((json == nullptr ? "-" : "+") + name);
    };
    return kube::BecomesTrue([&] {
      if (woken_.exchange(false)) cache_->Drain({on_change, on_custom});
      return condition();
    });
  }
  [[nodiscard]] bool DrainUntilPodsAre(Health::State state) {
    return DrainUntil([&] { return cache_->health(Kind::kPod).state == state; });
  }
  int Requests(absl::string_view text) {
    return std::ranges::count_if(server_.requests(), [&](const HttpRequest& request) { return Asks(request, text); });
  }

  std::mutex mutex_;
  std::vector<std::pair<std::string, Answer>> rules_;
  kube::FakeServer server_{[this](const HttpRequest& request) { return Respond(request); }};
  const std::unique_ptr<kube::Client> client_ = server_.NewClient();
  std::atomic<bool> woken_ = false;
  std::vector<std::string> seen_;
  std::optional<Cache> cache_;
};

TEST_F(CacheTest, ListsInPagesThenWatchesFromTheListsVersion) {
  Serve("pods?limit", PageOf({Object("a")}, 5, "x y"));
  Serve("continue=x%20y", PageOf({Object("b")}, 5));
  Start({Kind::kPod});
  EXPECT_FALSE(cache_->Live({Kind::kPod}));
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  EXPECT_THAT(server_.requests().back().target, testing::EndsWith("resourceVersion=5"));
  EXPECT_FALSE(cache_->Live({Kind::kPod, Kind::kNode}));

  server_.Push("pods", Frame("MODIFIED", Object("a", "u", 6)) + Frame("DELETED", Object("b", "u", 7)));
  ASSERT_TRUE(DrainUntil([&] { return cache_->cluster().pod_count() == 1; }));
  EXPECT_THAT(seen_, ElementsAre("initial a none>u", "initial b none>u", "b u>none"));
}

TEST_F(CacheTest, ResumesFromABookmarkAndIsOutOfTouchMeanwhile) {
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  Serve("watch=true", absl::UnavailableError("broke"));
  server_.Push("pods", Frame("BOOKMARK", Object("", "", 42)) + Frame("ERROR", R"({"code": 500})"));
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kOutOfTouch));
  EXPECT_TRUE(cache_->health(Kind::kPod).synced);

  Serve("resourceVersion=42", HttpResponse{.code = 200});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  EXPECT_EQ(Requests("limit"), 1);
}

TEST_F(CacheTest, ARelistReportsOnlyTheDifference) {
  Serve("pods?limit", PageOf({Object("kept"), Object("reborn"), Object("gone")}, 5));
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  seen_.clear();
  Serve("pods?limit", PageOf({Object("kept"), Object("new"), Object("reborn", "v")}, 9));
  server_.Push("pods", Frame("ERROR", R"({"code": 410})"));
  ASSERT_TRUE(DrainUntil([&] { return seen_.size() >= 3 && cache_->Live({Kind::kPod}); }));
  EXPECT_THAT(seen_, ElementsAre("new none>u", "reborn u>v", "gone u>none"));
}

TEST_F(CacheTest, AListThatExpiresHalfWayStartsAgain) {
  Serve("pods?limit", PageOf({Object("stale")}, 5, "x"));
  Serve("continue=x", HttpResponse{.code = 410});
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntil([&] { return cache_->cluster().pod_count() == 1; }));
  EXPECT_FALSE(cache_->health(Kind::kPod).synced);
  Serve("pods?limit", PageOf({}, 9));
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  EXPECT_EQ(cache_->cluster().pod_count(), 0);
}

TEST_F(CacheTest, AsksForSmallerPagesWhenOneIsTooLarge) {
  Serve("limit=500", absl::ResourceExhaustedError("too large"));
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  EXPECT_EQ(Requests("limit=125"), 1);
}

TEST_F(CacheTest, NamesAMissingPermissionAndAMissingCrd) {
  Serve("jobs?watch", HttpResponse{.code = 403});
  Serve("deschedulingprofiles", HttpResponse{.code = 404});
  Start({Kind::kPod, Kind::kJob}, /*custom=*/true);
  ASSERT_TRUE(DrainUntil([&] {
    return cache_->health(Kind::kJob).state == Health::State::kForbidden && cache_->health(Kind::kPod).live() &&
           cache_->health(kube::CustomKind::kProfile).state == Health::State::kNotInstalled;
  }));
  EXPECT_THAT(cache_->health(Kind::kJob).message, HasSubstr("missing permission: watch jobs.batch"));
  EXPECT_FALSE(cache_->Live({Kind::kPod}));
}

TEST_F(CacheTest, FollowsCustomResourcesThroughARelist) {
  Serve("deschedulingprofiles?limit", PageOf({Object("a"), Object("b")}, 5));
  Start({}, /*custom=*/true);
  ASSERT_TRUE(DrainUntil([&] { return cache_->Live({}); }));
  Serve("deschedulingprofiles?limit", PageOf({Object("b")}, 9));
  server_.Push("deschedulingprofiles", Frame("ERROR", R"({"code": 410})"));
  ASSERT_TRUE(DrainUntil([&] { return cache_->custom(kube::CustomKind::kProfile).size() == 1; }));
  EXPECT_THAT(seen_, ElementsAre("+a", "+b", "-a"));
}

TEST_F(CacheTest, DroppingAKindDropsItsObjects) {
  Serve("pods?limit", PageOf({Object("a")}, 5));
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  cache_->SetKinds({});
  EXPECT_EQ(cache_->cluster().pod_count(), 0);
  EXPECT_THAT(cache_->health(), testing::IsEmpty());
}

TEST_F(CacheTest, AReaderWaitsForAnOwnerThatDoesNotDrainAndStillStops) {
  Serve("pods?limit", PageOf(std::vector(500, Object("a")), 5, "endless"));
  Start({Kind::kPod});
  ASSERT_TRUE(kube::BecomesTrue([&] { return Requests("limit") >= 5; }));
  absl::SleepFor(absl::Milliseconds(200));
  cache_.reset();
  EXPECT_EQ(Requests("limit"), 5);
}

TEST_F(CacheTest, IsFreshOnlyOnceItHasWhatTheServerHas) {
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  // The open watch has stalled, and only a new one brings what has happened since.
  Serve("fieldSelector", PageOf({}, 8));
  Serve("watch=true", HttpResponse{.code = 200, .body = Frame("ADDED", Object("missed", "u", 8))});
  absl::SleepFor(absl::Seconds(2));
  EXPECT_FALSE(cache_->EnsureFresh(absl::Seconds(2)));
  ASSERT_TRUE(DrainUntil([&] { return cache_->EnsureFresh(absl::Seconds(2)); }));
  EXPECT_EQ(cache_->cluster().pod_count(), 1);
}

TEST_F(CacheTest, AVersionThatMovedWithoutAnEventDoesNotKeepItStale) {
  Serve("fieldSelector", PageOf({}, 99));
  Start({Kind::kPod});
  ASSERT_TRUE(DrainUntilPodsAre(Health::State::kLive));
  absl::SleepFor(absl::Seconds(2));
  ASSERT_TRUE(DrainUntil([&] { return cache_->EnsureFresh(absl::Seconds(2)); }));
  EXPECT_GE(Requests("timeoutSeconds=1&"), 1);
}

TEST_F(CacheTest, LoadGoesOnWithoutAForbiddenKindButNotWithoutPods) {
  Serve("pods?limit", PageOf({Object("a")}, 5));
  Serve("jobs", HttpResponse{.code = 403});
  const LoadOptions lenient{.on_forbidden = [&](Kind, const std::string& message) { seen_.push_back(message); }};
  const kube::Snapshot snapshot = Load(*client_, {Kind::kPod, Kind::kJob}, lenient).value();
  EXPECT_EQ(snapshot.cluster.pod_count(), 1);
  EXPECT_TRUE(snapshot.kinds == model::Kinds{Kind::kPod});
  EXPECT_THAT(seen_, ElementsAre(HasSubstr("list jobs.batch")));
  EXPECT_FALSE(Load(*client_, {Kind::kJob}).ok());

  Serve("pods", HttpResponse{.code = 403});
  EXPECT_FALSE(Load(*client_, {Kind::kPod}, lenient).ok());
  Serve("deschedulingpolicies", HttpResponse{.code = 404});
  EXPECT_THAT(ListCustom(*client_, kube::CustomKind::kPolicy).value(), testing::IsEmpty());
  EXPECT_EQ(Requests("watch"), 0);
}

}  // namespace
}  // namespace evenkeel::cache
