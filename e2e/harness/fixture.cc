#include "e2e/harness/fixture.h"

#include <csignal>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace evenkeel::e2e {
namespace {

// Stops the cluster before main() returns, while the HTTP client's threads still run.
struct SharedClusterOwner : testing::Environment {
  void TearDown() override { cluster.reset(); }

  std::unique_ptr<Cluster> cluster;
};

auto* const kSharedClusterOwner =
    static_cast<SharedClusterOwner*>(testing::AddGlobalTestEnvironment(new SharedClusterOwner));

void ShowCluster(Cluster& cluster) {
  for (const char* collection : {kPoliciesPath, kProfilesPath}) {
    for (const Json& resource : cluster.api().List(collection)) {
      std::cout << "--- status of " << At(resource, "/metadata/name") << "\n" << At(resource, "/status") << "\n";
    }
  }
  std::cout << "--- evictions\n";
  for (const AuditEntry& entry : cluster.audit().Entries()) {
    if (entry.resource != "pods/eviction") continue;
    std::cout << entry.time << " " << entry.user << " " << entry.name << " " << entry.code << "\n";
  }
  std::map<std::string, std::string> by_node;
  for (const PodState& pod : cluster.kubelets().Pods()) {
    absl::StrAppend(&by_node[pod.node.empty() ? "(none)" : pod.node], " ", pod.name, pod.ready ? "" : "(not Ready)");
  }
  std::cout << "--- pods\n";
  for (const auto& [node, pods] : by_node) std::cout << node << ":" << pods << "\n";
}

}  // namespace

Cluster& SharedCluster(const ControlPlaneOptions& options) {
  std::unique_ptr<Cluster>& cluster = kSharedClusterOwner->cluster;
  if (cluster != nullptr) cluster->ConfigureScheduler(options.scheduler_config);
  if (cluster == nullptr || cluster->options() != options || !cluster->api().Send("GET", "/healthz").ok()) {
    cluster.reset();
    cluster = std::make_unique<Cluster>(options);
  }
  return *cluster;
}

void ClusterTest::SetUp() {
  cluster_ = &SharedCluster(PlaneOptions());
  cluster_->InstallEvenkeel();
  cluster_->Reset();
}

void ClusterTest::TearDown() {
  for (Operator& process : operators_) {
    if (killed_.contains(&process)) continue;
    process.Signal(SIGCONT);
    EXPECT_EQ(process.Stop(), 0) << "the operator's exit code";
  }
  if (!HasFailure() || cluster_ == nullptr) return;
  for (const Operator& process : operators_) std::cout << "--- operator " << process.pid() << "\n" << process.Log();
  ShowCluster(*cluster_);
}

Operator& ClusterTest::StartOperator(const OperatorOptions& options) {
  return operators_.emplace_back(*cluster_, options);
}

Operator& ClusterTest::StartAndSyncOperator(const OperatorOptions& options) {
  const absl::Time start = absl::Now();
  Operator& process = StartOperator(options);
  WaitFor("the operator to watch pods", [&] {
    return std::ranges::any_of(cluster_->audit().Entries(), [&](const AuditEntry& entry) {
      return entry.time > start && entry.verb == "watch" && entry.resource == "pods";
    });
  });
  return process;
}

void ClusterTest::KillOperator(Operator& process) {
  process.Kill();
  killed_.insert(&process);
}

void ClusterTest::Stage(const Json& scenario) {
  cluster_->Build(scenario);
  cluster_->FailNodes(scenario.value("recover", Args()));
  for (const Json& resource : ScenarioResources(scenario)) cluster_->Create(resource);
}

Operator& ClusterTest::StageAndStart(const Json& scenario, const OperatorOptions& options) {
  Stage(scenario);
  Operator& process = StartOperator(options);
  cluster_->WaitUntilProfilesReady();
  return process;
}

void ClusterTest::ExpectQuietAfter(int evictions) {
  WaitForEvictions(evictions);
  cluster_->WaitUntilQuiet();
  EXPECT_EQ(Evictions(), evictions);
}

int ClusterTest::Evictions() { return cluster_->audit().Evictions().size(); }

void ClusterTest::WaitForEvictions(int at_least) {
  WaitFor(absl::StrCat(at_least, " evictions"), [&] { return Evictions() >= at_least; });
}

}  // namespace evenkeel::e2e
