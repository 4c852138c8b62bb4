#include "cmd/run.h"

#include <semaphore.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "cmd/console.h"
#include "controllers/operator.h"
#include "internal/kube/status_macros.h"
#include "internal/plugins/builtin.h"
#include "internal/telemetry/log.h"
#include "internal/telemetry/server.h"

namespace evenkeel::cmd {
namespace {

using telemetry::Server;

sem_t stop_signals;

// A handler, not a signal mask, which credential plugins would inherit.
void CatchStopSignals() {
  sem_init(&stop_signals, 0, 0);
  struct sigaction action = {};
  action.sa_handler = [](int) { sem_post(&stop_signals); };
  action.sa_flags = SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void AwaitStopSignal() {
  while (sem_wait(&stop_signals) != 0) {
  }
}

absl::StatusOr<absl::Duration> DurationFlag(absl::string_view flag, const std::string& text) {
  absl::Duration duration;
  if (absl::ParseDuration(text, &duration) && duration > absl::ZeroDuration() && duration <= absl::Hours(24)) {
    return duration;
  }
  return absl::InvalidArgumentError(
      absl::StrCat(flag, " must be a duration such as 15s, above 0 and at most 24h, not \"", text, "\""));
}

absl::StatusOr<kube::LeaseOptions> LeaseFlags(const RunOptions& options) {
  kube::LeaseOptions lease{.ns = options.lease_namespace, .name = options.lease_name};
  KUBE_ASSIGN_OR_RETURN(lease.duration, DurationFlag("--leader-elect-lease-duration", options.lease_duration));
  KUBE_ASSIGN_OR_RETURN(lease.renew_deadline, DurationFlag("--leader-elect-renew-deadline", options.renew_deadline));
  KUBE_ASSIGN_OR_RETURN(lease.retry_period, DurationFlag("--leader-elect-retry-period", options.retry_period));
  if (lease.name.empty()) return absl::InvalidArgumentError("--leader-elect-resource-name must not be empty");
  if (lease.duration <= lease.renew_deadline) {
    return absl::InvalidArgumentError(
        "--leader-elect-lease-duration must be above --leader-elect-renew-deadline, or two could lead at once");
  }
  if (lease.renew_deadline <= 1.2 * lease.retry_period) {
    return absl::InvalidArgumentError(
        "--leader-elect-renew-deadline must be above 1.2 times --leader-elect-retry-period");
  }
  return lease;
}

// Null if the address turns it off.
absl::StatusOr<std::unique_ptr<Server>> Listen(absl::string_view flag, const std::string& address,
                                               Server::Pages pages) {
  if (address == "0") return nullptr;
  absl::StatusOr<std::unique_ptr<Server>> server = Server::Start(address, std::move(pages));
  if (!server.ok()) return kube::Annotate(server.status(), flag);
  return server;
}

// Returns only if it cannot start.
absl::Status Operate(const RunOptions& options) {
  KUBE_RETURN_IF_ERROR(telemetry::ConfigureLogs(options.log_format, options.log_level));
  KUBE_ASSIGN_OR_RETURN(kube::LeaseOptions lease, LeaseFlags(options));
  KUBE_ASSIGN_OR_RETURN(const kube::Config config,
                        kube::LoadConfig({.kubeconfig = options.kubeconfig, .context = options.context}));
  if (lease.ns.empty()) lease.ns = config.default_namespace;
  framework::Registry registry;
  KUBE_RETURN_IF_ERROR(plugins::RegisterBuiltins(registry));

  const kube::Clock& clock = kube::SystemClock();
  telemetry::Metrics metrics;
  telemetry::Probes probes(clock.Uptime());
  KUBE_ASSIGN_OR_RETURN(const auto metrics_server, Listen("--metrics-bind-address", options.metrics_address,
                                                          {{"/metrics", [&] { return metrics.Render(); }}}));
  KUBE_ASSIGN_OR_RETURN(const auto probe_server, Listen("--health-probe-bind-address", options.probe_address,
                                                        {{"/healthz", [&] { return probes.Healthy(clock.Uptime()); }},
                                                         {"/readyz", [&] { return probes.Ready(clock.Uptime()); }}}));
  KUBE_ASSIGN_OR_RETURN(const auto client, kube::Client::Connect(config, {options.requests_per_second, options.burst}));

  telemetry::Log(telemetry::Level::kInfo, "starting", {{"version", kube::UserAgent()}});
  controllers::Operator running(
      *client, registry, metrics, probes,
      {.own_namespace = config.default_namespace, .lease = options.leader_elect ? std::optional(lease) : std::nullopt});
  std::stop_source stop;
  const std::jthread listener([&] {
    AwaitStopSignal();
    stop.request_stop();
  });
  running.Run(stop.get_token());
  telemetry::Log(telemetry::Level::kInfo, "stopped");
  // Nothing is left to save. Freeing a large cluster takes seconds, and the HTTP library's static state cannot be
  // destroyed under its running thread.
  std::_Exit(0);
}

}  // namespace

int Run(const RunOptions& options) {
  CatchStopSignals();
  return Fail(Operate(options).message());
}

}  // namespace evenkeel::cmd
