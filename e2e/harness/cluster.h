#pragma once

#include <string>
#include <vector>

#include "e2e/harness/control_plane.h"
#include "e2e/harness/kubelets.h"

namespace evenkeel::e2e {

inline constexpr char kZoneLabel[] = "topology.kubernetes.io/zone";
inline constexpr char kHostLabel[] = "kubernetes.io/hostname";

// The RBAC rules that an installation gives the operator.
Json OperatorRules();

// Applies crds/ and gives the operator's users their rights.
void InstallEvenkeel(ControlPlane& plane);

// A control plane with simulated kubelets. Workloads live in the namespace `default`.
// Descriptions of nodes and workloads are those of scenario files (see e2e/scenarios/README.md).
class Cluster : public ControlPlane {
 public:
  explicit Cluster(ControlPlaneOptions options = {});

  Kubelets& kubelets() { return kubelets_; }

  // Only the first call does anything.
  void InstallEvenkeel();

  // Removes nodes, workloads, volumes, budgets, services, events, leases and our resources, and clears the records.
  void Reset();

  // Creates a scenario's nodes, objects and workloads, all of them healthy, and starts recording.
  void Build(const Json& scenario);
  void AddNode(const std::string& name, const Json& description);
  // Returns once its pods have started.
  void AddWorkload(const std::string& name, const Json& description);

  // Nodes turn NotReady and tainted unreachable; or Ready, and then lose the taints. With a real node lifecycle
  // controller, only their kubelets stop and start, and the rest follows later.
  void FailNodes(const Args& nodes);
  void RecoverNodes(const Args& nodes);

  // Scheduled, live pods labelled app=APP per value of the node label: largest first, empty domains left out.
  std::vector<int> Spread(const std::string& app, const std::string& key = kZoneLabel);
  // The same by domain, with empty domains.
  std::map<std::string, int> PodsPerDomain(const std::string& app, const std::string& key = kZoneLabel);
  int PendingPods();

  // Creates a policy or a profile without kubectl.
  void Create(const Json& resource);
  Json Policy(const std::string& name = "default");
  Json Profile(const std::string& name);
  // Merges YAML into the object.
  void EditPolicy(const std::string& patch, const std::string& name = "default");
  void EditProfile(const std::string& name, const std::string& patch);
  // Until each profile is Ready at its current generation.
  void WaitUntilProfilesReady();
  // Until each profile has had a pass.
  void WaitUntilProfilesPlanned();
  // The sum of status.totals.evicted.
  int EvictedByStatus();

  // Until no pod has been on its way and the operator has written nothing for `period`, which should be longer than
  // the policy's settle time. Returns when the cluster was last busy.
  absl::Time WaitUntilQuiet(absl::Duration period = absl::Milliseconds(1500));

  // Writes what `kubectl get -o FORMAT` gives for all kinds that a plan reads, and returns the file's path.
  std::string Dump(const std::string& format = "json") const;

 private:
  std::string StatefulSetRevision(Json stateful_set);
  void SetUnreachableTaints(const std::string& node, bool present);

  Kubelets kubelets_;
  bool installed_ = false;
};

}  // namespace evenkeel::e2e
