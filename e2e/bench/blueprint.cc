#include "e2e/bench/blueprint.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "internal/testing/dice.h"

namespace evenkeel::bench {
namespace {

class Draftsman {
 public:
  Draftsman(const Shape& shape, uint64_t seed) : dice_(seed), blueprint_{.shape = shape} {}

  Blueprint Draw(int nodes) && {
    for (int i = 0; i < nodes; ++i) AddNode(i);
    const int all_pods = nodes * kPodsPerNode;
    for (int left = all_pods; left > 0;) {
      const int wanted = shape().only_workloads > 0 ? all_pods / shape().only_workloads
                                                    : dice_.Between(shape().fewest_replicas, shape().most_replicas);
      AddWorkload(std::min(left, wanted));
      left -= static_cast<int>(blueprint_.workloads.back().nodes.size());
    }
    if (shape().full) ShrinkNodes();
    if (shape().faults) AddFaults();
    return std::move(blueprint_);
  }

 private:
  const Shape& shape() const { return blueprint_.shape; }

  void AddNode(int index) {
    const Amount size =
        dice_.Pick<Amount>({{15'890, 60'000}, {15'890, 60'000}, {15'890, 60'000}, {31'850, 122'000}, {31'850, 60'000}});
    blueprint_.nodes.push_back({.name = absl::StrFormat("node-%05d", index), .zone = index % kZones, .size = size});
    by_zone_.at(index % kZones).push_back(index);
    used_.emplace_back();
  }

  // Most requests are round numbers. Some are as odd as a vertical autoscaler leaves them.
  Amount DrawRequests() {
    int64_t millicores = dice_.Pick({10, 25, 50, 50, 100, 100, 100, 150, 200, 250, 250, 500, 1000});
    if (shape().only_workloads > 0) millicores = dice_.Pick({100, 200, 250});
    if (dice_.Chance(25)) millicores = millicores * dice_.Between(70, 130) / 100;
    return {millicores, std::max<int64_t>(32, millicores * dice_.Pick({128, 256, 256, 512, 768}) / 100)};
  }

  void AddWorkload(int replicas) {
    const auto index = static_cast<int>(blueprint_.workloads.size());
    const int per_namespace = shape().most_replicas == 1 ? 300 : 10;
    WorkloadPlan workload{.ns = absl::StrFormat("team-%03d", shape().one_namespace ? 0 : index / per_namespace),
                          .name = absl::StrFormat("service-%06d", index),
                          .requests = DrawRequests(),
                          .image_mebibytes = dice_.Between(20, 600),
                          .age_hours = dice_.Between(1, 30 * 24),
                          .sidecar = dice_.Chance(20),
                          .service = replicas > 1 && dice_.Chance(60),
                          .zone_spread = index % 2 == 0};
    workload.host_spread = workload.zone_spread && (shape().only_workloads > 0 ? index == 0 : dice_.Chance(30));
    workload.anti_affinity = dice_.Chance(shape().anti_affinity_percent);
    workload.needs_fast_disk = dice_.Chance(10);

    absl::flat_hash_set<int> taken;
    if (workload.anti_affinity && shape().rivals && index % per_namespace > 0) {
      const WorkloadPlan& rival = blueprint_.workloads.back();
      workload.rival = rival.name;
      taken.insert(rival.nodes.begin(), rival.nodes.end());
    }
    const std::vector<int> zones = ZonesFor(index);
    for (int pod = 0; pod < replicas; ++pod) {
      const int node = ChooseNode(by_zone_.at(zones[(index / 2 + pod) % zones.size()]), workload, taken);
      if (node == kNowhere) break;
      taken.insert(node);
      used_[node].millicores += workload.PodRequests().millicores;
      used_[node].mebibytes += workload.PodRequests().mebibytes;
      workload.nodes.push_back(node);
    }
    blueprint_.workloads.push_back(std::move(workload));
  }

  std::vector<int> ZonesFor(int workload) const {
    if (shape().zones == Shape::Zones::kEven) return {0, 1, 2};
    if (shape().zones == Shape::Zones::kOneEmpty) return {0, 1};
    return {workload % kZones, (workload + 1) % kZones};
  }

  // The emptier of two nodes, which leaves a cluster about as even as a scheduler and time do.
  int ChooseNode(const std::vector<int>& candidates, const WorkloadPlan& workload,
                 const absl::flat_hash_set<int>& taken) {
    const bool apart = workload.anti_affinity ||
                       (shape().only_workloads == 0 && (workload.host_spread || !shape().faults || dice_.Chance(90)));
    const auto share = [&](int node) {
      const Amount size = blueprint_.nodes[node].size;
      return std::max(1000 * (used_[node].millicores + workload.PodRequests().millicores) / size.millicores,
                      1000 * (used_[node].mebibytes + workload.PodRequests().mebibytes) / size.mebibytes);
    };
    const auto draw = [&] {
      const size_t start = dice_.Below(candidates.size());
      for (size_t step = 0; step < candidates.size(); ++step) {
        const int node = candidates[(start + step) % candidates.size()];
        if (share(node) < 1000 && !(apart && taken.contains(node))) return node;
      }
      return kNowhere;
    };
    const int first = draw();
    const int second = draw();
    // Now and then the fuller one, or the large nodes would run out of pod slots.
    return first == kNowhere || (share(first) <= share(second)) != dice_.Chance(15) ? first : second;
  }

  void ShrinkNodes() {
    for (size_t node = 0; node < used_.size(); ++node) {
      blueprint_.nodes[node].size = {used_[node].millicores * dice_.Between(101, 108) / 100 + 1,
                                     used_[node].mebibytes * dice_.Between(101, 120) / 100 + 1};
    }
  }

  void AddFaults() {
    for (size_t node = 0; node < blueprint_.nodes.size(); ++node) {
      blueprint_.nodes[node].tainted = node % 200 == 7;
      blueprint_.nodes[node].fast_disk = node % 50 != 10;
    }
    for (WorkloadPlan& workload : blueprint_.workloads) {
      workload.restarts = dice_.Chance(2) ? 150 : 0;
      workload.left_failed_pod = !workload.nodes.empty() && dice_.Chance(2);
      // Two pods that must be apart share a node. The third is in the first one's zone, so the zones keep their counts.
      if (workload.anti_affinity && workload.nodes.size() > 2 && !shape().full && dice_.Chance(10)) {
        workload.nodes[2] = workload.nodes[0];
      }
    }
  }

  testing::Dice dice_;
  Blueprint blueprint_;
  std::array<std::vector<int>, kZones> by_zone_;
  std::vector<Amount> used_;
};

}  // namespace

const std::vector<Shape>& Shapes() {
  static const std::vector<Shape> shapes = {
      {.name = "zone-back"},
      {.name = "balanced", .zones = Shape::Zones::kEven, .faults = false},
      {.name = "huge-workloads", .only_workloads = 5, .anti_affinity_percent = 0},
      {.name = "single-pods", .fewest_replicas = 1, .most_replicas = 1},
      {.name = "anti-affinity", .anti_affinity_percent = 80, .rivals = true},
      {.name = "full-nodes", .zones = Shape::Zones::kEachWorkloadSkipsOne, .full = true},
      {.name = "one-namespace", .one_namespace = true},
      // Kept aside to check the figures: do not tune on it.
      {.name = "small-workloads", .fewest_replicas = 2, .most_replicas = 8, .anti_affinity_percent = 40},
  };
  return shapes;
}

const Shape* FindShape(const std::string& name) {
  const auto found = std::ranges::find(Shapes(), name, &Shape::name);
  return found == Shapes().end() ? nullptr : &*found;
}

Amount WorkloadPlan::PodRequests() const {
  if (!sidecar) return requests;
  return {requests.millicores + kSidecarRequests.millicores, requests.mebibytes + kSidecarRequests.mebibytes};
}

std::string WorkloadPlan::ReplicaSetName() const { return absl::StrCat(name, "-7d4b9c6f5"); }

std::string WorkloadPlan::PodName(size_t pod) const { return absl::StrFormat("%s-%05d", ReplicaSetName(), pod); }

Blueprint Draw(const Shape& shape, int nodes, uint64_t seed) { return Draftsman(shape, seed).Draw(nodes); }

}  // namespace evenkeel::bench
