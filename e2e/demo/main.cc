// `make demo`: a zone fails and comes back on a real control plane, and Evenkeel returns the pods to it.

#include <iostream>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "e2e/harness/cluster.h"
#include "e2e/harness/operator.h"
#include "e2e/harness/scenario.h"

namespace evenkeel::e2e {
namespace {

constexpr char kResources[] = R"(apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata: {name: default}
spec:
  mode: Enforce
  triggers: {settleTime: 2s}
  limits: {minReadyTime: 1s}
---
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata: {name: zone-spread}
spec:
  pipeline:
    - removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}
)";

void Say(const std::string& text) { std::cout << "\n" << text << std::endl; }

void AwaitAndShow(Cluster& cluster, const std::vector<int>& spread) {
  WaitFor("the pods to settle", [&] { return cluster.Spread("web") == spread && cluster.kubelets().Idle(); });
  for (const auto& [zone, pods] : cluster.PodsPerDomain("web")) {
    std::cout << absl::StrFormat("  zone %s  %-8s %d\n", zone, std::string(pods, '#'), pods) << std::flush;
  }
}

void RunDemo() {
  Say("Starting etcd, kube-apiserver, kube-scheduler and kube-controller-manager on loopback...");
  Cluster cluster({.node_lifecycle = true});
  cluster.InstallEvenkeel();
  cluster.Build(ZoneRecovery("workloads: {web: {owner: Deployment, placed: {n1: 5, n2: 5, n3: 5}}}"));
  Say("The Deployment web has 15 pods in three zones:");
  AwaitAndShow(cluster, {5, 5, 5});

  Say("Zone c fails. Kubernetes replaces its pods in the other zones:");
  cluster.FailNodes({"n3"});
  AwaitAndShow(cluster, {8, 7});

  Say("Zone c comes back, and Kubernetes leaves it empty:");
  cluster.RecoverNodes({"n3"});
  WaitFor("n3 to lose its taints", [&] { return At(cluster.api().Get("/api/v1/nodes/n3"), "/spec/taints").empty(); });
  AwaitAndShow(cluster, {8, 7});

  const std::string file = cluster.dir() / "zone-spread.yaml";
  WriteFile(file, kResources);
  Say("$ evenkeel plan -f zone-spread.yaml");
  std::cout << MustRun({EvenkeelBinary(), "plan", "-f", file, "--kubeconfig", cluster.Kubeconfig(kOperatorUser)});

  Say("$ kubectl apply -f zone-spread.yaml\n$ evenkeel run &");
  cluster.kubelets().StartRecording();
  cluster.Kubectl({"apply", "-f", file});
  Operator process(cluster);
  AwaitAndShow(cluster, {5, 5, 5});
  cluster.WaitUntilQuiet();

  Say("$ kubectl get deschedulingprofiles");
  std::cout << cluster.Kubectl({"get", "deschedulingprofiles"});
  Say(absl::StrFormat(
      "The API server's audit log shows %d evictions. At least %d of the 15 pods were Ready throughout.",
      cluster.audit().Evictions().size(), cluster.kubelets().FewestReady("web")));
  if (process.Stop() != 0) throw HarnessError("the operator failed:\n" + process.Log());
}

}  // namespace
}  // namespace evenkeel::e2e

int main() {
  try {
    evenkeel::e2e::RunDemo();
  } catch (const std::exception& error) {
    std::cerr << "The demo failed: " << error.what() << "\n";
    return 1;
  }
}
