#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/match.h"
#include "api/policy.pb.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/kube/fakes/loopback.h"
#include "internal/load/history.h"
#include "internal/load/sampler.h"

namespace evenkeel::load {
namespace {

using kube::HttpRequest;
using kube::HttpResponse;
using kube::LoopbackServer;
using model::Symbol;
using testing::HasSubstr;
using testing::Not;

const Symbol kNode("n1");
const framework::LoadQuery kAskPrometheus{framework::LoadQuery::Source::kPrometheus, "up"};

void Measure(History& history, int second, int64_t cpu) {
  history.Add({{kNode, {{.cpu = cpu}, absl::FromUnixSeconds(second)}}});
}

TEST(History, GivesTheRangeOfTheLastThreeDistinctMeasurements) {
  History history;
  for (const int second : {1, 2, 2, 2}) Measure(history, second, 100 * second);
  EXPECT_TRUE(history.Ranges().empty());
  Measure(history, 3, 900);
  Measure(history, 4, 300);
  EXPECT_EQ(history.Ranges().at(kNode).lowest.cpu, 200);
  EXPECT_EQ(history.Ranges().at(kNode).highest.cpu, 900);

  history.Add({});
  Measure(history, 5, 300);
  EXPECT_TRUE(history.Ranges().empty());
}

TEST(History, AfterAMoveOnlyLaterMeasurementsCount) {
  History history;
  for (const int second : {1, 2, 3}) Measure(history, second, 900);
  history.Forget(kNode, absl::FromUnixSeconds(10));
  for (const int second : {9, 11, 12}) Measure(history, second, 100);
  EXPECT_TRUE(history.Ranges().empty());
  Measure(history, 13, 100);
  EXPECT_EQ(history.Ranges().at(kNode).highest.cpu, 100);
}

TEST(ProviderFor, TakesThePolicysProviderOfThatSource) {
  api::PolicySpec policy;
  api::MetricsProvider& entry = *policy.add_metrics_providers();
  entry.set_source("Prometheus");
  entry.set_interval("1m");
  EXPECT_EQ(ProviderFor(policy, kAskPrometheus).value(), (Provider{kAskPrometheus, absl::Minutes(1)}));
  EXPECT_THAT(ProviderFor(policy, {}).status().message(), HasSubstr("no source KubernetesMetrics"));
}

TEST(MetricsApi, LeavesOutStaleAndBrokenNodes) {
  kube::FakeClock clock;
  kube::FakeServer server([](const HttpRequest& request) {
    return HttpResponse{
        .code = 200,
        .body =
            absl::EndsWith(request.target, "/nodes")
                ? R"({"items": [
        {"metadata": {"name": "n1"}, "timestamp": "2023-11-14T22:13:00Z", "usage": {"cpu": "1499000001n", "memory": "2Ki"}},
        {"metadata": {"name": "stale"}, "timestamp": "2023-11-14T22:00:00Z", "usage": {"cpu": "1", "memory": "1"}},
        {"metadata": {"name": "partial"}, "timestamp": "2023-11-14T22:13:00Z", "usage": {"cpu": "1"}},
        {"metadata": {"name": "broken"}, "timestamp": "2023-11-14T22:13:00Z", "usage": {"cpu": "x", "memory": "1"}}]})"
                : R"({"items": [{"metadata": {"name": "p", "namespace": "shop"}, "timestamp": "2023-11-14T22:13:00Z",
                         "containers": [{"usage": {"cpu": "10m"}}, {"usage": {"cpu": "5m"}}]}]})"};
  });
  const framework::LoadReport report = MeasureOnce({server.NewClient({.clock = &clock}).get()}, {}).value();
  ASSERT_EQ(report.nodes.size(), 1);
  EXPECT_EQ(report.nodes.at(kNode).highest.cpu, 1500);
  EXPECT_EQ(report.nodes.at(kNode).highest.memory, 2048);
  EXPECT_EQ(report.pods.at("shop/p").cpu, 15);
}

TEST(MetricsApi, SaysWhatIsMissing) {
  for (const auto& c : {std::pair(404, "install metrics-server"), std::pair(403, "list nodes.metrics.k8s.io")}) {
    kube::FakeServer server([&](const HttpRequest&) { return HttpResponse{.code = c.first}; });
    EXPECT_THAT(MeasureOnce({server.NewClient().get()}, {}).status().message(), HasSubstr(c.second));
  }
}

class PrometheusTest : public testing::Test {
 protected:
  PrometheusTest() {
    account_.Write("token", "own-token");
    account_.Write("service-ca.crt", certificate_.certificate);
  }

  const kube::ScratchDir account_;
  const kube::KeyPair certificate_ = kube::NewCertificate("prometheus", "IP:127.0.0.1");
  std::atomic<int> code_ = 200;
  const LoopbackServer prometheus_{
      {.certificate = certificate_}, [this](const kube::Received&, const auto& write) {
        return write(
            LoopbackServer::Reply(code_, R"({"status": "success", "private": "inside", "data": {"resultType": "vector",
        "result": [{"metric": {"instance": "n1"}, "value": [1, "0.5"]}]}})",
                                  "Location: /elsewhere\r\n"));
      }};
  kube::FakeServer api_server_{[](const HttpRequest&) {
    return HttpResponse{.code = 200, .body = R"({"data": {"prometheusAuthToken": "czNjcmV0Cg=="}})"};
  }};
  const std::unique_ptr<kube::Client> client_ = api_server_.NewClient();
  const Access access_{client_.get(), "ops", account_.path()};
  Provider provider_{kAskPrometheus, absl::Milliseconds(5), prometheus_.url()};
};

TEST_F(PrometheusTest, SendsOnlyTheTokenThatThePolicyNames) {
  const auto head = [&] { return MeasureOnce(access_, provider_).ok() ? prometheus_.received().back().head : ""; };
  EXPECT_THAT(head(), testing::AllOf(HasSubstr("/api/v1/query?query=up "), Not(HasSubstr("Authorization"))));
  provider_.send_service_account_token = true;
  EXPECT_THAT(head(), HasSubstr("Bearer own-token\r\n"));
  provider_.token_secret = "metrics";
  EXPECT_THAT(head(), HasSubstr("Bearer s3cret\r\n"));
  EXPECT_EQ(api_server_.requests().back().target, "/api/v1/namespaces/ops/secrets/metrics");
}

TEST_F(PrometheusTest, ReadsNoSecretOutsideItsNamespace) {
  for (const char* name : {"../../other/secrets/x", ".."}) {
    provider_.token_secret = name;
    EXPECT_FALSE(MeasureOnce(access_, provider_).ok());
  }
  EXPECT_THAT(api_server_.requests(), testing::IsEmpty());
}

TEST_F(PrometheusTest, RefusesRedirectsAndRepeatsNoStrangersAnswer) {
  code_ = 302;
  EXPECT_THAT(MeasureOnce(access_, provider_).status().message(), HasSubstr("redirects are not followed"));
  EXPECT_EQ(prometheus_.received().size(), 1);
  code_ = 500;
  EXPECT_EQ(MeasureOnce(access_, provider_).status().message(), "Prometheus: HTTP 500");
}

TEST_F(PrometheusTest, TheSamplerReportsNodesOnlyWhileTheProviderAnswers) {
  const Sampler::Key key("default", kAskPrometheus);
  std::atomic<int> polls = 0;
  Sampler sampler(access_, [&] { ++polls; });
  std::map<Sampler::Key, framework::LoadReport> reports;
  const auto reported = [&] { return sampler.Collect(reports), reports.at(key).nodes.contains(kNode); };
  sampler.SetProviders({{key, provider_}});
  ASSERT_TRUE(kube::BecomesTrue(reported));
  EXPECT_GE(prometheus_.received().size(), 3);
  EXPECT_GE(polls, 2);
  sampler.SetProviders({{key, provider_}});
  EXPECT_TRUE(reported());

  const size_t before = prometheus_.received().size();
  sampler.Forget(kNode);
  ASSERT_TRUE(kube::BecomesTrue(reported));
  EXPECT_GE(prometheus_.received().size(), before + 3);

  code_ = 503;
  ASSERT_TRUE(kube::BecomesTrue([&] { return !reported(); }));
  EXPECT_FALSE(sampler.status(key).ok());
  sampler.SetProviders({});
  sampler.Collect(reports);
  EXPECT_TRUE(reports.empty());
}

}  // namespace
}  // namespace evenkeel::load
