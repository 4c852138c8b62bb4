#pragma once

// Seeded clusters for the benchmarks: which nodes and workloads there are, and where each pod runs.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace evenkeel::bench {

inline constexpr int kZones = 3;
inline constexpr int kPodsPerNode = 30;
inline constexpr int kPodSlots = 110;
inline constexpr int kNowhere = -1;
// The moment at which every blueprint is drawn.
inline constexpr absl::Time kEpoch = absl::FromUnixSeconds(1'750'000'000);

// The default values are the reference cluster's.
struct Shape {
  std::string name;
  enum class Zones { kOneEmpty, kEven, kEachWorkloadSkipsOne } zones = Zones::kOneEmpty;
  int fewest_replicas = 2;
  int most_replicas = 60;
  int only_workloads = 0;  // If set, this many workloads share all the pods.
  int anti_affinity_percent = 10;
  bool rivals = false;  // Workloads with anti-affinity also shun another workload.
  bool faults = true;   // A few pods break a taint or an affinity, restart often, or have failed.
  bool full = false;
  bool one_namespace = false;  // And every workload has a PodDisruptionBudget.
};

const std::vector<Shape>& Shapes();
// Null if there is none of that name.
const Shape* FindShape(const std::string& name);

struct Amount {
  int64_t millicores = 0;
  int64_t mebibytes = 0;
};

struct NodePlan {
  std::string name;
  int zone = 0;
  Amount size;
  bool tainted = false;
  bool fast_disk = true;
};

struct WorkloadPlan {
  std::string ns;
  std::string name;
  Amount requests;  // Of the main container.
  int image_mebibytes = 0;
  int age_hours = 0;
  bool sidecar = false;
  bool service = false;
  bool zone_spread = false;
  bool host_spread = false;
  bool anti_affinity = false;
  std::string rival;  // The name of another workload in the namespace.
  bool needs_fast_disk = false;
  int restarts = 0;  // Of its first pod.
  bool left_failed_pod = false;
  std::vector<int> nodes;  // By pod; kNowhere for one that was evicted and not replaced.

  Amount PodRequests() const;
  std::string ReplicaSetName() const;
  std::string PodName(size_t pod) const;
};

inline constexpr Amount kSidecarRequests{20, 64};

struct Blueprint {
  Shape shape;
  std::vector<NodePlan> nodes;
  std::vector<WorkloadPlan> workloads;
};

// The same arguments give the same cluster on every machine.
Blueprint Draw(const Shape& shape, int nodes, uint64_t seed);

}  // namespace evenkeel::bench
