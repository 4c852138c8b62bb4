#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "api/plugins.pb.h"
#include "internal/framework/plugin.h"

namespace evenkeel::plugins {

// One percentage for each of a plugin's resources.
using Percents = absl::InlinedVector<double, 4>;

bool AllAtMost(const Percents& used, const Percents& limits);

// What the two utilization plugins measure, and how.
struct UtilizationSettings {
  std::vector<model::Symbol> resources;  // By name.
  std::optional<framework::LoadQuery> load;

  UtilizationSettings(const google::protobuf::Map<std::string, double>& thresholds,
                      const api::MetricsUtilization& metrics);
  // In the order of `resources`; nothing if the map names other resources.
  std::optional<Percents> Read(const google::protobuf::Map<std::string, double>& percents) const;
  // With Prometheus a pod's part in its node's load is unknown.
  bool opaque() const { return load && load->source == framework::LoadQuery::Source::kPrometheus; }
  framework::Traits traits() const;
};

// How full nodes are on the what-if cluster, by their pods' requests or by measured load.
class Utilization {
 public:
  // Measured load is a range over the last samples. Requests are one figure.
  enum class Bound : uint8_t { kLowest, kHighest };

  Utilization(const UtilizationSettings& settings, const framework::Survey& survey);

  // Whether the node is up and we have its figures.
  bool Measures(model::NodeIndex node) const { return node != model::kNoNode && measured_[node]; }
  // And the policy covers it.
  bool Knows(model::NodeIndex node) const { return node != model::kNoNode && known_[node]; }
  // Those nodes, by name.
  const std::vector<model::NodeIndex>& nodes() const { return nodes_; }

  // `with` is a pod to count in besides.
  Percents Of(model::NodeIndex node, Bound bound, const model::Pod* with = nullptr) const;
  // The pod's part in that.
  Percents PartOf(const model::Pod& pod) const;
  // "cpu 75%, memory 12%"
  std::string Describe(const Percents& percents) const;

 private:
  framework::Load LoadOf(const model::Pod& pod) const;
  // `load` stands in for the requests of CPU and memory, if load is measured.
  template <typename Amounts>
  Percents InPercent(model::NodeIndex node, const framework::Load& load, Amounts requested) const;

  const UtilizationSettings& settings_;
  const placement::WhatIf& cluster_;
  const framework::LoadReport* report_;
  std::vector<bool> measured_;
  std::vector<bool> known_;
  std::vector<model::NodeIndex> nodes_;
};

}  // namespace evenkeel::plugins
