#pragma once

// What is fetched from outside the API server's watches and handed to the planner, so that plugins do no I/O.

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "internal/model/symbol.h"
#include "internal/model/uid.h"

namespace evenkeel::framework {

// A plugin's request for measured load. Its policy's metricsProviders say where to ask.
struct LoadQuery {
  enum class Source : uint8_t { kKubernetesMetrics, kPrometheus };
  Source source = Source::kKubernetesMetrics;
  std::string prometheus_query;
  bool operator==(const LoadQuery&) const = default;
  bool operator<(const LoadQuery& other) const {
    return source != other.source ? source < other.source : prometheus_query < other.prometheus_query;
  }
};

struct Load {
  int64_t cpu = 0;     // Millicores, from the metrics API.
  int64_t memory = 0;  // Bytes, from the metrics API.
  double share = 0;    // From 0 to 1, from Prometheus.
};

// Over the last few samples. A node is overused by its lowest and underused by its highest, so one spike moves nothing.
struct LoadRange {
  Load lowest;
  Load highest;
};

struct LoadReport {
  // A node is absent unless it has a full set of fresh samples, all taken since a move last left or reached it.
  absl::flat_hash_map<model::Symbol, LoadRange> nodes;
  absl::flat_hash_map<std::string, Load> pods;  // By "namespace/name"; from the metrics API only.
};

// A remote plugin's wish that a pod move.
struct Proposal {
  model::Symbol ns;
  std::string name;
  model::Uid uid;
  std::string reason;
};

struct Observations {
  // By the policy's name and the query.
  std::map<std::pair<std::string, LoadQuery>, LoadReport> loads;
  // By the profile's name and the index of the pipeline entry.
  std::map<std::pair<std::string, int>, std::vector<Proposal>> proposals;
  // By the profile's name, then the pod's UID: why no plugin of that profile may move the pod.
  std::map<std::string, absl::flat_hash_map<model::Uid, std::string>> vetoes;
};

}  // namespace evenkeel::framework
