#pragma once

#include <gmock/gmock.h>

#include "api/status.pb.h"
#include "internal/eviction/tracker.h"
#include "internal/kube/fakes/fakes.h"
#include "internal/testing/builders.h"

namespace evenkeel::eviction {

// Two nodes, and a workload `web` with four pods on n1. The test plays the cluster's controllers, on a simulated clock.
class MoveTest : public ::testing::Test {
 protected:
  MoveTest() {
    auto policy = std::make_shared<framework::Policy>();
    policy->name = "default";
    profile_.name = "spread";
    profile_.mode = framework::Mode::kEnforce;
    profile_.policy = policy;
    stage_.name = "removeDuplicates";
    clock_.Advance(testing::kNow - Now());
    Add(testing::WorkloadBuilder("web").On("n1", 4));
  }

  absl::Time Now() const { return clock_.Now(); }
  void Add(const testing::WorkloadBuilder& workload) {
    for (model::Object& object : workload.Build()) cluster_.Apply(std::move(object));
  }
  const model::Pod& Pod(const std::string& name) const { return *cluster_.FindPod(model::Symbol("default"), name); }

  framework::Move Planned(const std::string& name) const {
    const model::Pod& pod = Pod(name);
    const model::Symbol other(pod.node_name == "n1" ? "n2" : "n1");
    return {.profile = &profile_,
            .stage = &stage_,
            .pod = &pod,
            .workload = model::WorkloadOf(cluster_, pod),
            .from = pod.node_name,
            .to = other,
            .now = true,
            .landings = {other}};
  }

  void Put(const model::Pod& pod) {
    const model::Pod* stored = cluster_.FindPod(pod.ns, pod.name);
    const std::optional<model::Pod> before = stored == nullptr ? std::nullopt : std::optional(*stored);
    cluster_.Apply(pod);
    tracker_->OnPod(before ? &*before : nullptr, cluster_.FindPod(pod.ns, pod.name));
    tracker_->Advance(Now());
  }
  void Edit(const std::string& name, const std::function<void(model::Pod&)>& edit) {
    model::Pod pod = Pod(name);
    edit(pod);
    Put(pod);
  }
  void Delete(const std::string& name) {
    last_deleted_ = Pod(name);
    cluster_.Erase(last_deleted_);
    tracker_->OnPod(&last_deleted_, nullptr);
    tracker_->Advance(Now());
  }
  // Makes a pod like the last one that was deleted. Without a node it is unschedulable.
  void Create(const std::string& name, const std::string& node, bool ready = true) {
    model::Pod pod = last_deleted_;
    pod.name = model::Symbol(name);
    pod.uid = model::Uid(absl::StrCat("made-", ++made_));
    pod.created = {absl::ToUnixSeconds(Now())};
    pod.node_name = model::Symbol(node);
    pod.unschedulable = node.empty();
    pod.ready = ready && !node.empty();
    Put(pod);
  }
  void Pass(absl::Duration time) {
    clock_.Advance(time);
    tracker_->Advance(Now());
  }

  // Returns false if the tracker does not admit the move.
  bool Evict(const framework::Move& move) {
    if (tracker_->Open(move, Now()) == nullptr) return false;
    tracker_->Confirm(move.pod->uid, Now());
    Delete(move.pod->name.str());
    return true;
  }
  bool Evict(const std::string& name) { return Evict(Planned(name)); }

  // Zero if `web` is not backing off.
  absl::Duration BackOff() {
    const budget::Ledger ledger = tracker_->MakeLedger(Now());
    return ledger.back_offs.empty() ? absl::ZeroDuration() : ledger.back_offs.begin()->second.until - Now();
  }

  api::PolicyStatus Saved() const {
    api::PolicyStatus status;
    tracker_->Save("default", true, status);
    return status;
  }
  std::unique_ptr<Tracker> NewTracker() {
    return std::make_unique<Tracker>(
        cluster_, Tracker::Listener{.on_evicted = [this](const Move&) { ++evicted_; },
                                    .on_closed = [this](const Move&, Outcome outcome,
                                                        const std::string&) { outcomes_.push_back(outcome); }});
  }
  void Restart(const api::PolicyStatus& status) {
    tracker_ = NewTracker();
    tracker_->Restore("default", status, Now());
    tracker_->Advance(Now());
  }

  kube::FakeClock clock_;
  model::Cluster cluster_ = testing::MakeCluster({testing::NodeBuilder("n1"), testing::NodeBuilder("n2")}, {});
  framework::Profile profile_;
  framework::Stage stage_;
  std::unique_ptr<Tracker> tracker_ = NewTracker();
  int evicted_ = 0;
  std::vector<Outcome> outcomes_;
  model::Pod last_deleted_;
  int made_ = 0;
};

}  // namespace evenkeel::eviction
