#include "e2e/bench/operator_runs.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "e2e/bench/commands.h"
#include "e2e/bench/imbalance.h"
#include "e2e/bench/pipelines.h"
#include "e2e/bench/stage.h"
#include "e2e/harness/cluster.h"
#include "e2e/harness/operator.h"
#include "e2e/harness/proxy.h"
#include "internal/kube/transport.h"

namespace evenkeel::bench {
namespace {

constexpr absl::Duration kSettleTime = absl::Seconds(1);
// As long as it must be for a plan to be made as far ahead as with the default.
constexpr absl::Duration kLongSettleTime = absl::Seconds(10);
constexpr absl::Duration kLongest = absl::Minutes(30);

void Install(e2e::ControlPlane& plane, const std::string& policy, const std::string& mode) {
  e2e::InstallEvenkeel(plane);
  e2e::Json resources =
      e2e::YamlDocuments(e2e::MustRun({e2e::EvenkeelBinary(), "convert", "--mode", mode, PolicyFile(policy)}));
  for (e2e::Json& resource : resources) {
    if (resource.at("kind") != "DeschedulingPolicy") continue;
    resource["spec"]["triggers"]["settleTime"] = absl::FormatDuration(kSettleTime);
    resource["spec"]["limits"]["minReadyTime"] = "1s";
  }
  plane.ApplyObjects(resources);
}

// The operator, behind a proxy that can make it list again.
class WatchedOperator {
 public:
  explicit WatchedOperator(e2e::ControlPlane& plane)
      : plane_(plane),
        proxy_(plane),
        process_(plane, {.kubeconfig = plane.Kubeconfig(e2e::kOperatorUser, proxy_.url()),
                         .args = {absl::StrCat("--metrics-bind-address=127.0.0.1:", port_)}}) {}

  Figure FirstPlan() {
    e2e::WaitFor(
        "the first pass", [&] { return Passes() > 0; }, kLongest);
    WaitUntilIdle();
    return Since(0, absl::StrCat(Metric("evenkeel_planned_moves"), " moves in the plan; passes: ", Passes()));
  }

  Figure Relist() {
    const double cpu = CpuSeconds(process_);
    const double passes = Passes();
    plane_.audit().Clear();
    proxy_.Inject({.match = "/api/v1/pods?watch=true", .code = 410});
    proxy_.Cut();
    const auto watches_again = [&] {
      return std::ranges::any_of(plane_.audit().Entries(), [listed = false](const e2e::AuditEntry& entry) mutable {
        listed |= entry.resource == "pods" && entry.verb == "list";
        return listed && entry.resource == "pods" && entry.verb == "watch";
      });
    };
    e2e::WaitFor("the relist", watches_again, kLongest);
    WaitUntilIdle();
    return Since(cpu, absl::StrCat("passes: ", Passes() - passes));
  }

  // Taints a node and frees it again. If `restless`, the cluster changes again just before each settle time ends, so
  // that no plan can be made ahead. The figure's CPU is that of all the changes together.
  Figure ChangeNode(const std::string& node, bool restless) {
    constexpr int kChanges = 4;
    const std::string path = "/api/v1/nodes/" + node;
    const double cpu = CpuSeconds(process_);
    const double passes = Passes();
    std::vector<double> delays;
    for (int change = 0; change < kChanges; ++change) {
      plane_.api().Patch(path, e2e::Yaml(change % 2 == 0 ? "spec: {taints: [{key: repair, effect: NoSchedule}]}"
                                                         : "spec: {taints: null}"));
      const absl::Time settled = absl::Now() + kLongSettleTime;
      absl::SleepFor(kLongSettleTime - absl::Seconds(1));
      // A pulled image changes scores, and causes no pass of its own.
      if (restless) {
        plane_.api().Patch(path + "/status",
                           e2e::Yaml(absl::StrCat("status: {images: [{names: [pulled-", change, "]}]}")));
      }
      absl::SleepFor(settled - absl::Milliseconds(50) - absl::Now());
      const double before = Passes();
      while (Passes() == before) {
        if (absl::Now() > settled + kLongest) throw e2e::HarnessError("no pass followed a node's change");
        absl::SleepFor(absl::Milliseconds(5));
      }
      delays.push_back(absl::ToDoubleMilliseconds(absl::Now() - settled));
    }
    std::ranges::sort(delays);
    return Since(cpu, absl::StrFormat("%d changes, %.0f passes; a plan %.0f to %.0f ms after the settle time", kChanges,
                                      Passes() - passes, delays.front(), delays.back()));
  }

  void SetSettleTime(absl::Duration time) {
    const std::string name = plane_.api().List(e2e::kPoliciesPath).at(0).at("metadata").at("name");
    plane_.api().Patch(absl::StrCat(e2e::kPoliciesPath, "/", name),
                       e2e::Yaml(absl::StrCat("spec: {triggers: {settleTime: ", absl::FormatDuration(time), "}}")));
    WaitUntilIdle();
  }

  Figure AnnotatePods(const Blueprint& blueprint) {
    constexpr int kRate = 200;
    constexpr int kUpdates = 10 * kRate;
    const double passes = Passes();
    const double cpu = CpuSeconds(process_);
    const absl::Time start = absl::Now();
    for (int update = 0; update < kUpdates; ++update) {
      const WorkloadPlan& workload = blueprint.workloads[update % blueprint.workloads.size()];
      absl::SleepFor(start + absl::Seconds(update) / kRate - absl::Now());
      const e2e::Reply reply = plane_.api().Send(
          "PATCH", absl::StrCat("/api/v1/namespaces/", workload.ns, "/pods/", workload.PodName(0)),
          absl::StrCat(R"({"metadata":{"annotations":{"beat":")", update, R"("}}})"), e2e::kMergePatch);
      if (!reply.ok()) throw e2e::HarnessError("cannot annotate a pod: " + reply.body);
    }
    const double reached = kUpdates / absl::ToDoubleSeconds(absl::Now() - start);
    absl::SleepFor(2 * kSettleTime);
    Figure figure = Since(cpu, "");
    figure.result =
        absl::StrFormat("%.1f%% of a core at %d a second (%d sent at %.0f a second); passes: %.0f",
                        100 * figure.cpu_seconds * kRate / kUpdates, kRate, kUpdates, reached, Passes() - passes);
    return figure;
  }

 private:
  // The first series of that name; 0 if there is none yet.
  double Metric(const std::string& name) {
    if (!process_.Running()) throw e2e::HarnessError("the operator has ended:\n" + process_.Log());
    const std::string text = metrics_->Send({.target = "/metrics"}, {}).value_or(kube::HttpResponse()).body;
    const size_t line = text.find("\n" + name);
    return line == std::string::npos ? 0 : std::stod(text.substr(text.find(' ', line)));
  }

  double Passes() { return Metric("evenkeel_passes_total"); }

  // Until it has used next to no CPU for longer than the settle time.
  void WaitUntilIdle() const {
    for (double before = -1; CpuSeconds(process_) - before > 0.02;) {
      before = CpuSeconds(process_);
      absl::SleepFor(2 * kSettleTime);
    }
  }

  Figure Since(double cpu, std::string result) const {
    return {CpuSeconds(process_) - cpu, process_.MemoryMib("VmHWM"), std::move(result)};
  }

  e2e::ControlPlane& plane_;
  e2e::FaultProxy proxy_;
  const int port_ = e2e::FreePort();
  // Kept open: setting one up takes longer than the delays that are measured through it.
  const std::unique_ptr<kube::Transport> metrics_ =
      kube::NewHttpTransport({.url = absl::StrCat("http://127.0.0.1:", port_)}).value();
  e2e::Operator process_;
};

// A cluster whose evicted pods are replaced.
class Recovery {
 public:
  explicit Recovery(const Blueprint& blueprint)
      : before_(blueprint),
        plane_(Stage(blueprint, Detail::kLean, /*scheduling=*/true)),
        kubelets_(plane_->Kubeconfig(e2e::kKubeletUser)) {
    WaitUntilWhole();
  }

  e2e::ControlPlane& plane() { return *plane_; }
  size_t Evictions() { return plane_->audit().Evictions().size(); }

  void WaitUntilWhole() {
    const auto whole = [&] {
      absl::SleepFor(absl::Seconds(1));
      return kubelets_.Idle() &&
             std::ranges::count_if(kubelets_.Pods(), &e2e::PodState::ready) == std::ssize(before_.nodes) * kPodsPerNode;
    };
    e2e::WaitFor("every replica to be Ready", whole, kLongest);
  }

  std::string Result() {
    Rearrangement after(before_);
    after.Clear();
    for (const e2e::PodState& pod : kubelets_.Pods()) {
      if (pod.ready) after.Add(pod.name, pod.node);
    }
    return absl::StrCat(Evictions(), " evictions, where ", FewestSpreadMoves(before_, after.blueprint()),
                        " are the fewest for that balance; left: ", Measure(after.blueprint()).ToString());
  }

 private:
  const Blueprint& before_;
  std::unique_ptr<e2e::ControlPlane> plane_;
  e2e::Kubelets kubelets_;
};

}  // namespace

void MeasureOperator(const Blueprint& blueprint, e2e::ControlPlane& plane, const Table& table) {
  Install(plane, "seven-plugins", "DryRun");
  WatchedOperator watched(plane);
  table.Add("run: load and plan", watched.FirstPlan());
  table.Add("run: relist", watched.Relist());
  table.Add("run: irrelevant updates", watched.AnnotatePods(blueprint));
  watched.SetSettleTime(kLongSettleTime);
  table.Add("run: one node changes", watched.ChangeNode(blueprint.nodes.front().name, /*restless=*/false));
  table.Add("run: one node changes, restless", watched.ChangeNode(blueprint.nodes.front().name, /*restless=*/true));
}

std::string RecoverWithEvenkeel(const Blueprint& blueprint) {
  Recovery recovery(blueprint);
  Install(recovery.plane(), "spread", "Enforce");
  e2e::Operator process(recovery.plane());
  e2e::Json totals;
  int calm = 0;
  const auto done = [&] {
    if (!process.Running()) throw e2e::HarnessError("the operator has ended:\n" + process.Log());
    absl::SleepFor(2 * kSettleTime);
    const e2e::Json profile = recovery.plane().api().List(e2e::kProfilesPath).at(0);
    const e2e::Json latest = e2e::At(profile, "/status/totals");
    const bool nothing_planned = profile.value("/status/lastPass/planned"_json_pointer, 0) == 0;
    calm = latest.contains("evicted") && latest == totals && nothing_planned ? calm + 1 : 0;
    totals = latest;
    return calm == 3;
  };
  e2e::WaitFor("the operator to converge", done, kLongest);
  recovery.WaitUntilWhole();
  return absl::StrCat(recovery.Result(), "; outcomes ", totals.dump());
}

std::string RecoverWithPeer(const Blueprint& blueprint, const std::string& peer) {
  constexpr int kMostPasses = 10;
  Recovery recovery(blueprint);
  std::string counts;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const size_t before = recovery.Evictions();
    e2e::MustRun(PeerCommand(peer, recovery.plane(), "spread"));
    recovery.WaitUntilWhole();
    absl::StrAppend(&counts, " ", recovery.Evictions() - before);
    if (recovery.Evictions() == before) break;
  }
  return absl::StrCat(recovery.Result(), "; evictions by pass:", counts);
}

}  // namespace evenkeel::bench
