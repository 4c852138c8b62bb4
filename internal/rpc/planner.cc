#include "internal/rpc/planner.h"

#include <algorithm>
#include <thread>
#include <tuple>

#include "absl/container/btree_map.h"
#include "absl/strings/str_cat.h"
#include "api/profile.pb.h"
#include "internal/rpc/service.h"

namespace evenkeel::rpc {
namespace {

using framework::Move;
using framework::Profile;

// Each costs one more plan. Refusals are remembered, so the next pass goes on where this one gave up.
constexpr int kVetoRounds = 4;
constexpr absl::Duration kRetryUnapproved = absl::Milliseconds(500);

bool Selects(const model::Cluster& cluster, const Profile& profile, const framework::Stage& stage,
             const model::Pod& pod) {
  const model::Node* node = pod.bound() ? cluster.node(pod.node) : nullptr;
  return node != nullptr && pod.live() && stage.filter.Covers(pod) && profile.policy->nodes.Matches(node->labels) &&
         profile.policy->namespaces.Matches(cluster.NamespaceLabels(pod.ns)) && profile.evictor.Covers(cluster, pod);
}

}  // namespace

class Planner::Pass {
 public:
  Pass(Planner& planner, const framework::PassInput& input, std::stop_token stop)
      : planner_(planner), input_(input), stop_(std::move(stop)) {}

  ConsultedPlan Run() {
    FindServices();
    result_.observations = input_.observations;
    planner_.loop_guard_.Prune(input_.now);
    FetchProposals();
    AdmitProposals();
    Replan();
    for (int round = 0; round < kVetoRounds && AskVetoes(); ++round) Replan();
    WithholdUnapproved();
    NoteProposedMoves();
    ReportHeld();
    ReportServices();
    return std::move(result_);
  }

 private:
  struct Entry {
    framework::ProfileRun run;
    int index = 0;
    const framework::Stage* stage = nullptr;  // Null unless it proposes.
    Service* service = nullptr;
  };
  using Question = std::tuple<const framework::Stage*, const model::Pod*, model::Symbol>;
  using Subjects = absl::flat_hash_map<const Profile*, std::vector<Subject>>;

  static Question QuestionOf(const Move& move) { return {move.stage, move.pod, move.to}; }

  void FindServices() {
    auto known = std::exchange(planner_.services_, {});
    for (const framework::ProfileRun& run : input_.profiles) {
      const Profile& profile = *run.profile;
      for (int index = 0; index < profile.spec->pipeline_size(); ++index) {
        if (!profile.spec->pipeline(index).has_remote()) continue;
        const api::RemoteArgs& args = profile.spec->pipeline(index).remote();
        std::unique_ptr<Service>& service = planner_.services_[{profile.name, index}];
        service = std::move(known[{profile.name, index}]);
        if (service == nullptr || !service->Serves(args)) {
          service = std::make_unique<Service>(profile.name, args, planner_.options_);
        }
        service->BeginPass(input_.now, planner_.options_.dry_run || !run.enforcing);
        const auto stage = std::ranges::find(profile.stages, index, &framework::Stage::entry);
        entries_.push_back({run, index, stage == profile.stages.end() ? nullptr : &*stage, service.get()});
        if (service->vetoes()) vetoable_.insert(&profile);
      }
    }
  }

  // Also makes the first call to each veto service, so that one that is down is reported before it is needed.
  void FetchProposals() {
    std::vector<std::jthread> calls;
    for (const Entry& entry : entries_) {
      Service* service = entry.service;
      if (service->down()) continue;
      if (entry.stage != nullptr && entry.run.balancing && service->proposals_until() <= input_.now) {
        calls.emplace_back([this, service, pods = SelectedPods(entry)] { service->Propose(pods, stop_); });
      } else if (service->vetoes() && !service->ever_called()) {
        calls.emplace_back([this, service] { service->Veto({}, stop_); });
      }
    }
  }

  std::vector<Subject> SelectedPods(const Entry& entry) const {
    std::vector<Subject> pods;
    input_.cluster.ForEachPod([&](const model::Pod& pod) {
      if (Selects(input_.cluster, *entry.run.profile, *entry.stage, pod))
        pods.push_back(SubjectOf(input_.cluster, pod));
    });
    std::ranges::sort(pods, model::NameOrder, &Subject::pod);
    return pods;
  }

  void AdmitProposals() {
    for (const Entry& entry : entries_) {
      if (entry.stage == nullptr || !entry.run.balancing) continue;
      std::vector<framework::Proposal>& admitted =
          result_.observations->proposals[{entry.run.profile->name, entry.index}];
      for (const framework::Proposal& proposal : entry.service->proposals()) {
        const model::Pod* pod = input_.cluster.FindPod(proposal.ns, proposal.name);
        if (pod == nullptr || pod->uid != proposal.uid || !pod->live()) continue;
        const absl::Duration hold = planner_.loop_guard_.Hold(input_.cluster, *pod, input_.now);
        if (hold == absl::ZeroDuration()) {
          admitted.push_back(proposal);
        } else {
          NoteHeld(entry, *pod, hold);
        }
      }
    }
  }

  void NoteHeld(const Entry& entry, const model::Pod& pod, absl::Duration hold) {
    const model::Workload workload = model::WorkloadOf(input_.cluster, pod);
    framework::Blocked& blocked = held_[{entry.run.profile->name, entry.index, workload.ToString()}];
    if (blocked.pods++ > 0) return;
    blocked = {entry.run.profile,
               entry.stage,
               workload,
               budget::Cause::kBackOff,
               absl::StrCat("plugin ", entry.service->name(),
                            " proposes the replacement of a pod that was just moved; that would be a loop, so it stays "
                            "until no plugin has proposed it for ",
                            absl::FormatDuration(hold)),
               pod.name.str(),
               1};
  }

  bool Stopped(const Profile* profile) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      return entry.run.profile == profile && entry.service->vetoes() && entry.service->down();
    });
  }

  void Replan() {
    result_.runs.assign(input_.profiles.begin(), input_.profiles.end());
    std::erase_if(result_.runs, [&](const framework::ProfileRun& run) { return Stopped(run.profile); });
    for (const Entry& entry : entries_) {
      for (const auto& [uid, refusal] : entry.service->refusals()) {
        result_.observations->vetoes[entry.run.profile->name].try_emplace(
            uid, absl::StrCat("vetoed by ", entry.service->name(), ": ", refusal.reason));
      }
    }
    result_.plan = framework::MakePlan(
        {input_.cluster, result_.runs, input_.ledger, *result_.observations, input_.now, input_.horizon});
  }

  bool Refused(const Profile* profile, const model::Pod& pod) const {
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      return entry.run.profile == profile && entry.service->refusals().contains(pod.uid);
    });
  }

  // Returns whether the answers call for another plan.
  bool AskVetoes() {
    Subjects moves;
    std::vector<const Move*> asked_now;
    for (const Move& move : result_.plan.moves) {
      if (!vetoable_.contains(move.profile) || move.second_move || !asked_.insert(QuestionOf(move)).second) continue;
      const model::NodeIndex to = move.to.empty() ? model::kNoNode : input_.cluster.FindNode(move.to);
      moves[move.profile].push_back(Describe(move, *move.pod, to));
      asked_now.push_back(&move);
    }
    AskSideBySide(moves);

    // The next plan would try the refused pods' siblings a few at a time, so ask about them all now.
    Subjects siblings;
    bool stale = false;
    for (const Move* move : asked_now) {
      stale = stale || Stopped(move->profile);
      if (!Refused(move->profile, *move->pod)) continue;
      stale = true;
      if (!widened_.emplace(move->profile, move->workload.uid).second) continue;
      for (const model::Replicas* member : model::MembersOf(input_.cluster, *move->pod)) {
        for (const model::Pod* pod : member->pods) {
          if (!Refused(move->profile, *pod) && Selects(input_.cluster, *move->profile, *move->stage, *pod)) {
            siblings[move->profile].push_back(Describe(*move, *pod, model::kNoNode));
          }
        }
      }
    }
    AskSideBySide(siblings);
    return stale;
  }

  Subject Describe(const Move& move, const model::Pod& pod, model::NodeIndex to) const {
    Subject subject = SubjectOf(input_.cluster, pod);
    subject.to = to == model::kNoNode ? nullptr : input_.cluster.node(to);
    subject.plugin = move.stage->name;
    subject.reason = move.reason;
    return subject;
  }

  void AskSideBySide(const Subjects& subjects) {
    std::vector<std::jthread> calls;
    for (const Entry& entry : entries_) {
      const auto moves = subjects.find(entry.run.profile);
      if (moves == subjects.end() || !entry.service->vetoes() || entry.service->down()) continue;
      calls.emplace_back([this, service = entry.service, moves] { service->Veto(moves->second, stop_); });
    }
  }

  void WithholdUnapproved() {
    for (Move& move : result_.plan.moves) {
      if (!vetoable_.contains(move.profile) || move.second_move) continue;
      if (asked_.contains(QuestionOf(move)) && !Refused(move.profile, *move.pod)) continue;
      move.now = false;
      move.landings.clear();
      ++result_.unapproved;
      WakeAt(input_.now + kRetryUnapproved);
    }
  }

  void NoteProposedMoves() {
    for (const Move& move : result_.plan.moves) {
      const auto entry = std::ranges::find(entries_, move.stage, &Entry::stage);
      if (move.now && entry != entries_.end() && entry->run.enforcing) {
        planner_.loop_guard_.NoteMove(input_.cluster, *move.pod, input_.now);
      }
    }
  }

  void ReportHeld() {
    framework::Plan& plan = result_.plan;
    for (const auto& [key, blocked] : held_) {
      const auto profile = std::ranges::find(plan.profiles, blocked.profile, &framework::ProfileResult::profile);
      if (profile == plan.profiles.end()) continue;
      profile->blocked_pods += blocked.pods;
      if (plan.blocked.size() < framework::Plan::kMaxBlocked) plan.blocked.push_back(blocked);
    }
  }

  void ReportServices() {
    for (const framework::ProfileRun& run : input_.profiles) {
      if (Stopped(run.profile)) result_.plan.profiles.push_back({.profile = run.profile});
    }
    for (const Entry& entry : entries_) {
      const Service& service = *entry.service;
      if (service.down()) {
        result_.outages.push_back({entry.run.profile, service.vetoes(), service.DescribeFailure()});
        continue;
      }
      if (entry.stage != nullptr && entry.run.balancing) WakeAt(service.proposals_until());
      for (const auto& [uid, refusal] : service.refusals()) WakeAt(refusal.until);
    }
  }

  void WakeAt(absl::Time time) { result_.plan.wake_at = std::min(result_.plan.wake_at, time); }

  Planner& planner_;
  const framework::PassInput& input_;
  const std::stop_token stop_;
  std::vector<Entry> entries_;
  absl::flat_hash_set<const Profile*> vetoable_;
  absl::flat_hash_set<Question> asked_;
  absl::flat_hash_set<std::pair<const Profile*, model::Uid>> widened_;  // Workloads that were asked about whole.
  absl::btree_map<std::tuple<std::string, int, std::string>, framework::Blocked> held_;
  ConsultedPlan result_;
};

Planner::Planner(PlannerOptions options) : options_(std::move(options)) {}
Planner::~Planner() = default;

ConsultedPlan Planner::MakePlan(const framework::PassInput& input, const std::stop_token& stop) {
  if (std::ranges::any_of(input.profiles, CallsServices,
                          [](const auto& run) -> const Profile& { return *run.profile; })) {
    return Pass(*this, input, stop).Run();
  }
  services_.clear();
  return {.plan = framework::MakePlan(input), .runs = {input.profiles.begin(), input.profiles.end()}};
}

bool CallsServices(const Profile& profile) {
  return std::ranges::any_of(profile.spec->pipeline(), &api::PipelineEntry::has_remote);
}

}  // namespace evenkeel::rpc
