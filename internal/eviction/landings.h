#pragma once

#include <deque>
#include <map>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "internal/budget/ledger.h"
#include "internal/eviction/move.h"

namespace evenkeel::api {
class PolicyStatus;
}

namespace evenkeel::eviction {

// Remembers where each policy's replacements have lately landed, and rests the plugins whose predictions keep failing.
class Landings {
 public:
  void Add(const Move& move, absl::Time now);
  // Holds back the plugin, each time for twice as long.
  void Rest(const budget::PluginKey& plugin, absl::Time now);
  void Forget(const std::string& policy) { verdicts_.erase(policy); }
  // Forgets the rests of the plugins that are no longer `doubted`, and what is old.
  void Expire(absl::FunctionRef<bool(const budget::PluginKey&)> doubted, absl::Time now);

  void FillLedger(budget::Ledger& ledger) const;
  // Whether so many replacements land no better that the scheduler is probably not what the policy says.
  bool SchedulerMismatch(const std::string& policy) const;
  // Whether the mismatch holds back the move's plugin for now.
  bool Rests(const Move& move, absl::Time now) const;
  // When SchedulerMismatch may next change by itself.
  absl::Time NextChange() const;

  void Save(const std::string& policy, api::PolicyStatus& status) const;
  void Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now);

 private:
  struct Verdict {
    absl::Time time;
    bool good = false;
  };
  struct PluginRest {
    int count = 0;
    absl::Time until = absl::InfinitePast();
  };

  void AddVerdict(const std::string& policy, bool good, absl::Time now);

  std::map<std::string, std::deque<Verdict>> verdicts_;  // The latest, by policy.
  std::map<budget::PluginKey, PluginRest> rests_;
  std::map<budget::PluginKey, absl::flat_hash_map<model::Symbol, absl::Time>> receivers_;  // Nodes, and until when.
};

}  // namespace evenkeel::eviction
