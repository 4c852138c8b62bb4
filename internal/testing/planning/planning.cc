#include "internal/testing/planning/planning.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "api/policy.pb.h"
#include "api/profile.pb.h"
#include "internal/codec/codec.h"
#include "internal/plugins/builtin.h"

namespace evenkeel::testing {

absl::StatusOr<std::shared_ptr<const framework::Profile>> Compile(const std::string& profile, const std::string& policy,
                                                                  const std::string& name) {
  framework::Registry registry;
  absl::Status status = plugins::RegisterBuiltins(registry);
  api::DeschedulingPolicy policy_resource;
  api::DeschedulingProfile profile_resource;
  policy_resource.mutable_metadata()->set_name(name);
  profile_resource.mutable_metadata()->set_name(name);
  status.Update(codec::FromYaml(policy, *policy_resource.mutable_spec()));
  status.Update(codec::FromYaml(profile, *profile_resource.mutable_spec()));
  if (!status.ok()) return status;
  auto compiled = framework::CompilePolicy(policy_resource);
  if (!compiled.ok()) return compiled.status();
  return framework::CompileProfile(profile_resource, *std::move(compiled), registry);
}

Pipeline::Pipeline(const std::string& profile, const std::string& policy) { Add(profile, policy); }

Pipeline& Pipeline::Add(const std::string& profile, const std::string& policy) {
  profiles_.push_back(Compile(profile, policy, absl::StrCat("p", profiles_.size())).value());
  runs.push_back({profiles_.back().get()});
  return *this;
}

std::vector<std::string> Moves(const framework::Plan& plan) {
  std::vector<std::string> moves;
  moves.reserve(plan.moves.size());
  for (const auto& move : plan.moves)
    moves.push_back(absl::StrCat(move.pod->name.view(), " ", move.from.str(), ">", move.to.str()));
  return moves;
}

std::vector<std::string> Victims(const framework::Plan& plan) {
  std::vector<std::string> names;
  names.reserve(plan.moves.size());
  for (const auto& move : plan.moves) names.push_back(move.pod->name.str());
  return names;
}

std::vector<std::string> Released(const framework::Plan& plan) {
  std::vector<std::string> names;
  for (const auto& move : plan.moves) {
    if (move.now) names.push_back(move.pod->name.str());
  }
  return names;
}

std::string BlockedText(const framework::Plan& plan) {
  std::string text;
  for (const auto& blocked : plan.blocked)
    absl::StrAppend(&text, CauseName(blocked.cause), ": ", blocked.message, "\n");
  return text;
}

std::vector<PlannedMove> Detach(const framework::Plan& plan) {
  std::vector<PlannedMove> moves;
  moves.reserve(plan.moves.size());
  for (const auto& move : plan.moves) {
    moves.push_back(
        {move.pod->ns, move.pod->name.str(), move.to,
         move.expectation == framework::Expectation::kLands || move.expectation == framework::Expectation::kPending});
  }
  return moves;
}

void CarryOut(const PlannedMove& move, model::Cluster& cluster) {
  const model::Pod victim = *cluster.FindPod(move.ns, move.name);
  model::Pod replacement = model::ReplacementFor(cluster, victim);
  cluster.Erase(victim);
  if (!move.replaced) return;
  replacement.hypothetical = false;
  replacement.name = victim.name;
  replacement.uid = model::Uid(victim.uid.str() + "'");
  replacement.node_name = move.to;
  replacement.created = replacement.started = Ago(absl::ZeroDuration());
  replacement.ready = !move.to.empty();
  replacement.unschedulable = !replacement.ready;
  replacement.phase = replacement.ready ? model::Phase::kRunning : model::Phase::kPending;
  cluster.Apply(std::move(replacement));
}

void CheckPlugin(const std::string& plugin, const std::vector<PluginCase>& cases) {
  for (const PluginCase& c : cases) {
    SCOPED_TRACE(c.name);
    const Pipeline pipeline(absl::StrCat("{evictor: ", c.evictor, ", pipeline: [{", plugin, ": ", c.args, "}]}"),
                            c.policy);
    model::Cluster cluster = MakeCluster(c.nodes, c.workloads, c.others);
    const framework::Plan plan = pipeline.Plan(cluster);
    EXPECT_EQ(Victims(plan), c.victims) << ::testing::PrintToString(Moves(plan)) << "\n" << BlockedText(plan);
    if (c.blocked.empty()) {
      EXPECT_EQ(BlockedText(plan), "");
    } else {
      EXPECT_THAT(BlockedText(plan), ::testing::HasSubstr(c.blocked));
    }
    if (!c.victims.empty()) {
      EXPECT_THAT(Released(plan), ::testing::Contains(c.victims.front()));
    }

    // Where a limit cut the plan short, only the ledger would hold the rest back.
    if (c.blocked.starts_with("Limit")) continue;
    for (const PlannedMove& move : Detach(plan)) CarryOut(move, cluster);
    EXPECT_THAT(Moves(pipeline.Plan(cluster)), ::testing::IsEmpty());
  }
}

}  // namespace evenkeel::testing
