// Measured load from a real Prometheus. Its queries make their own series, so that no scrape has to be waited for.

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "e2e/harness/fixture.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/load/source.h"

namespace evenkeel::e2e {
namespace {

std::string Series(const std::string& value, const std::string& label, const std::string& name) {
  return absl::StrFormat(R"(label_replace(vector(%s), "%s", "%s", "", ""))", value, label, name);
}

TEST(Prometheus, AnswersBecomeSharesOrClearErrors) {
  const TempDir dir;
  const int port = FreePort();
  WriteFile(dir / "prometheus.yml", "{}");
  const Process prometheus({"prometheus", "--config.file=" + dir / "prometheus.yml",
                            "--storage.tsdb.path=" + dir / "data",
                            absl::StrCat("--web.listen-address=127.0.0.1:", port), "--web.route-prefix=/prom"});
  WaitFor("Prometheus", [&] { return HttpGet(port, "/prom/-/ready").ok(); });

  kube::FakeServer api_server([](const kube::HttpRequest&) { return kube::HttpResponse{.code = 404}; });
  const auto client = api_server.NewClient();
  const auto measure = [&](const std::string& query) {
    return load::MeasureOnce({client.get(), "ops", dir.path()},
                             {.query = {framework::LoadQuery::Source::kPrometheus, query},
                              .prometheus_url = absl::StrCat("http://127.0.0.1:", port, "/prom/")});
  };

  const auto report =
      measure(absl::StrJoin({Series("0.25 + 7 % 2 / 2", "instance", "a:9100"), Series("1.02", "node", "b"),
                             Series("NaN", "instance", "c") + " # & more=1"},
                            "\nor "));
  ASSERT_TRUE(report.ok()) << report.status();
  EXPECT_EQ(report->nodes.size(), 2);
  EXPECT_EQ(report->nodes.at(model::Symbol("a")).highest.share, 0.75);
  EXPECT_EQ(report->nodes.at(model::Symbol("b")).highest.share, 1);
  EXPECT_TRUE(measure("no_such_metric").value().nodes.empty());

  const std::pair<std::string, std::string> faults[] = {
      {"sum(", "parse error"},
      {"0.5", "instant vector"},
      {"vector(0.5)", "label instance or node"},
      {Series("85", "node", "a"), "not a share from 0 to 1"},
      {Series("0.1", "node", "a") + " or " + Series("0.2", "instance", "a"), "several samples for a"},
  };
  for (const auto& [query, words] : faults) EXPECT_THAT(measure(query).status().message(), testing::HasSubstr(words));
}

}  // namespace
}  // namespace evenkeel::e2e
