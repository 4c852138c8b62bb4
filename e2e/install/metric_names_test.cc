#include <re2/re2.h>

#include <set>

#include "absl/strings/str_cat.h"
#include "e2e/harness/fixture.h"
#include "internal/telemetry/metrics.h"

namespace evenkeel::e2e {
namespace {

std::set<std::string> Captures(const std::string& text, const RE2& pattern) {
  std::set<std::string> found;
  re2::StringPiece rest(text);
  for (std::string capture; RE2::FindAndConsume(&rest, pattern, &capture);) found.insert(capture);
  return found;
}

// What the operator exports once everything has happened: a metric with no series is left out.
std::string EverySeries() {
  telemetry::Metrics metrics;
  const telemetry::MoveLabels move = {"profile", "plugin", "namespace", "node"};
  metrics.CountEviction(move);
  metrics.CountEvictionError(move, "reason");
  metrics.CountOutcome(move, "outcome");
  for (int gauge = 0; gauge <= static_cast<int>(telemetry::Gauge::kCacheSilence); ++gauge) {
    metrics.Set(static_cast<telemetry::Gauge>(gauge), {{{"first", "second"}, 1}});
  }
  return metrics.Render();
}

TEST(Monitoring, NamesOnlyMetricsAndLabelsThatTheOperatorExports) {
  const std::string exported = EverySeries();
  for (const char* file : {"config/prometheus/rules.yaml", "config/grafana/dashboard.json"}) {
    const std::set<std::string> queries =
        Captures(ReadFile(SourcePath(file)), R"re((?:expr"?|"query"): (.*evenkeel_.*))re");
    EXPECT_THAT(queries, testing::Not(testing::IsEmpty())) << file;
    for (const std::string& query : queries) {
      SCOPED_TRACE(query);
      std::set<std::string> labels;
      for (const std::string& metric : Captures(query, R"((evenkeel_\w+))")) {
        const std::set<std::string> series = Captures(exported, absl::StrCat("(?m)^(", metric, "[{ ].*)"));
        ASSERT_THAT(series, testing::Not(testing::IsEmpty())) << metric << " is not exported";
        labels.merge(Captures(*series.begin(), R"((\w+)=)"));
      }
      std::set<std::string> used = Captures(query, R"((\w+)(?:=~|!=|=\\?"))");
      for (const std::string& list : Captures(query, R"(by \((.*?)\))")) used.merge(Captures(list, R"((\w+))"));
      EXPECT_THAT(used, testing::IsSubsetOf(labels));
    }
  }
}

}  // namespace
}  // namespace evenkeel::e2e
