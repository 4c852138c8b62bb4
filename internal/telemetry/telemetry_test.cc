#include <gmock/gmock.h>

#include "internal/kube/transport.h"
#include "internal/telemetry/log.h"
#include "internal/telemetry/metrics.h"
#include "internal/telemetry/probes.h"
#include "internal/telemetry/server.h"

namespace evenkeel::telemetry {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Log, UsersTextStaysText) {
  constexpr char kHostile[] = "a\nb \"{}\" \x1b[2J\xff";
  EXPECT_EQ(FormatEntry(LogFormat::kText, "evicted", {{"pod", "ns/web"}, {"count", 3}, {"reason", kHostile}}),
            R"(evicted pod=ns/web count=3 reason="a\nb \"{}\" \u001b[2J\ufffd")");
  EXPECT_EQ(FormatEntry(LogFormat::kJson, "evicted", {{"reason", kHostile}}),
            R"("message":"evicted","reason":"a\nb \"{}\" \u001b[2J\ufffd")");
}

TEST(Log, RefusesUnknownSettings) {
  EXPECT_THAT(std::string(ConfigureLogs("xml", "info").message()), HasSubstr("text or json"));
  EXPECT_THAT(std::string(ConfigureLogs("json", "loud").message()), HasSubstr("loud"));
}

TEST(Metrics, CountsAnEvictionUnderUpstreamsNameToo) {
  Metrics metrics;
  metrics.CountEviction({"spread", "removeDuplicates", "shop", "n1"});
  const std::string text = metrics.Render();
  EXPECT_THAT(text, HasSubstr(R"(descheduler_pods_evicted_total{namespace="shop",node="n1",profile="spread",)"
                              R"(result="success",strategy="RemoveDuplicates"} 1)"));
  EXPECT_THAT(text, HasSubstr(R"(outcome="Failed",plugin="removeDuplicates",profile="spread"} 0)"));
}

TEST(Metrics, SeriesAreBoundedAndLoseNoCount) {
  Metrics metrics;
  for (size_t i = 0; i < 2 * Metrics::kMaxSeries; ++i) metrics.CountEviction({"p", "x", "shop", absl::StrCat(i)});
  const std::string text = metrics.Render();
  EXPECT_LT(static_cast<size_t>(std::ranges::count(text, '\n')), Metrics::kMaxSeries + 100);
  EXPECT_THAT(text, HasSubstr(R"(node="_other",profile="p",result="success",strategy="X"} 2000)"));
}

TEST(Metrics, GaugesOfDeletedProfilesGo) {
  Metrics metrics;
  metrics.Set(Gauge::kProfileReady, {{{"old"}, 1}, {{"kept"}, 1}});
  metrics.Set(Gauge::kProfileReady, {{{"kept"}, 0}});
  EXPECT_THAT(metrics.Render(), HasSubstr(R"(evenkeel_profile_ready{profile="kept"} 0)"));
  EXPECT_THAT(metrics.Render(), Not(HasSubstr("\"old\"")));
}

TEST(Probes, AStuckLoopIsNeitherHealthyNorReady) {
  Probes probes(absl::ZeroDuration());
  EXPECT_TRUE(probes.Healthy(absl::Seconds(1)).ok());
  EXPECT_FALSE(probes.Ready(absl::Seconds(1)).ok());
  probes.Report(absl::OkStatus(), absl::Seconds(1));
  EXPECT_TRUE(probes.Ready(absl::Seconds(2)).ok());
  EXPECT_FALSE(probes.Healthy(absl::Minutes(6)).ok());
  EXPECT_FALSE(probes.Ready(absl::Minutes(6)).ok());
}

TEST(Server, ServesItsPagesAndNothingElse) {
  const auto server = Server::Start(
      "127.0.0.1:0", {{"/up", [] { return "fine"; }}, {"/down", [] { return absl::UnavailableError("why"); }}});
  ASSERT_TRUE(server.ok()) << server.status();
  const std::string address = absl::StrCat("127.0.0.1:", (*server)->port());
  const auto transport = kube::NewHttpTransport({.url = "http://" + address});
  const auto get = [&](const std::string& target) {
    const kube::HttpResponse response = (*transport)->Send({.target = target}, {}).value();
    return absl::StrCat(response.code, " ", response.body);
  };
  EXPECT_EQ(get("/up?verbose"), "200 fine");
  EXPECT_EQ(get("/down"), "503 why\n");
  EXPECT_EQ(get("/"), "404 no such page\n");
  EXPECT_THAT(std::string(Server::Start(address, {}).status().message()), HasSubstr("in use"));
}

TEST(Server, RefusesWhatIsNoAddress) {
  for (const char* address : {"", "8080", "127.0.0.1:http", "127.0.0.1:65536", "127.0.0.1:0,127.0.0.1:0"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(Server::Start(address, {}).status())) << address;
  }
}

}  // namespace
}  // namespace evenkeel::telemetry
