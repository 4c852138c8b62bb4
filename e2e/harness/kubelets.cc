#include "e2e/harness/kubelets.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace evenkeel::e2e {
namespace {

std::string PodAnnotation(const Json& pod, const std::string& key, const std::string& otherwise) {
  return pod.at("metadata").value("annotations", Json::object()).value(key, otherwise);
}

PodState ToPodState(const Json& pod) {
  const Json& metadata = pod.at("metadata");
  const std::string app = pod.value("/metadata/labels/app"_json_pointer, "");
  const bool terminating = metadata.contains("deletionTimestamp");
  return {.ns = metadata.at("namespace"),
          .name = metadata.at("name"),
          .uid = metadata.at("uid"),
          .workload = PodAnnotation(pod, kWorkloadAnnotation, app),
          .app = app,
          .node = pod.at("spec").value("nodeName", ""),
          .phase = pod.at("status").value("phase", ""),
          .ready = !terminating && Condition(pod, "Ready").value("status", "") == "True",
          .terminating = terminating,
          .unschedulable = Condition(pod, "PodScheduled").value("status", "") == "False"};
}

Json RunningStatus(const std::vector<std::string>& containers, const std::string& since) {
  Json status = {{"phase", "Running"}, {"startTime", since}};
  for (const char* type : {"Initialized", "ContainersReady", "Ready"}) {
    status["conditions"].push_back({{"type", type}, {"status", "True"}, {"lastTransitionTime", since}});
  }
  for (const std::string& name : containers) {
    status["containerStatuses"].push_back(
        {{"name", name}, {"ready", true}, {"state", {{"running", {{"startedAt", since}}}}}});
  }
  return status;
}

}  // namespace

Kubelets::Kubelets(const std::string& kubeconfig)
    : api_(kubeconfig),
      watcher_([this](const std::stop_token& stop) {
        api_.Follow(
            "/api/v1/pods", stop, [this](const Json& pods) { OnList(pods); },
            [this](const Json& pod, bool deleted) { OnChange(pod, deleted); });
      }),
      worker_([this](const std::stop_token& stop) { Work(stop); }) {}

void Kubelets::Configure(const KubeletOptions& options) {
  const std::lock_guard lock(mutex_);
  options_ = options;
}

void Kubelets::SetDown(const std::string& node, bool down) {
  const std::lock_guard lock(mutex_);
  if (down) {
    down_.insert(node);
  } else {
    down_.erase(node);
  }
}

void Kubelets::StartHeartbeats(const std::string& node) {
  const std::lock_guard lock(mutex_);
  beating_.insert(node);
}

void Kubelets::Reset() {
  const std::lock_guard lock(mutex_);
  options_ = {};
  down_.clear();
  beating_.clear();
}

std::vector<PodState> Kubelets::Pods() const {
  const std::lock_guard lock(mutex_);
  std::vector<PodState> pods;
  pods.reserve(pods_.size());
  for (const auto& [uid, pod] : pods_) pods.push_back(pod.state);
  return pods;
}

bool Kubelets::Idle(const std::string& workload) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(pods_, [&](const auto& entry) {
    const PodState& pod = entry.second.state;
    if (!workload.empty() && pod.workload != workload) return true;
    return pod.node.empty() ? pod.unschedulable : !waiting_.contains(pod.uid) || down_.contains(pod.node);
  });
}

void Kubelets::StartRecording() {
  const std::lock_guard lock(mutex_);
  fewest_ready_ = ready_;
}

int Kubelets::FewestReady(const std::string& workload) const {
  const std::lock_guard lock(mutex_);
  const auto found = fewest_ready_.find(workload);
  return found == fewest_ready_.end() ? 0 : found->second;
}

void Kubelets::OnList(const Json& pods) {
  const std::lock_guard lock(mutex_);
  std::set<std::string> gone;
  for (const auto& [uid, pod] : pods_) gone.insert(uid);
  for (const Json& pod : pods) {
    gone.erase(pod.at("metadata").value("uid", ""));
    Update(pod);
  }
  for (const std::string& uid : gone) Forget(uid);
  Record();
}

void Kubelets::OnChange(const Json& pod, bool deleted) {
  const std::lock_guard lock(mutex_);
  if (deleted) {
    Forget(pod.at("metadata").at("uid"));
  } else {
    Update(pod);
  }
  Record();
}

void Kubelets::Update(const Json& pod) {
  const PodState state = ToPodState(pod);
  Tracked& tracked = pods_[state.uid];
  ready_[tracked.state.workload] -= tracked.state.ready ? 1 : 0;
  ready_[state.workload] += state.ready ? 1 : 0;
  if (state.node != tracked.state.node || state.terminating != tracked.state.terminating) {
    tracked.since = absl::Now();
    waiting_.erase(state.uid);
  }
  tracked.state = state;

  const bool started = pod.at("status").contains("startTime");
  const std::string script = PodAnnotation(pod, kStatusAnnotation, "");
  tracked.initial_status = started ? "" : script;
  tracked.containers.clear();
  for (const Json& container : pod.at("spec").at("containers")) tracked.containers.push_back(container.at("name"));

  // A pod with a status of the test's choosing keeps it.
  const bool keeps_status = (started && !script.empty() && script != "{}") || state.phase == "Failed" ||
                            state.phase == "Succeeded" || state.ready;
  if (!state.node.empty() && (state.terminating || !keeps_status)) {
    waiting_.emplace(state.uid, absl::InfinitePast());
  } else {
    waiting_.erase(state.uid);
  }
}

void Kubelets::Forget(const std::string& uid) {
  const auto found = pods_.find(uid);
  if (found == pods_.end()) return;
  if (found->second.state.ready) --ready_[found->second.state.workload];
  waiting_.erase(uid);
  pods_.erase(found);
}

void Kubelets::Record() {
  for (auto& [workload, fewest] : fewest_ready_) fewest = std::min(fewest, ready_[workload]);
}

void Kubelets::Work(const std::stop_token& stop) {
  absl::Time renewed = absl::InfinitePast();
  for (; !stop.stop_requested(); absl::SleepFor(absl::Milliseconds(20))) {
    for (const Tracked& pod : TakeDue()) Act(pod);
    if (absl::Now() - renewed < absl::Seconds(1)) continue;
    renewed = absl::Now();
    RenewLeases();
  }
}

// A pod waits until the watch shows that we are done with it, so a request that fails is simply made again.
std::vector<Kubelets::Tracked> Kubelets::TakeDue() {
  const std::lock_guard lock(mutex_);
  const absl::Time now = absl::Now();
  std::vector<Tracked> due;
  for (auto& [uid, next_attempt] : waiting_) {
    const Tracked& pod = pods_.at(uid);
    const absl::Duration start_delay = pod.initial_status.empty() ? options_.ready_after : absl::ZeroDuration();
    const absl::Duration delay = pod.state.terminating ? options_.gone_after : start_delay;
    if (now < std::max(next_attempt, pod.since + delay) || down_.contains(pod.state.node)) continue;
    next_attempt = now + absl::Seconds(1);
    due.push_back(pod);
    if (due.size() == 20) break;
  }
  return due;
}

// Each request names the UID, since a StatefulSet's next pod has the same name.
void Kubelets::Act(const Tracked& pod) {
  const std::string path = absl::StrCat("/api/v1/namespaces/", pod.state.ns, "/pods/", pod.state.name);
  const Json uid = {{"uid", pod.state.uid}};
  if (pod.state.terminating) {
    api_.Send("DELETE", path, Json{{"gracePeriodSeconds", 0}, {"preconditions", uid}}.dump());
    return;
  }
  const bool scripted = !pod.initial_status.empty();
  Json status = RunningStatus(pod.containers, Timestamp(absl::Now() - absl::Hours(scripted ? 1 : 0)));
  if (scripted) status.merge_patch(Json::parse(pod.initial_status));
  api_.Send("PATCH", path + "/status", Json{{"metadata", uid}, {"status", status}}.dump(), kStrategicPatch);
}

void Kubelets::RenewLeases() {
  std::vector<std::string> nodes;
  {
    const std::lock_guard lock(mutex_);
    std::ranges::set_difference(beating_, down_, std::back_inserter(nodes));
  }
  const std::string now = absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::Now(), absl::UTCTimeZone());
  Json lease = {{"apiVersion", "coordination.k8s.io/v1"}, {"kind", "Lease"}, {"spec", {{"renewTime", now}}}};
  for (const std::string& node : nodes) {
    lease["metadata"]["name"] = node;
    api_.Send("PATCH", "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/" + node + "?fieldManager=e2e",
              lease.dump(), "application/apply-patch+yaml");
  }
}

}  // namespace evenkeel::e2e
