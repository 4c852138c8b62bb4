#include "internal/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <utility>

#include "absl/strings/ascii.h"

namespace evenkeel::telemetry {
namespace {

using prometheus::Labels;
using prometheus::Registry;

// A counter family that stops growing.
class BoundedCounter {
 public:
  BoundedCounter(Registry& registry, const char* name, const char* help)
      : family_(prometheus::BuildCounter().Name(name).Help(help).Register(registry)) {}

  void Increment(Labels labels, double by = 1) {
    if (size_ >= Metrics::kMaxSeries) Fold(labels, {"namespace", "node"});
    if (size_ >= 2 * Metrics::kMaxSeries) Fold(labels, {"profile", "plugin", "strategy"});
    if (!family_.Has(labels)) ++size_;
    family_.Add(labels).Increment(by);
  }

 private:
  void Fold(Labels& labels, std::initializer_list<const char*> keys) const {
    if (family_.Has(labels)) return;
    for (const char* key : keys) {
      if (labels.contains(key)) labels[key] = "_other";
    }
  }

  prometheus::Family<prometheus::Counter>& family_;
  size_t size_ = 0;
};

// A gauge family that is replaced as a whole.
class GaugeSet {
 public:
  GaugeSet(Registry& registry, const char* name, const char* help, std::vector<std::string> keys = {})
      : family_(prometheus::BuildGauge().Name(name).Help(help).Register(registry)), keys_(std::move(keys)) {}

  void Set(const Series& series) {
    std::erase_if(gauges_, [&](const auto& entry) {
      if (series.contains(entry.first)) return false;
      family_.Remove(entry.second);
      return true;
    });
    for (const auto& [values, value] : series) {
      prometheus::Gauge*& gauge = gauges_[values];
      if (gauge == nullptr) {
        Labels labels;
        for (size_t i = 0; i < keys_.size(); ++i) labels[keys_[i]] = values.at(i);
        gauge = &family_.Add(labels);
      }
      gauge->Set(value);
    }
  }

 private:
  prometheus::Family<prometheus::Gauge>& family_;
  std::vector<std::string> keys_;
  std::map<std::vector<std::string>, prometheus::Gauge*> gauges_;
};

prometheus::Histogram& AddHistogram(Registry& registry, const char* name, const char* help,
                                    const prometheus::Histogram::BucketBoundaries& buckets) {
  return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, buckets);
}

Labels OwnLabels(const MoveLabels& move) {
  return {{"profile", move.profile}, {"plugin", move.plugin}, {"namespace", move.ns}};
}

Labels OutcomeLabels(const MoveLabels& move, absl::string_view outcome) {
  Labels labels = OwnLabels(move);
  labels["outcome"] = std::string(outcome);
  return labels;
}

// kubernetes-sigs/descheduler's labels. Its strategies are our plugins' names with a capital.
Labels UpstreamLabels(const MoveLabels& move, const char* result) {
  std::string strategy = move.plugin;
  if (!strategy.empty()) strategy[0] = absl::ascii_toupper(strategy[0]);
  return {{"result", result},
          {"strategy", strategy},
          {"profile", move.profile},
          {"namespace", move.ns},
          {"node", move.node}};
}

}  // namespace

struct Metrics::Families {
  Registry registry;
  prometheus::Counter& passes =
      prometheus::BuildCounter().Name("evenkeel_passes_total").Help("Planning passes.").Register(registry).Add({});
  prometheus::Histogram& pass_duration =
      AddHistogram(registry, "evenkeel_pass_duration_seconds", "The time that a pass takes to plan.",
                   {0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60});
  prometheus::Histogram& trigger_to_eviction =
      AddHistogram(registry, "evenkeel_trigger_to_eviction_seconds",
                   "The time from a change to the first eviction that it led to, settling included.",
                   {0.1, 0.25, 0.5, 1, 2.5, 5, 15, 30, 45, 60, 120, 300, 900});
  BoundedCounter evictions{registry, "evenkeel_evictions_total", "Evictions that the API server accepted."};
  BoundedCounter errors{registry, "evenkeel_eviction_errors_total", "Evictions that were refused or lost."};
  BoundedCounter moves{registry, "evenkeel_moves_total", "Moves that have closed, by their outcome."};
  BoundedCounter upstream{registry, "descheduler_pods_evicted_total",
                          "Evictions, with the labels of kubernetes-sigs/descheduler."};
  GaugeSet build{registry, "evenkeel_build_info", "Always 1.", {"version"}};
  // In the order of Gauge.
  std::vector<GaugeSet> gauges{
      {registry, "evenkeel_leader", "Whether this process leads."},
      {registry, "evenkeel_open_moves", "Moves whose outcome is not yet known."},
      {registry, "evenkeel_planned_moves", "Moves in the latest plan.", {"profile"}},
      {registry, "evenkeel_blocked_pods", "Pods that should move and cannot.", {"profile", "cause"}},
      {registry, "evenkeel_profile_ready", "Whether the profile's pipeline is live.", {"profile"}},
      {registry, "evenkeel_profile_converged", "Whether the profile has nothing left to move.", {"profile"}},
      {registry, "evenkeel_policy_condition", "Whether a policy's condition is True.", {"policy", "condition"}},
      {registry, "evenkeel_cache_live", "Whether the cache is listed and in touch with the server.", {"resource"}},
      {registry, "evenkeel_cache_silence_seconds", "The time since the server was last heard.", {"resource"}},
  };
};

Metrics::Metrics() : families_(std::make_unique<Families>()) { families_->build.Set({{{EVENKEEL_VERSION}, 1}}); }
Metrics::~Metrics() = default;

void Metrics::CountPass(absl::Duration took) {
  families_->passes.Increment();
  families_->pass_duration.Observe(absl::ToDoubleSeconds(took));
}

void Metrics::ObserveTriggerToEviction(absl::Duration delay) {
  families_->trigger_to_eviction.Observe(absl::ToDoubleSeconds(delay));
}

void Metrics::ExpectMove(const MoveLabels& move) {
  families_->evictions.Increment(OwnLabels(move), 0);
  for (const char* outcome : {"Moved", "Returned", "Pending", "Removed", "Failed"}) {
    families_->moves.Increment(OutcomeLabels(move, outcome), 0);
  }
}

void Metrics::CountEviction(const MoveLabels& move) {
  ExpectMove(move);
  families_->evictions.Increment(OwnLabels(move));
  families_->upstream.Increment(UpstreamLabels(move, "success"));
}

void Metrics::CountEvictionError(const MoveLabels& move, absl::string_view reason) {
  families_->errors.Increment({{"profile", move.profile}, {"reason", std::string(reason)}});
  families_->upstream.Increment(UpstreamLabels(move, "error"));
}

void Metrics::CountOutcome(const MoveLabels& move, absl::string_view outcome) {
  families_->moves.Increment(OutcomeLabels(move, outcome));
}

void Metrics::Set(Gauge gauge, const Series& series) { families_->gauges[static_cast<int>(gauge)].Set(series); }

std::string Metrics::Render() const { return prometheus::TextSerializer().Serialize(families_->registry.Collect()); }

}  // namespace evenkeel::telemetry
