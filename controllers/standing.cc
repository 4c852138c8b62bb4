#include "controllers/standing.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "api/profile.pb.h"
#include "controllers/wording.h"
#include "internal/eviction/move.h"

namespace evenkeel::controllers {
namespace {

bool Balances(const framework::Stage& stage) { return stage.traits.kind == framework::PluginKind::kBalance; }

Finding Invalidity(const absl::Status& error) {
  const char* reason = absl::IsNotFound(error)             ? "PolicyNotFound"
                       : absl::IsFailedPrecondition(error) ? "PolicyInvalid"
                                                           : "InvalidSpec";
  return {false, reason, std::string(error.message())};
}

Finding Illness(const cache::Health& health) {
  using State = cache::Health::State;
  if (health.state == State::kLoading) return {false, "Loading", absl::StrCat("listing ", health.resource)};
  return {false, health.state == State::kForbidden ? "MissingPermission" : "OutOfTouch", health.message};
}

std::optional<Finding> HoldOf(const framework::Profile& profile, const PolicyHolds& holds) {
  if (profile.paused) return Finding{true, "Paused", absl::StrCat("paused by ", model::kPausedAnnotation)};
  if (profile.mode != framework::Mode::kEnforce) {
    const std::string mode(framework::ModeName(profile.mode));
    return Finding{true, mode, absl::StrCat("the mode is ", mode)};
  }
  return holds.window ? holds.window : holds.replacements ? holds.replacements : holds.server;
}

}  // namespace

std::optional<Finding> MissingReference(const framework::Profile& profile, const model::Cluster& cluster) {
  const std::string& priority_class = profile.spec->evictor().priority_threshold().name();
  if (!priority_class.empty() && cluster.FindPriorityClass(model::Symbol(priority_class)) == nullptr) {
    return Finding{false, "PriorityClassNotFound", absl::StrCat("PriorityClass ", priority_class, " does not exist")};
  }
  return std::nullopt;
}

bool Standing::can_act() const { return plans && (!wait || !std::ranges::all_of(profile->stages, Balances)); }

PolicyHolds HoldsOf(const PolicyEntry& entry, const BalanceGate::State& gate) {
  PolicyHolds holds;
  if (!entry.window.open) {
    holds.window = {true, "WindowClosed",
                    absl::StrCat("the next window opens at ", eviction::FormatStamp(entry.window.until))};
  }
  if (!gate.draining.empty()) {
    holds.drain = {true, "NodesDraining",
                   absl::StrCat("balancing waits, for at most maxDelay, for the drain of ", FirstFew(gate.draining))};
  } else if (!gate.open) {
    holds.settling = {true, "Settling", "balancing waits until the nodes have been quiet for settleTime"};
  }
  return holds;
}

std::optional<cache::Health> FirstUnhealthy(const cache::Cache& cache, model::Kinds kinds) {
  if (cache.Live(kinds)) return std::nullopt;
  std::vector<cache::Health> all = {cache.health(kube::CustomKind::kPolicy), cache.health(kube::CustomKind::kProfile)};
  for (int index = 0; index < model::kKindCount; ++index) {
    const auto kind = static_cast<model::Kind>(index);
    if (kinds.Has(kind)) all.push_back(cache.health(kind));
  }
  std::erase_if(all, [](const cache::Health& health) { return health.live(); });
  if (all.empty()) return std::nullopt;
  return *std::ranges::min_element(all, {},
                                   [](const auto& one) { return one.state == cache::Health::State::kLoading; });
}

Standing Assess(const ProfileEntry& entry, const PolicyHolds& holds, const std::optional<cache::Health>& unhealthy,
                const model::Cluster& cluster) {
  if (!entry.profile.ok()) return {.ready = Invalidity(entry.profile.status())};
  const framework::Profile& profile = **entry.profile;
  Standing standing{.profile = *entry.profile, .hold = HoldOf(profile, holds)};
  if (unhealthy) {
    standing.ready = Illness(*unhealthy);
    standing.loading = unhealthy->state == cache::Health::State::kLoading;
    return standing;
  }
  if (const std::optional<Finding> missing = MissingReference(profile, cluster)) {
    standing.ready = *missing;
    return standing;
  }
  const bool denied = holds.denial && profile.mode == framework::Mode::kEnforce;
  standing.ready = denied ? *holds.denial : Finding{true, "Live", "the pipeline is live"};
  standing.plans = !profile.paused && profile.mode != framework::Mode::kSuspended;
  if (std::ranges::any_of(profile.stages, Balances)) standing.wait = holds.drain ? holds.drain : holds.settling;
  return standing;
}

}  // namespace evenkeel::controllers
