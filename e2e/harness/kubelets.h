#pragma once

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/time/time.h"
#include "e2e/harness/api.h"

namespace evenkeel::e2e {

// Names the workload that a pod counts toward. Without it, the label `app` does.
inline constexpr char kWorkloadAnnotation[] = "e2e.evenkeel.dev/workload";
// Its pod starts at once, as one that has run for an hour, with this JSON merged into its status.
inline constexpr char kStatusAnnotation[] = "e2e.evenkeel.dev/status";

struct KubeletOptions {
  absl::Duration ready_after = absl::Milliseconds(500);  // From binding. With absl::InfiniteDuration(), never Ready.
  absl::Duration gone_after = absl::Milliseconds(200);   // From the start of termination.
};

struct PodState {
  std::string ns, name, uid, workload;
  std::string app;   // The label.
  std::string node;  // Empty while it is unscheduled.
  std::string phase;
  bool ready = false;  // False once it is terminating.
  bool terminating = false;
  bool unschedulable = false;
};

// Plays the kubelet of every node: starts and stops the pods that are bound, and records how many were Ready.
// Thread-safe.
class Kubelets {
 public:
  explicit Kubelets(const std::string& kubeconfig);

  // Takes effect on pods that are already waiting, too.
  void Configure(const KubeletOptions& options);
  // A node that is down neither starts nor stops pods, and sends no heartbeats.
  void SetDown(const std::string& node, bool down);
  // Renews the node's lease every second.
  void StartHeartbeats(const std::string& node);
  // Back to the default options, with no node down and no heartbeats.
  void Reset();

  std::vector<PodState> Pods() const;
  // No pod is starting, stopping or waiting for the scheduler's verdict, except on nodes that are down.
  // A name narrows it to that workload's pods.
  bool Idle(const std::string& workload = "") const;

  // The fewest Ready pods that the workload has had at any moment since StartRecording().
  void StartRecording();
  int FewestReady(const std::string& workload) const;

 private:
  struct Tracked {
    PodState state;
    absl::Time since;  // When it was bound, or began to terminate.
    std::string initial_status;
    std::vector<std::string> containers;
  };

  void OnList(const Json& pods);
  void OnChange(const Json& pod, bool deleted);
  // These three need the mutex.
  void Update(const Json& pod);
  void Forget(const std::string& uid);
  void Record();

  void Work(const std::stop_token& stop);
  std::vector<Tracked> TakeDue();
  void Act(const Tracked& pod);
  void RenewLeases();

  Api api_;
  mutable std::mutex mutex_;
  KubeletOptions options_;
  std::set<std::string> down_, beating_;
  std::map<std::string, Tracked> pods_;        // By UID.
  std::map<std::string, absl::Time> waiting_;  // Pods that need us, and the earliest time for the next attempt.
  std::map<std::string, int> ready_, fewest_ready_;
  std::jthread watcher_, worker_;
};

}  // namespace evenkeel::e2e
