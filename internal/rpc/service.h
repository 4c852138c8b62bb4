#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "api/plugins.pb.h"
#include "internal/rpc/messages.h"
#include "internal/rpc/planner.h"

namespace evenkeel::rpc {

// One `remote` pipeline entry: its connection, its health and its standing answers. For one thread at a time.
class Service {
 public:
  struct Refusal {
    std::string reason;
    absl::Time until;
  };

  // `options` must outlive the service.
  Service(std::string profile, api::RemoteArgs args, const PlannerOptions& options);

  bool Serves(const api::RemoteArgs& args) const;
  const std::string& name() const { return args_.name(); }
  bool vetoes() const;
  bool proposes() const;

  // Drops the answers that have run out, and notices a recovery.
  void BeginPass(absl::Time now, bool dry_run);

  // These two block. After a failure the service is down, and they must not be called until it is up again.
  void Propose(absl::Span<const Subject> pods, const std::stop_token& stop);
  void Veto(absl::Span<const Subject> moves, const std::stop_token& stop);

  bool down() const { return !failure_.ok(); }
  std::string DescribeFailure() const;
  bool ever_called() const { return ever_called_; }

  const std::vector<framework::Proposal>& proposals() const { return proposals_; }
  absl::Time proposals_until() const { return proposals_until_; }
  // By the pod's UID.
  const absl::flat_hash_map<model::Uid, Refusal>& refusals() const { return refusals_; }

 private:
  using Probe = std::function<absl::Status(Channel&, const std::stop_token&)>;

  // Sends the subjects in batches, at least one, under one deadline.
  template <typename Request, typename Response>
  void Ask(absl::Span<const Subject> subjects, const std::stop_token& stop,
           const std::function<void(absl::Span<const Subject>, const Response&)>& on_answer);
  absl::Status Connect();
  void GoDown(absl::Status failure, Probe probe);
  void ProbeUntilUp(const Probe& probe, const std::stop_token& stop);
  void ForgetAnswers();

  const std::string profile_;
  const api::RemoteArgs args_;
  const PlannerOptions& options_;
  const absl::Duration timeout_;

  absl::Time now_;
  bool dry_run_ = false;
  bool ever_called_ = false;
  absl::Status failure_;
  std::vector<framework::Proposal> proposals_;
  absl::Time proposals_until_ = absl::InfinitePast();
  absl::flat_hash_map<model::Uid, Refusal> refusals_;

  // While the service is down, these two belong to the prober.
  std::unique_ptr<Channel> channel_;
  absl::Duration probe_delay_;
  std::atomic<bool> recovered_ = false;
  std::jthread prober_;  // Last, so that it stops first.
};

}  // namespace evenkeel::rpc
