#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <list>
#include <nlohmann/json.hpp>

#include "e2e/harness/cluster.h"
#include "e2e/harness/objects.h"
#include "e2e/harness/operator.h"
#include "e2e/harness/scenario.h"

namespace evenkeel::e2e {

// The program's one cluster. It starts on first use, and afresh when options other than the scheduler's change.
Cluster& SharedCluster(const ControlPlaneOptions& options = {});

// A test on the shared cluster, which is empty but for the CRDs and the operator's rights.
// Operators that still run at its end must stop with exit code 0. A failure shows their logs and the statuses.
class ClusterTest : public testing::Test {
 protected:
  virtual ControlPlaneOptions PlaneOptions() const { return {}; }
  void SetUp() override;
  void TearDown() override;

  Cluster& cluster() { return *cluster_; }
  Api& api() { return cluster_->api(); }

  Operator& StartOperator(const OperatorOptions& options = {});
  // Also waits until it has begun to watch pods, which it does once it has listed them.
  Operator& StartAndSyncOperator(const OperatorOptions& options = {});
  std::list<Operator>& operators() { return operators_; }
  // Kills it, and expects no exit code of it.
  void KillOperator(Operator& process);

  // Builds the scenario's cluster, fails its `recover` nodes, and creates its policy and profiles.
  void Stage(const Json& scenario);

  // Stages it, starts an operator, and waits until that has made the profiles Ready.
  Operator& StageAndStart(const Json& scenario, const OperatorOptions& options = {});

  // The evictions that the API server has accepted from the operator.
  int Evictions();
  void WaitForEvictions(int at_least);
  // Waits for this many evictions and for quiet, and expects that no more were made.
  void ExpectQuietAfter(int evictions);

 private:
  Cluster* cluster_ = nullptr;
  std::list<Operator> operators_;
  std::set<const Operator*> killed_;
};

}  // namespace evenkeel::e2e
