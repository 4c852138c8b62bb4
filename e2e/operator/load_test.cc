// Measured load, from a real Prometheus server.

#include "absl/strings/str_cat.h"
#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

using testing::ElementsAre;

using MeasuredLoad = ClusterTest;

// By their requests all nodes are idle. By measurement n1 is busy and n2 is idle, and n3 has no sample.
TEST_F(MeasuredLoad, MovesNothingUntilPrometheusAnswers) {
  const int port = FreePort();
  Json scenario = Yaml(R"yaml(
nodes: {n1: , n2: , n3: }
workloads:
  web: {placed: {n1: 3, n3: 3}}
policySpec:
  metricsProviders: [{source: Prometheus, interval: 200ms}]
profiles:
  load:
    pipeline:
      - lowNodeUtilization:
          thresholds: {MetricResource: 20}
          targetThresholds: {MetricResource: 70}
          evictionLimits: {node: 1}
          metricsUtilization:
            source: Prometheus
            prometheus:
              query: >
                label_replace(vector(0.9), "instance", "n1", "", "") or
                label_replace(vector(0.1), "instance", "n2", "", "")
)yaml");
  scenario["policySpec"]["metricsProviders"][0]["prometheus"]["url"] = absl::StrCat("http://127.0.0.1:", port);
  const auto inputs = [&] { return Condition(cluster().Profile("load"), "InputsAvailable"); };
  StageAndStart(scenario);
  WaitFor("the status to miss the server", [&] { return inputs().value("status", "") == "False"; });
  ExpectQuietAfter(0);

  const TempDir dir;
  WriteFile(dir / "prometheus.yaml", "{}");
  const Process prometheus({"prometheus", "--config.file=" + dir / "prometheus.yaml",
                            "--storage.tsdb.path=" + dir / "data",
                            absl::StrCat("--web.listen-address=127.0.0.1:", port)});
  ExpectQuietAfter(1);
  EXPECT_EQ(inputs().value("status", ""), "True");
  EXPECT_THAT(cluster().PodsPerDomain("web", kHostLabel),
              ElementsAre(testing::Pair("n1", 2), testing::Pair("n2", 1), testing::Pair("n3", 3)));
}

}  // namespace
}  // namespace evenkeel::e2e
