#pragma once

// From the cluster model to the plugin service's messages.

#include <string>

#include "absl/types/span.h"
#include "internal/model/workload.h"
#include "internal/rpc/channel.h"

namespace evenkeel::rpc {

// A pod to ask about. It holds all that a request needs, so that other threads never look into the cluster's indexes.
struct Subject {
  const model::Pod* pod = nullptr;
  model::Workload workload;
  const model::Node* from = nullptr;
  // The rest is for vetoes.
  const model::Node* to = nullptr;
  absl::string_view plugin;
  absl::string_view reason;
};

Subject SubjectOf(const model::Cluster& cluster, const model::Pod& pod);

void AddSubjects(absl::Span<const Subject> subjects, wire::VetoRequest& request);
void AddSubjects(absl::Span<const Subject> subjects, wire::ProposeRequest& request);

// A service's reason as one short line. `text` is valid UTF-8, and so is the result.
std::string TidyReason(absl::string_view text);

}  // namespace evenkeel::rpc
