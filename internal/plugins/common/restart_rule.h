#pragma once

#include <memory>
#include <string>

#include "internal/plugins/common/offenders.h"

namespace evenkeel::plugins {

// What a restart or clean-up plugin has to say. It is asked about every pod: finished, unscheduled and on dead nodes
// too.
class RestartRule {
 public:
  virtual ~RestartRule() = default;

  // When the pod, if it stays as it is, should be evicted. absl::InfiniteFuture() means never.
  virtual absl::Time DueAt(const model::Pod& pod) const = 0;
  virtual std::string Complaint(const model::Pod& pod) const = 0;
  // Lower goes first. By default, the oldest.
  virtual int64_t Rank(const model::Pod& pod) const { return pod.created.seconds; }
};

// Evicts the pods that are due, and wakes when the next one is.
framework::Plugins MakeRestartPlugin(framework::Traits traits, std::shared_ptr<const RestartRule> rule);

// Which of a pod's containers count, besides the regular ones.
struct ContainerLists {
  bool init = false;
  bool ephemeral = false;

  // Whether one of them waits, or has ended, for one of these reasons.
  bool AnyReason(const model::Pod& pod, const SymbolSet& reasons) const;
  bool AnyExitCode(const model::Pod& pod, const absl::flat_hash_set<int32_t>& codes) const;

 private:
  bool Counts(const model::ContainerState& container) const;
};

}  // namespace evenkeel::plugins
