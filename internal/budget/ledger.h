#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/time/time.h"
#include "internal/budget/refusal.h"
#include "internal/model/symbol.h"
#include "internal/model/uid.h"

namespace evenkeel::budget {

// A move from just before its eviction is sent until its outcome is known.
struct OpenMove {
  model::Symbol ns;
  model::Uid workload_uid;
  model::Uid owner_uid;  // The victim's direct owner; empty for a bare pod.
  std::string victim_name;
  model::Uid victim_uid;
  model::Symbol predicted_node;  // Empty if no landing is expected.
  std::string replacement_name;  // Empty until the replacement is seen.
  bool expects_replacement = true;
  bool expects_pending = false;
  bool operator==(const OpenMove&) const = default;
};

// An eviction that the sliding limits still count.
struct RecentEviction {
  absl::Time time;
  std::string policy;
  std::string plugin;
  model::Symbol ns;
  model::Symbol node;
  int32_t count = 1;  // Alike evictions may be kept as one entry, with the latest time.
  bool operator==(const RecentEviction&) const = default;
};

struct BackOff {
  absl::Time until;
  Cause cause = Cause::kBackOff;  // Or kContested.
  std::string message;
  bool operator==(const BackOff&) const = default;
};

// A policy's name and a plugin's.
using PluginKey = std::pair<std::string, std::string>;

// The scheduler keeps landing a plugin's replacements no better. It moves nothing while it rests, and then one pod at
// a time.
struct Doubt {
  BackOff rest;
  int32_t other_open_moves = 0;
  bool operator==(const Doubt&) const = default;
};

// What we have done that the cluster's state does not show, across all policies.
struct Ledger {
  std::vector<OpenMove> open_moves;
  std::vector<RecentEviction> recent_evictions;
  absl::flat_hash_map<model::Uid, BackOff> back_offs;  // By the workload's UID.
  std::map<PluginKey, Doubt> doubted_plugins;
  // The nodes to which each plugin has lately sent pods.
  std::map<PluginKey, std::vector<model::Symbol>> receivers;
  // Replacements that we knowingly left Pending and that still are, though their moves have closed.
  int32_t left_pending = 0;
  bool operator==(const Ledger&) const = default;
};

}  // namespace evenkeel::budget
