#include "controllers/operator.h"

#include <algorithm>

#include "controllers/leader.h"
#include "internal/telemetry/log.h"

namespace evenkeel::controllers {
namespace {

using telemetry::Gauge;
using telemetry::Level;
using telemetry::Log;
using State = cache::Health::State;

// The probes and the cache's gauges are refreshed this often, and on every change of health.
constexpr absl::Duration kHealthInterval = absl::Seconds(5);
constexpr absl::Duration kWindDownTime = absl::Seconds(3);
// What following a move takes.
constexpr model::Kinds kTrackedKinds = {model::Kind::kPod,
                                        model::Kind::kNode,
                                        model::Kind::kReplicaSet,
                                        model::Kind::kStatefulSet,
                                        model::Kind::kReplicationController,
                                        model::Kind::kJob};

void LogHealth(const cache::Health& health) {
  if (health.live() || health.state == State::kLoading) {
    Log(Level::kDebug, health.live() ? "watching" : "listing", {{"resource", health.resource}});
  } else {
    Log(Level::kWarning, "cannot watch", {{"resource", health.resource}, {"error", health.message}});
  }
}

}  // namespace

Operator::Operator(kube::Client& client, const framework::Registry& registry, telemetry::Metrics& metrics,
                   telemetry::Probes& probes, Options options)
    : client_(client),
      metrics_(metrics),
      probes_(probes),
      own_namespace_(std::move(options.own_namespace)),
      identity_(kube::NewIdentity()),
      cache_(client, {.wake = [this] { bell_.Ring(); }}),
      resources_(registry) {
  if (!options.lease) return;
  options.lease->identity = identity_;
  options.lease->on_change = [this] { bell_.Ring(); };
  elector_ = std::make_unique<kube::LeaderElector>(client, *std::move(options.lease));
}

Operator::~Operator() = default;

void Operator::Run(const std::stop_token& stop) {
  if (elector_ != nullptr) elector_->Start();
  while (!stop.stop_requested()) {
    const absl::Time wake_at = Step(stop);
    bell_.Wait(std::clamp(wake_at - client_.clock().Now(), absl::ZeroDuration(), kHealthInterval), stop);
  }
  ShutDown();
}

void Operator::Drain() {
  const absl::Time now = client_.clock().Now();
  cache_.Drain({.on_change =
                    [&](const cache::Event& event) {
                      gate_.Observe(event, cache_.cluster(), now);
                      if (leader_ != nullptr) leader_->OnChange(event, now);
                    },
                .on_custom =
                    [&](kube::CustomKind kind, const std::string& name, const std::string* json) {
                      const std::optional<std::string> edit = resources_.Apply(kind, name, json);
                      if (!edit) return;
                      Log(Level::kDebug, "resource changed", {{"change", *edit}});
                      if (kind == kube::CustomKind::kPolicy && json == nullptr) gate_.Forget(name);
                      if (leader_ != nullptr) leader_->OnEdit(*edit, now);
                    },
                .on_health =
                    [&](const cache::Health& health) {
                      LogHealth(health);
                      health_due_ = now;
                    }});
}

void Operator::UpdateLeadership() {
  const int term = elector_ == nullptr ? 1 : elector_->IsLeader() ? elector_->term() : 0;
  const bool overtaken = leader_ != nullptr && leader_->overtaken();
  if (elector_ != nullptr && elector_->error() != lease_error_) {
    lease_error_ = elector_->error();
    health_due_ = absl::InfinitePast();
    if (!lease_error_.ok()) Log(Level::kWarning, "cannot take or renew the lease", {{"error", lease_error_.message()}});
  }
  if (term == term_ && !overtaken) return;
  if (overtaken) Log(Level::kWarning, "another process writes our statuses; run replicas with --leader-elect");
  Log(Level::kInfo, term == 0 ? "standing by" : "leading", {{"identity", identity_}});
  term_ = term;
  health_due_ = absl::InfinitePast();
  leader_.reset();
  if (term == 0) return;
  const auto lease = [this, term] {
    if (elector_ == nullptr) return absl::InfiniteDuration();
    const absl::Duration remaining = elector_->Remaining();
    return elector_->term() == term ? remaining : absl::ZeroDuration();
  };
  leader_ = std::make_unique<Leader>(Context{client_, cache_, resources_, gate_, metrics_, identity_, own_namespace_,
                                             lease, [this] { bell_.Ring(); }});
}

void Operator::UpdateKinds() {
  model::Kinds kinds = resources_.kinds();
  // Open moves are followed to their ends even if their profiles have gone.
  if (leader_ != nullptr && leader_->has_open_moves() && kinds.empty()) kinds = kinds_.empty() ? kTrackedKinds : kinds_;
  if (kinds == kinds_) return;
  cache_.SetKinds(kinds_ = kinds);
  health_due_ = absl::InfinitePast();
}

absl::Time Operator::Step(const std::stop_token& stop) {
  Drain();
  UpdateLeadership();
  UpdateKinds();

  const absl::Time now = client_.clock().Now();
  absl::Time wake_at = resources_.UpdateWindows(now);
  Leader::Gates gates;
  for (const auto& [name, entry] : resources_.policies()) {
    if (!entry.policy.ok()) continue;
    gates[name] = gate_.Update(**entry.policy, cache_.cluster(), now);
    wake_at = std::min(wake_at, gates[name].until);
  }
  if (health_due_ <= now) {
    ReportHealth();
    health_due_ = now + kHealthInterval;
  }
  if (leader_ != nullptr) wake_at = std::min(wake_at, leader_->Step(gates, stop));
  return leader_ != nullptr && leader_->overtaken() ? now : std::min(wake_at, health_due_);
}

// Ready means able to do the job, or to take it over. A kind that only some profiles need is their trouble.
absl::Status Operator::Readiness(const std::vector<cache::Health>& kinds) const {
  for (const cache::Health& kind : kinds) {
    if (kind.live() || (kind.state == State::kLoading && kind.synced)) continue;
    const bool essential = kind.resource == kube::kPods.plural || kind.resource == kube::kNodes.plural ||
                           kind.resource == kube::kPolicies.plural || kind.resource == kube::kProfiles.plural;
    if (kind.state == State::kForbidden && !essential) continue;
    return absl::UnavailableError(absl::StrCat(kind.resource, ": ", kind.message.empty() ? "listing" : kind.message));
  }
  return lease_error_.ok() ? lease_error_ : absl::UnavailableError(absl::StrCat("lease: ", lease_error_.message()));
}

void Operator::ReportHealth() {
  const std::vector<cache::Health> kinds = cache_.health();
  probes_.Report(Readiness(kinds), client_.clock().Uptime());
  telemetry::Series live;
  telemetry::Series silence;
  for (const cache::Health& kind : kinds) {
    live[{std::string(kind.resource)}] = kind.live();
    silence[{std::string(kind.resource)}] = absl::ToDoubleSeconds(kind.silence);
  }
  metrics_.Set(Gauge::kCacheLive, live);
  metrics_.Set(Gauge::kCacheSilence, silence);
  metrics_.Set(Gauge::kLeader, {{std::vector<std::string>(), leader_ != nullptr ? 1.0 : 0.0}});
}

void Operator::ShutDown() {
  const kube::Clock& clock = client_.clock();
  probes_.Report(absl::UnavailableError("stopping"), clock.Uptime());
  const absl::Duration deadline = clock.Uptime() + kWindDownTime;
  while (leader_ != nullptr && !leader_->WindDown() && clock.Uptime() < deadline) bell_.Wait(absl::Milliseconds(50));
  // An eviction that is still unanswered may yet be carried out, so the next leader had better wait for the lease.
  const bool may_release = leader_ == nullptr || !leader_->evicting();
  leader_.reset();
  if (elector_ != nullptr && may_release) elector_->Stop();
}

}  // namespace evenkeel::controllers
