#pragma once

#include <string>
#include <vector>

#include "e2e/harness/support.h"
#include "internal/testing/dice.h"

namespace evenkeel::e2e {

// Draws the objects of one small cluster, so that every filter and score of the scheduler gets its turn.
// Names carry `prefix`, so nothing that the scheduler remembers of an earlier cluster can matter.
class RandomObjects {
 public:
  RandomObjects(uint64_t seed, std::string prefix);

  static const std::vector<std::string>& Namespaces();
  const std::vector<std::string>& node_names() const { return node_names_; }

  // Nodes last.
  std::vector<Json> Surroundings();
  // The volumes and claims that it needs, then the pod. The UID is that which the server gave the ReplicaSet.
  std::vector<Json> NextPod(const std::string& replica_set_uid);
  // A pod that asks for nothing and can go to this node only.
  Json PinnedPod(const std::string& node);

 private:
  Json Node(const std::string& name);
  Json Pod(const std::string& ns, const std::string& app);
  Json Requests();
  Json Container(const std::string& name);
  Json NodeTerm();
  Json PodTerm();
  Json SpreadConstraint(const std::string& key, const std::string& app);
  void AddContainers(Json& spec);
  void AddNodeRules(Json& spec);
  void AddPodRules(Json& spec, const std::string& app);
  void AddVolume(Json& pod, std::vector<Json>& objects);
  std::string AnyApp();
  std::string AnyZone();

  testing::Dice dice_;
  const std::string prefix_;
  std::vector<std::string> node_names_;
  int pods_ = 0;
};

}  // namespace evenkeel::e2e
