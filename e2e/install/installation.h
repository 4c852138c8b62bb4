#pragma once

#include <memory>
#include <string>

#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {

inline constexpr char kTestImage[] = "registry.example.com:5000/evenkeel:test";
inline constexpr char kInstallNamespace[] = "evenkeel-system";

// A test in a private network, on the cluster of zone-recovery with its third zone down and nothing of ours installed.
class InstallationTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  Cluster& cluster() { return *cluster_; }
  Api& api() { return cluster_->api(); }
  bool Exists(const std::string& path) { return api().Send("GET", path).ok(); }
  // A file in a folder that is removed after the test.
  std::string TempPath(const std::string& name) const { return dir_ / name; }

  // Creates a namespace that admits only pods of the `restricted` level.
  void CreateRestrictedNamespace(const std::string& ns);
  // Waits for the Deployment's two pods, which the API server has therefore admitted, and returns one.
  Json WaitForOperatorPods(const std::string& ns);

  // Does a kubelet's work: runs the pod's command from the image's root filesystem, with the pod's own token.
  void StartContainer(const Json& pod);
  void StopContainer();
  // Starts the container and the recovery, and expects the scenario's outcome with no request refused.
  void ExpectRebalancing(const Json& pod);
  // Creates the scenario's resources and brings the zone back, for an operator that is already running.
  void ExpectZoneRecovery();

  // That the service account may watch every kind of the model, and may do nothing dangerous.
  void ExpectLeastPrivilege(const std::string& ns);
  // That the operator and its rights are gone, and that the policy and the profile are not.
  void ExpectOnlyResourcesRemain(const std::string& ns);

  const Json scenario_ = ZoneRecovery();

 private:
  Cluster* cluster_ = nullptr;
  TempDir dir_;
  std::unique_ptr<Process> container_;
};

}  // namespace evenkeel::e2e
