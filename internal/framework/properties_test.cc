// Seeded properties of the planner. EVENKEEL_PROPERTY_SEEDS sets how many clusters each one tries.

#include <gmock/gmock.h>

#include <deque>
#include <iostream>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/placement/scheduler.h"
#include "internal/testing/dice.h"
#include "internal/testing/planning/planning.h"
#include "internal/testing/setting.h"

namespace evenkeel::testing {
namespace {

int SeedCount() { return Setting("EVENKEEL_PROPERTY_SEEDS", 300); }

std::string NodeName(int index) { return absl::StrCat("n", index); }

struct World {
  std::vector<N> nodes;
  std::vector<W> workloads;
  std::string profile;
  std::string policy;
};

World RandomWorld(int seed) {
  using model::AffinityKind;
  Dice dice(seed);
  World world;
  const int node_count = dice.Between(3, 9);
  for (int i = 0; i < node_count; ++i) {
    N& node = world.nodes.emplace_back(NodeName(i));
    node.Zone(absl::StrCat(dice.Between(1, 3))).Allocatable(absl::StrCat("cpu=", dice.Between(1, 3) * 4));
    if (dice.OneIn(3)) node.Labels("disk=ssd");
    if (dice.OneIn(7)) node.Taint("retiring");
    const model::Image image{model::Symbol(absl::StrCat("w", dice.Between(1, 6), ":latest")), 900 << 20};
    node.Edit([&](model::Node& built) { built.images = model::List<model::Image>({image}); });
  }
  for (int i = dice.Between(2, 6); i > 0; --i) {
    W& workload = world.workloads.emplace_back(absl::StrCat("w", i));
    workload.Requests(absl::StrCat("cpu=", dice.Between(1, 8) * 100, "m"));
    if (dice.OneIn(2)) workload.Spread(kZone, dice.OneIn(2), dice.Between(1, 2));
    if (dice.OneIn(3)) workload.Spread(kHost, dice.OneIn(4));
    if (dice.OneIn(5))
      workload.Affinity(dice.OneIn(2) ? AffinityKind::kRequiredAntiAffinity : AffinityKind::kPreferredAntiAffinity,
                        kHost);
    if (dice.OneIn(6)) workload.Affinity(AffinityKind::kPreferredAffinity, kZone, "app=w1");
    if (dice.OneIn(5)) workload.PreferNodes("disk=ssd");
    if (dice.OneIn(5)) workload.Owner("StatefulSet");
    for (int replica = dice.Between(1, 8); replica > 0; --replica)
      workload.On(NodeName(dice.Between(0, node_count / 2)));
  }
  std::vector<std::string> plugins = {
      "{removePodsViolatingTopologySpreadConstraint: {constraints: [DoNotSchedule, ScheduleAnyway]}}",
      "{removeDuplicates: {}}",
      "{lowNodeUtilization: {thresholds: {cpu: 25}, targetThresholds: {cpu: 50}}}",
      "{lowNodeUtilization: {useDeviationThresholds: true, thresholds: {cpu: 10}, targetThresholds: {cpu: 10}}}",
      "{highNodeUtilization: {thresholds: {cpu: 30}}}",
      "{removePodsViolatingNodeTaints: {}}",
      "{removePodsViolatingNodeAffinity: {nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}}",
      "{removePodsViolatingInterPodAntiAffinity: {podAffinityType: [requiredAntiAffinity, preferredAntiAffinity, "
      "preferredAffinity]}}"};
  dice.Shuffle(plugins);
  plugins.resize(dice.Between(1, 7));
  world.profile = absl::StrCat("pipeline: [", absl::StrJoin(plugins, ","), "]");
  world.policy = dice.OneIn(3) ? "scheduler: {scoring: MostAllocated}" : "{}";
  return world;
}

std::vector<model::Object> ObjectsOf(const World& world) {
  std::vector<model::Object> objects;
  for (const N& node : world.nodes) objects.emplace_back(node.Build());
  for (const W& workload : world.workloads) std::ranges::move(workload.Build(), std::back_inserter(objects));
  return objects;
}

void ExpectEqualPlans(const framework::Plan& a, const framework::Plan& b) {
  EXPECT_EQ(Moves(a), Moves(b));
  EXPECT_EQ(Released(a), Released(b));
  EXPECT_EQ(BlockedText(a), BlockedText(b));
}

// What the scheduler says of the pod's replacement on a what-if cluster that has seen no planning.
std::vector<placement::NodeReport> FreshReport(const model::Cluster& cluster, const model::Pod& pod) {
  placement::WhatIf what_if(cluster);
  what_if.Set(pod, placement::Presence::kAbsent);
  return placement::Scheduler(what_if, {}).Report(model::ReplacementFor(cluster, pod));
}

TEST(PlannerProperties, EachPrefixIsValidAndTheWholeLeavesNothing) {
  size_t total_moves = 0;
  for (int seed = 0; seed < SeedCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const World world = RandomWorld(seed);
    const Pipeline pipeline(world.profile, world.policy);
    model::Cluster cluster = MakeCluster(world.nodes, world.workloads);
    for (const PlannedMove& move : Detach(pipeline.Plan(cluster))) {
      const auto reports = FreshReport(cluster, *cluster.FindPod(move.ns, move.name));
      const auto landing = std::ranges::find(reports, cluster.FindNode(move.to), &placement::NodeReport::node);
      ASSERT_NE(landing, reports.end());
      ASSERT_EQ(landing->verdict.ToString(), "") << move.name << " to " << move.to;
      CarryOut(move, cluster);
      ++total_moves;
    }
    EXPECT_THAT(Moves(pipeline.Plan(cluster)), ::testing::IsEmpty());
  }
  EXPECT_GT(total_moves, SeedCount());
}

// As the operator works: only the released moves, each to any of its landings, then a fresh plan.
TEST(PlannerProperties, WavesConvergeWhereverTiesFall) {
  for (int seed = 0; seed < SeedCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const World world = RandomWorld(seed);
    const Pipeline pipeline(world.profile, world.policy);
    model::Cluster cluster = MakeCluster(world.nodes, world.workloads);
    Dice dice(seed);
    for (size_t moves = 0;;) {
      const framework::Plan plan = pipeline.Plan(cluster);
      if (plan.moves.empty()) break;
      std::vector<PlannedMove> wave;
      for (const framework::Move& move : plan.moves) {
        if (move.now)
          wave.push_back(
              {move.pod->ns, move.pod->name.str(), move.landings[dice.Between(0, std::ssize(move.landings) - 1)]});
      }
      ASSERT_FALSE(wave.empty()) << "nothing is released";
      for (const PlannedMove& move : wave) CarryOut(move, cluster);
      moves += wave.size();
      ASSERT_LE(moves, 2 * cluster.pod_count()) << "a loop";
    }
  }
}

TEST(PlannerProperties, EqualInputGivesEqualPlansInWhateverOrderItArrives) {
  for (int seed = 0; seed < SeedCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const World world = RandomWorld(seed);
    const Pipeline pipeline(world.profile, world.policy);
    std::vector<model::Object> objects = ObjectsOf(world);
    const model::Cluster first = MakeCluster({}, {}, objects);
    Dice(seed).Shuffle(objects);
    const model::Cluster second = MakeCluster({}, {}, objects);
    ExpectEqualPlans(pipeline.Plan(first), pipeline.Plan(second));
  }
}

void Relist(model::Cluster& cluster, const std::vector<model::Kind>& kinds, const std::vector<model::Object>& objects) {
  for (const model::Kind kind : kinds) cluster.BeginRelist(kind);
  for (const model::Object& object : objects) cluster.Apply(object);
  for (const model::Kind kind : kinds) {
    for (const model::Object& gone : cluster.Unlisted(kind)) cluster.Erase(gone);
  }
}

// The model's indexes take in each change, and are never built again.
TEST(PlannerProperties, AClusterThatHasChangedPlansLikeOneThatIsLoadedAfresh) {
  using model::Kind;
  model::Cluster changing;
  for (int seed = 0; seed < SeedCount(); ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    const World world = RandomWorld(seed);
    const Pipeline pipeline(world.profile, world.policy);
    const std::vector<model::Object> objects = ObjectsOf(world);
    // Controllers go first, since the builders give one UID to those of one name, whatever their kinds.
    Relist(changing, {Kind::kReplicaSet, Kind::kStatefulSet}, {});
    Relist(changing, {Kind::kNode, Kind::kPod}, objects);
    const model::Cluster fresh = MakeCluster({}, {}, objects);
    ExpectEqualPlans(pipeline.Plan(changing), pipeline.Plan(fresh));
  }
}

// One workload with up to three spread constraints, as pods per node.
class SpreadProblem {
 public:
  using Counts = std::vector<int>;

  explicit SpreadProblem(int seed) {
    Dice dice(seed);
    const int zones = dice.Between(2, 3);
    counts_.resize(dice.Between(zones + 1, 6));
    std::vector<Key> keys = {{kZone}, {"rack"}, {kHost}};
    const bool racks_cross_zones = dice.OneIn(2);
    for (int i = 0; i < std::ssize(counts_); ++i) {
      const int zone = i < zones ? i : dice.Between(0, zones - 1);
      keys[0].domain_of.push_back(zone);
      keys[1].domain_of.push_back((racks_cross_zones ? 0 : 2 * zone) + dice.Between(0, 1));
      keys[2].domain_of.push_back(i);
      nodes_.push_back(N(NodeName(i)).Zone(absl::StrCat(zone)).Labels(absl::StrCat("rack=", keys[1].domain_of[i])));
    }
    dice.Shuffle(keys);
    keys.resize(dice.Between(1, 3));
    for (Key& key : keys) std::tie(key.max_skew, key.hard) = std::pair(dice.OneIn(4) ? 2 : 1, dice.OneIn(2));
    keys_ = std::move(keys);
    const int first_used = dice.Between(0, 2);
    for (int pod = dice.Between(4, 10); pod > 0; --pod) ++counts_[dice.Between(first_used, std::ssize(counts_) - 1)];
  }

  const std::vector<int>& counts() const { return counts_; }

  model::Cluster Build(const std::vector<int>& counts) const {
    W web("web");
    for (const Key& key : keys_) web.Spread(key.name, key.hard, key.max_skew);
    for (int i = 0; i < std::ssize(counts); ++i) web.On(NodeName(i), counts[i]);
    return MakeCluster(nodes_, {web});
  }

  bool Met(const std::vector<int>& counts) const {
    return std::ranges::all_of(keys_, [&](const Key& key) {
      std::map<int, int> domains;
      for (size_t i = 0; i < counts.size(); ++i) domains[key.domain_of[i]] += counts[i];
      const auto [low, high] = std::ranges::minmax_element(domains, {}, &std::pair<const int, int>::second);
      return high->second - low->second <= key.max_skew;
    });
  }

  // Breadth first over every victim, with the scheduler's ties falling as luckily as they can. -1 if there is no way.
  int FewestMoves() const {
    std::set<Counts> seen = {counts_};
    for (std::deque<std::pair<Counts, int>> queue = {{counts_, 0}}; !queue.empty(); queue.pop_front()) {
      const auto [counts, moves] = queue.front();
      if (Met(counts)) return moves;
      for (const std::vector<Counts>& outcomes : Evictions(counts)) {
        for (const Counts& next : outcomes) {
          if (seen.insert(next).second) queue.emplace_back(next, moves + 1);
        }
      }
    }
    return -1;
  }

  // Whether this many moves are enough however the ties fall.
  bool SurelyMet(const Counts& counts, int moves) const {
    if (Met(counts) || moves == 0) return Met(counts);
    if (const auto known = surely_met_.find({counts, moves}); known != surely_met_.end()) return known->second;
    const auto works = [&](const std::vector<Counts>& outcomes) {
      return !outcomes.empty() &&
             std::ranges::all_of(outcomes, [&](const Counts& next) { return SurelyMet(next, moves - 1); });
    };
    const bool met = std::ranges::any_of(Evictions(counts), works);
    return surely_met_[{counts, moves}] = met;
  }

 private:
  // For each node that has a pod, what may come of evicting one.
  const std::vector<std::vector<Counts>>& Evictions(const Counts& counts) const {
    const auto [entry, added] = evictions_.try_emplace(counts);
    if (!added) return entry->second;
    const model::Cluster cluster = Build(counts);
    placement::WhatIf what_if(cluster);
    placement::Scheduler scheduler(what_if, {});
    for (model::NodeIndex from = 0; from < counts.size(); ++from) {
      if (counts[from] == 0) continue;
      const model::Pod& victim = *cluster.PodsOn(from).front();
      std::vector<Counts>& outcomes = entry->second.emplace_back();
      for (const placement::Presence presence : {placement::Presence::kAbsent, placement::Presence::kLeaving}) {
        what_if.Set(victim, presence);
        for (const model::NodeIndex to : scheduler.Predict(victim).landings) {
          Counts& next = outcomes.emplace_back(counts);
          --next[from];
          ++next[to];
        }
      }
      what_if.RollBack(0);
    }
    return entry->second;
  }

  struct Key {
    const char* name;
    std::vector<int> domain_of;
    int max_skew = 1;
    bool hard = false;
  };
  std::vector<N> nodes_;
  std::vector<Key> keys_;
  Counts counts_;
  mutable std::map<Counts, std::vector<std::vector<Counts>>> evictions_;
  mutable std::map<std::pair<Counts, int>, bool> surely_met_;
};

TEST(PlannerProperties, SpreadTakesAsFewMovesAsAnExhaustiveSearch) {
  const Pipeline pipeline(
      "pipeline: [{removePodsViolatingTopologySpreadConstraint: {constraints: [DoNotSchedule, ScheduleAnyway]}}]");
  int solvable = 0;
  int behind = 0;
  int behind_luck = 0;
  for (int seed = 0; seed < 2 * SeedCount(); ++seed) {
    const SpreadProblem problem(seed);
    const int fewest = problem.FewestMoves();
    if (fewest <= 0) continue;
    ++solvable;
    const model::Cluster cluster = problem.Build(problem.counts());
    const framework::Plan plan = pipeline.Plan(cluster);
    std::vector<int> counts = problem.counts();
    for (const framework::Move& move : plan.moves) {
      --counts[cluster.FindNode(move.from)];
      ++counts[cluster.FindNode(move.to)];
    }
    const bool met = problem.Met(counts);
    if (met && std::ssize(plan.moves) <= fewest) continue;
    ++behind_luck;
    // A plan may not count on ties, so it is at fault only if a shorter one works however they fall.
    constexpr int kPlenty = 12;
    behind += problem.SurelyMet(problem.counts(), met ? static_cast<int>(plan.moves.size()) - 1 : kPlenty) ? 1 : 0;
  }
  std::cout << solvable << " problems: a search does better in " << behind << ", or with lucky ties in " << behind_luck
            << "\n";
  EXPECT_GT(solvable, SeedCount());
  EXPECT_LE(behind, solvable / 100);
}

}  // namespace
}  // namespace evenkeel::testing
