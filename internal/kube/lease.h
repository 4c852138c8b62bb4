#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "internal/kube/client.h"

namespace evenkeel::kube {

// The host name and a random part.
std::string NewIdentity();

struct LeaseOptions {
  std::string ns;
  std::string name = "evenkeel";
  std::string identity;                               // Unique to the process. Empty means NewIdentity().
  absl::Duration duration = absl::Seconds(15);        // Others wait this long for a silent holder.
  absl::Duration renew_deadline = absl::Seconds(10);  // We lead this long after sending a renewal that succeeds.
  absl::Duration retry_period = absl::Seconds(2);
  // Runs on the elector's thread after leadership or error() has changed. It must not block.
  std::function<void()> on_change;
};

// Competes for a Lease for as long as it runs, also after losing it. Needs get, create and update on leases.
// Thread-safe. It tells time by the client's clock.
class LeaderElector {
 public:
  LeaderElector(Client& client, LeaseOptions options);
  ~LeaderElector() { Stop(); }

  // Calls Step on a thread of its own.
  void Start();
  // Gives the lease up, so that a standby takes over at once. Call it only when no eviction is in flight.
  void Stop();
  // One attempt to take or renew the lease. For use without Start.
  void Step(const std::stop_token& stop = {});

  // Reads the clock, so it is right even straight after the process was frozen. Ask before each eviction.
  bool IsLeader() const { return Remaining() > absl::ZeroDuration(); }
  // How much longer we are sure to lead.
  absl::Duration Remaining() const;
  // Grows each time we become leader. When it differs from before, another may have led in between.
  int term() const;
  // Why the last attempt failed. Finding that another holds the lease is no failure.
  absl::Status error() const;
  const std::string& identity() const { return options_.identity; }

 private:
  absl::Status TakeOrRenew(const std::stop_token& stop);
  void Observe(std::string spec, bool ours, std::optional<absl::Duration> held_for);
  void Release();
  Request LeaseRequest(std::string method, std::string body = "") const;

  Client& client_;
  const LeaseOptions options_;

  // These belong to the thread that calls Step.
  std::string seen_spec_;
  absl::Duration free_at_ = -absl::InfiniteDuration();  // When another's hold on the lease runs out.
  bool may_hold_ = false;
  int announced_term_ = 0;  // Zero while on_change last saw us standing by.

  mutable std::mutex mutex_;
  absl::Duration leader_until_ ABSL_GUARDED_BY(mutex_) = -absl::InfiniteDuration();
  int term_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Status error_ ABSL_GUARDED_BY(mutex_);

  std::jthread thread_;
};

}  // namespace evenkeel::kube
