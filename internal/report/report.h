#pragma once

// Plans and explanations, for people and for programs.

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "internal/framework/explain.h"
#include "internal/framework/plan.h"

namespace evenkeel::report {

enum class Format : uint8_t { kTable, kJson, kYaml };

struct Style {
  Format format = Format::kTable;
  bool color = false;
  bool all = false;  // A table leaves nothing out, however long it gets.
};

struct Use {
  int64_t pods = 0;
  int64_t cpu = 0;
  int64_t memory = 0;
  bool operator==(const Use&) const = default;
};

// Counts the live pods that are bound to the node.
struct NodeChange {
  const model::Node* node = nullptr;
  Use before;
  Use after;
};

struct ZoneChange {
  model::Symbol name;  // Empty for the nodes without a zone.
  int nodes = 0;
  int nodes_down = 0;
  int64_t before = 0;  // Pods.
  int64_t after = 0;
};

// A plan and what it does to the cluster. It points into both.
struct PlanReport {
  const model::Cluster* cluster = nullptr;
  model::Symbol ns;  // If not empty, all but `zones` and `nodes` is about this namespace alone.
  std::vector<const framework::Move*> moves;
  std::vector<const framework::Blocked*> blocked;  // Those with the most pods first.
  std::vector<framework::ProfileResult> profiles;  // In planning order.
  std::vector<ZoneChange> zones;                   // By name, like the nodes.
  std::vector<NodeChange> nodes;
  int blocked_pods = 0;
  int workloads = 0;  // That have a move.
  int waves = 0;
  int64_t pods = 0;  // Live, in the whole cluster.
  int64_t pending = 0;
  bool complete = true;                  // False if a profile or a plugin could not do its work.
  std::vector<std::string> assumptions;  // Of a rehearsal.
  std::vector<std::string> warnings;     // For JSON and YAML. People get them on standard error.
};

PlanReport Summarize(const model::Cluster& cluster, const framework::Plan& plan, const model::Symbol& ns = {});

struct ExplainReport {
  const model::Cluster& cluster;
  const model::Pod& pod;
  const framework::Explanation& explanation;
  std::vector<std::string> assumptions;
  std::vector<std::string> warnings;
};

// Takes a text in pieces.
using Output = absl::FunctionRef<void(absl::string_view)>;

void Render(const PlanReport& report, const Style& style, Output output);
std::string Render(const ExplainReport& report, const Style& style);

}  // namespace evenkeel::report
