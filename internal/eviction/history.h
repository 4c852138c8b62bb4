#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "internal/budget/ledger.h"
#include "internal/eviction/back_off.h"
#include "internal/eviction/landings.h"
#include "internal/eviction/move.h"

namespace evenkeel::eviction {

// Why a workload backs off.
enum class Setback : uint8_t { kReturned, kPending, kFailed, kContested, kRefused };

// Remembers how each workload's moves have gone, and backs off from those where they do not stick.
//
// A workload earns a strike for a miss, for needing the same mending again and again, and for using up its allowance
// of evictions. Each strike doubles its back-off, and strikes are forgotten only a day after a back-off has ended. So
// whatever keeps a workload in need of moves, they become ever rarer.
class History {
 public:
  // Whether a move that mends may begin. If not, the workload now backs off as contested.
  bool Admit(const Move& move, int replicas, absl::Time now);
  // Whether a pod that serves nothing may be restarted. Its replacement may well be due at once, so pods that are newer
  // than the last such restart wait for a next round, each time twice as long.
  bool AdmitRestart(const Move& move, absl::Time pod_created, absl::Time now);
  void Evicted(const Move& move, absl::Time now);
  // Backs off for `first`, doubled for each refusal in a row.
  void Refused(const Move& move, absl::Duration first, const std::string& message, absl::Time now);
  void Missed(const Move& move, Setback setback, const std::string& message, absl::Time now);
  // Notes where a replacement was bound. One that landed well is watched in case something else removes it.
  void Landed(const Move& move, absl::Time now);
  // A pod has begun to end. If `undone`, it was neither our doing, nor an outage's, nor a scale-down's.
  void Ended(const model::Uid& pod_uid, bool undone);
  void NodesChanged() { ++node_changes_; }
  // A whole plan was made: the workloads that are not `busy` need nothing more.
  void Surveyed(absl::FunctionRef<bool(const model::Uid& workload_uid)> busy);

  // Ends a back-off whose replacement became Ready after all. The strike stays.
  void Pardon(const model::Uid& workload_uid, absl::Time now);
  // Forgets the landings that were predicted with a policy's former scheduler settings.
  void ForgetLandings(const std::string& policy);
  void Expire(absl::Time now);

  const Landings& landings() const { return landings_; }
  void FillLedger(budget::Ledger& ledger, absl::Time now) const;
  // The workloads that are backing off as contested, sorted.
  std::vector<std::string> Contested(const std::string& policy, absl::Time now) const;
  // When that, or a scheduler mismatch, may next change by itself.
  absl::Time NextChange(absl::Time now) const;

  void Save(const std::string& policy, api::PolicyStatus& status) const;
  void Restore(const std::string& policy, const api::PolicyStatus& status, absl::Time now);

 private:
  struct Record {
    model::Workload workload;
    std::string policy;
    absl::Time forget_at;

    int strikes = 0;
    int refusals = 0;
    absl::Time until = absl::InfinitePast();
    Setback setback = Setback::kRefused;
    std::string message;

    int evictions = 0;  // Against its allowance.
    int undoings = 0;
    int relapses = 0;
    std::string plugin;  // Of its latest move.
    bool undone = false;
    std::optional<uint64_t> mended_at;  // The count of node changes when it was found to need nothing more.

    int restart_rounds = 0;
    absl::Time round_began;
  };
  struct Watched {
    model::Uid workload_uid;
    absl::Time until;
  };

  // Whether the plugin has missed with several workloads while there is a mismatch.
  bool Doubts(const budget::PluginKey& plugin) const;
  Record& RecordOf(const Move& move, absl::Time now);
  std::optional<std::string> Contest(Record& record, const Move& move, int replicas) const;
  static void Strike(Record& record, Setback setback, const std::string& message, absl::Time now);

  absl::flat_hash_map<model::Uid, Record> records_;   // By the workload's UID.
  absl::flat_hash_map<model::Uid, Watched> watched_;  // By the replacement's UID.
  Landings landings_;
  uint64_t node_changes_ = 0;
};

}  // namespace evenkeel::eviction
