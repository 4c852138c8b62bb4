#include "internal/kube/client.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "internal/kube/api_error.h"
#include "internal/kube/evict.h"
#include "internal/kube/fakes/fakes.h"

namespace evenkeel::kube {
namespace {

using testing::HasSubstr;
using Answer = absl::StatusOr<HttpResponse>;

HttpResponse StatusAnswer(int code, const std::string& members) {
  return {.code = code, .content_type = kJson, .body = R"({"kind": "Status", )" + members + "}"};
}

TEST(Client, RepeatsOnlyWhatIsSafeToRepeat) {
  const struct {
    std::string method;
    Answer answer;
    size_t requests;
  } cases[] = {
      {"GET", absl::UnavailableError("broke"), 5},
      {"POST", absl::UnavailableError("broke"), 1},
      {"POST", absl::DeadlineExceededError("late"), 1},
      {"POST", absl::FailedPreconditionError("unsent"), 5},
      {"POST", HttpResponse{.code = 429}, 5},
      {"GET", HttpResponse{.code = 503, .retry_after = "1"}, 5},
      {"POST", HttpResponse{.code = 504, .retry_after = "1"}, 1},
      {"GET", HttpResponse{.code = 500}, 1},
      {"GET", HttpResponse{.code = 401}, 1},
      {"GET", HttpResponse{.code = 429, .retry_after = "100"}, 1},
  };
  for (const auto& c : cases) {
    FakeClock clock;
    FakeServer server([&](const HttpRequest&) { return c.answer; });
    EXPECT_FALSE(server.NewClient({.clock = &clock})->Call({.method = c.method}).ok());
    EXPECT_EQ(server.requests().size(), c.requests) << "case " << &c - cases;
  }
}

TEST(Client, WaitsAsLongAsTheServerAsks) {
  FakeClock clock;
  FakeServer server([&](const HttpRequest&) {
    return clock.Uptime() < absl::Seconds(7) ? HttpResponse{.code = 429, .retry_after = "7"}
                                             : HttpResponse{.code = 200};
  });
  EXPECT_TRUE(server.NewClient({.clock = &clock})->Get("/").ok());
  EXPECT_EQ(server.requests().size(), 2);
}

TEST(Client, KeepsToItsRateAfterTheBurst) {
  FakeClock clock;
  FakeServer server([](const HttpRequest&) { return HttpResponse{.code = 200}; });
  const auto client = server.NewClient({.requests_per_second = 2, .burst = 4, .clock = &clock});
  for (int i = 0; i < 10; ++i) ASSERT_TRUE(client->Get("/").ok());
  EXPECT_EQ(clock.Uptime(), absl::Seconds(3));
  EXPECT_TRUE(client->Call({.rate_limited = false}).ok());
  EXPECT_EQ(clock.Uptime(), absl::Seconds(3));
  EXPECT_EQ(Evict(*client, {"a", "b", "c", {}, absl::Milliseconds(100)}).outcome, EvictionOutcome::kNotSent);
  EXPECT_EQ(server.requests().size(), 11);
}

TEST(Client, RereadsARefusedTokenAtOnce) {
  const ScratchDir dir;
  FakeServer server([&](const HttpRequest& request) {
    dir.Write("token", "new");
    return HttpResponse{.code = HeaderOf(request, "Authorization") == "Bearer new" ? 201 : 401};
  });
  const auto client = server.NewClient({}, {.token_file = dir.Write("token", "old")});
  EXPECT_EQ(Evict(*client, {"a", "b", "c"}).outcome, EvictionOutcome::kEvicted);
  EXPECT_EQ(server.requests().size(), 2);
}

TEST(Client, UnpacksACompressedAnswerWithinItsLimit) {
  using std::string_literals::operator""s;
  const std::string packed = "\x1f\x8b\x08\0\0\0\0\0\0\x03\xcb\xcf\x06\0\x47\xdd\xdc\x79"s;
  const auto get = [&](const std::string& claimed_size) {
    FakeServer server([&](const HttpRequest&) { return HttpResponse{.code = 200, .body = packed + claimed_size}; });
    return server.NewClient()->Get("/");
  };
  EXPECT_EQ(get("\x02\0\0\0"s).value(), "ok");
  EXPECT_TRUE(absl::IsDataLoss(get("\x01\0\0\0"s).status()));
  EXPECT_TRUE(absl::IsDataLoss(get("\x03\0\0\0"s).status()));
  EXPECT_TRUE(absl::IsResourceExhausted(get("\0\0\0\x7f"s).status()));
}

TEST(Backoff, DoublesUpToItsLimitWithJitter) {
  Backoff backoff(absl::Seconds(1), absl::Seconds(4));
  for (const int base : {1, 2, 4, 4}) {
    EXPECT_THAT(absl::ToDoubleSeconds(backoff.Next()), testing::AllOf(testing::Ge(base), testing::Le(1.5 * base)));
  }
  backoff.Reset();
  EXPECT_LT(backoff.Next(), absl::Seconds(2));
}

TEST(ApiError, ReadsProtobufJsonAndText) {
  using std::string_literals::operator""s;
  const std::string protobuf = "k8s\0\x12\x15\x1a\x02no\x22\x04Gone\x2a\x09\x22\x05\x0a\x03Why\x28\x03"s;
  const ApiError binary = DecodeApiError({.code = 410, .content_type = kProtobuf, .body = protobuf});
  EXPECT_EQ(binary.reason, "Gone");
  EXPECT_NE(binary.FindCause("Why"), nullptr);
  EXPECT_EQ(RetryAfter(binary.ToStatus()), absl::Seconds(3));
  EXPECT_TRUE(absl::IsOutOfRange(binary.ToStatus()));

  EXPECT_EQ(DecodeApiError(StatusAnswer(409, R"("reason": "AlreadyExists", "message": "taken")")).ToStatus(),
            absl::AlreadyExistsError("taken (HTTP 409)"));
  EXPECT_EQ(DecodeApiError({.code = 429, .body = "Too many requests: later\n"}).ToStatus(),
            absl::ResourceExhaustedError("Too many requests: later (HTTP 429)"));
}

TEST(ApiError, BoundsAMessageAndDropsItsControlCharacters) {
  EXPECT_EQ(Printable("a\x1b[2J\n\xC3\xA9\xFF\xC2\x9Bz"), "a [2J \xC3\xA9   z");
  EXPECT_EQ(Printable(std::string(5000, 'x')).size(), kMaxMessageBytes + 3);
}

TEST(Evict, SendsTheUidAndTheGracePeriod) {
  FakeServer server([](const HttpRequest&) { return HttpResponse{.code = 201}; });
  const auto client = server.NewClient();
  EXPECT_EQ(Evict(*client, {"shop", "web-1", ""}).outcome, EvictionOutcome::kNotSent);
  EXPECT_EQ(Evict(*client, {"shop", "web-1", "u1", 0}).outcome, EvictionOutcome::kEvicted);
  ASSERT_EQ(server.requests().size(), 1);
  EXPECT_EQ(server.requests()[0].target, "/api/v1/namespaces/shop/pods/web-1/eviction");
  EXPECT_THAT(server.requests()[0].body, HasSubstr(R"({"gracePeriodSeconds":0,"preconditions":{"uid":"u1"}})"));
}

TEST(Evict, ClassifiesEachAnswerAfterOneRequest) {
  using Outcome = EvictionOutcome;
  const std::pair<Answer, Outcome> cases[] = {
      {StatusAnswer(400, R"("message": "name mismatch")"), Outcome::kRefused},
      {HttpResponse{.code = 401}, Outcome::kForbidden},
      {StatusAnswer(403, R"("message": "User \"x\" cannot create resource \"pods/eviction\"")"), Outcome::kForbidden},
      {StatusAnswer(403, R"("message": "m", "details": {"causes": [{"reason": "NamespaceTerminating"}]})"),
       Outcome::kRefused},
      {StatusAnswer(404, R"("message": "m", "details": {"kind": "pods"})"), Outcome::kGone},
      {StatusAnswer(404, R"("message": "m", "details": {"kind": "poddisruptionbudgets"})"), Outcome::kRefused},
      {HttpResponse{.code = 404, .body = "no route"}, Outcome::kRefused},
      {StatusAnswer(409, R"("message": "Precondition failed")"), Outcome::kConflict},
      {StatusAnswer(429, R"("message": "m", "details": {"causes": [{"reason": "DisruptionBudget"}]})"),
       Outcome::kBudgetExhausted},
      {StatusAnswer(429, R"("message": "denied the request: Eviction triggered evacuation of VMI a/b")"),
       Outcome::kEvacuationStarted},
      {HttpResponse{.code = 429, .retry_after = "1", .body = "Too many requests"}, Outcome::kThrottled},
      {StatusAnswer(500, R"("message": "This pod has more than one PodDisruptionBudget, which")"),
       Outcome::kSeveralBudgets},
      {HttpResponse{.code = 500}, Outcome::kUnknown},
      {HttpResponse{.code = 504, .retry_after = "1"}, Outcome::kUnknown},
      {absl::UnavailableError("broke"), Outcome::kUnknown},
      {absl::DeadlineExceededError("late"), Outcome::kUnknown},
      {absl::FailedPreconditionError("unsent"), Outcome::kNotSent},
  };
  for (const auto& c : cases) {
    FakeServer server([&](const HttpRequest&) { return c.first; });
    EXPECT_EQ(Evict(*server.NewClient(), {"a", "b", "c"}).outcome, c.second) << "case " << &c - cases;
    EXPECT_EQ(server.requests().size(), 1);
  }
}

}  // namespace
}  // namespace evenkeel::kube
