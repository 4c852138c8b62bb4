#include "internal/rpc/service.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "api/plugin/v1alpha1/plugin.pb.h"
#include "internal/kube/clock.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::rpc {
namespace {

constexpr size_t kBatchSize = 1000;
constexpr size_t kMaxProposals = 10'000;
constexpr absl::Duration kFirstProbeDelay = absl::Milliseconds(500);
constexpr absl::Duration kMaxProbeDelay = absl::Seconds(30);

absl::Duration AnswerLifetime(uint32_t ask_again_seconds) {
  return absl::Seconds(ask_again_seconds == 0 ? 30 : std::min(ask_again_seconds, 3600U));
}

}  // namespace

Service::Service(std::string profile, api::RemoteArgs args, const PlannerOptions& options)
    : profile_(std::move(profile)),
      args_(std::move(args)),
      options_(options),
      timeout_(framework::ToDuration(args_.timeout())),
      probe_delay_(kFirstProbeDelay) {}

bool Service::Serves(const api::RemoteArgs& args) const {
  return google::protobuf::util::MessageDifferencer::Equals(args, args_);
}

bool Service::vetoes() const { return std::ranges::count(args_.roles(), "Veto") > 0; }
bool Service::proposes() const { return std::ranges::count(args_.roles(), "Propose") > 0; }

void Service::BeginPass(absl::Time now, bool dry_run) {
  now_ = now;
  // What was said for a dry run must evict nothing.
  if (std::exchange(dry_run_, dry_run) != dry_run) ForgetAnswers();
  absl::erase_if(refusals_, [now](const auto& entry) { return entry.second.until <= now; });
  if (recovered_.exchange(false)) {
    prober_.join();
    failure_ = absl::OkStatus();
  }
}

void Service::ForgetAnswers() {
  proposals_.clear();
  proposals_until_ = absl::InfinitePast();
  refusals_.clear();
}

absl::Status Service::Connect() {
  if (channel_ == nullptr) {
    KUBE_ASSIGN_OR_RETURN(channel_, options_.dial(args_));
  }
  return absl::OkStatus();
}

template <typename Request, typename Response>
void Service::Ask(absl::Span<const Subject> subjects, const std::stop_token& stop,
                  const std::function<void(absl::Span<const Subject>, const Response&)>& on_answer) {
  ever_called_ = true;
  const absl::Duration deadline = kube::SystemClock().Uptime() + timeout_;
  do {
    const absl::Span<const Subject> batch = subjects.subspan(0, kBatchSize);
    subjects.remove_prefix(batch.size());
    Request request;
    wire::Caller& caller = *request.mutable_caller();
    caller.set_profile(profile_);
    caller.set_name(args_.name());
    *caller.mutable_parameters() = args_.parameters();
    caller.set_dry_run(dry_run_);
    AddSubjects(batch, request);

    Response response;
    absl::Status status = Connect();
    if (status.ok()) status = channel_->Call(request, response, deadline - kube::SystemClock().Uptime(), stop);
    if (!status.ok()) {
      // The probe repeats this very call: a service may well answer an empty one and still fail on real ones.
      caller.set_dry_run(true);
      return GoDown(status, [request, timeout = timeout_](Channel& channel, const std::stop_token& stop_probing) {
        Response ignored;
        return channel.Call(request, ignored, timeout, stop_probing);
      });
    }
    on_answer(batch, response);
  } while (!subjects.empty());
  probe_delay_ = kFirstProbeDelay;
}

void Service::Propose(absl::Span<const Subject> pods, const std::stop_token& stop) {
  proposals_.clear();
  proposals_until_ = absl::InfiniteFuture();
  Ask<wire::ProposeRequest, wire::ProposeResponse>(
      pods, stop, [this](absl::Span<const Subject> batch, const wire::ProposeResponse& response) {
        proposals_until_ = std::min(proposals_until_, now_ + AnswerLifetime(response.ask_again_seconds()));
        absl::flat_hash_map<model::Uid, const model::Pod*> offered;
        for (const Subject& subject : batch) offered[subject.pod->uid] = subject.pod;
        for (const wire::Proposal& proposal : response.proposals()) {
          const auto entry = offered.extract(model::Uid(proposal.uid()));
          if (entry.empty() || proposals_.size() == kMaxProposals) continue;
          const model::Pod& pod = *entry.mapped();
          proposals_.push_back({pod.ns, pod.name.str(), pod.uid, TidyReason(proposal.reason())});
        }
      });
}

void Service::Veto(absl::Span<const Subject> moves, const std::stop_token& stop) {
  Ask<wire::VetoRequest, wire::VetoResponse>(
      moves, stop, [this](absl::Span<const Subject> batch, const wire::VetoResponse& response) {
        for (const Subject& subject : batch) {
          const auto verdict = response.verdicts().find(subject.pod->uid.str());
          const bool judged = verdict != response.verdicts().end();
          if (judged && verdict->second.allow()) continue;
          refusals_[subject.pod->uid] = {judged ? TidyReason(verdict->second.reason()) : "it gave no verdict",
                                         now_ + AnswerLifetime(response.ask_again_seconds())};
        }
      });
}

void Service::GoDown(absl::Status failure, Probe probe) {
  failure_ = std::move(failure);
  ForgetAnswers();
  if (!options_.wake) return;
  prober_ = std::jthread([this, probe = std::move(probe)](const std::stop_token& stop) { ProbeUntilUp(probe, stop); });
}

void Service::ProbeUntilUp(const Probe& probe, const std::stop_token& stop) {
  while (kube::SystemClock().Sleep(probe_delay_, stop)) {
    probe_delay_ = std::min(2 * probe_delay_, kMaxProbeDelay);
    channel_.reset();  // The address may have moved, or the certificates have been renewed.
    if (Connect().ok() && probe(*channel_, stop).ok()) {
      recovered_ = true;
      options_.wake();
      return;
    }
  }
}

std::string Service::DescribeFailure() const {
  const std::string cause = absl::IsDeadlineExceeded(failure_) ? absl::StrCat("no answer within ", args_.timeout())
                            : absl::IsUnimplemented(failure_)  ? "it does not implement one of its roles"
                                                               : failure_.ToString();
  return absl::StrCat("plugin ", name(), " at ", args_.address(), " is down (", cause, "), so ",
                      vetoes() ? "the profile evicts nothing" : "it proposes nothing");
}

}  // namespace evenkeel::rpc
