#include "cmd/plan_preview.h"

#include <unistd.h>

#include <optional>

#include "absl/strings/match.h"
#include "cmd/console.h"
#include "cmd/plan_gaps.h"
#include "cmd/plan_profiles.h"
#include "controllers/standing.h"
#include "internal/cache/load.h"
#include "internal/eviction/tracker.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/url.h"
#include "internal/load/source.h"
#include "internal/rehearsal/rehearsal.h"
#include "internal/report/page.h"

namespace evenkeel::cmd {
namespace {

bool IsTerminal(int descriptor) { return isatty(descriptor) == 1 && kube::ProcessEnvironment("TERM") != "dumb"; }

// Overwrites the line before, and leaves the cursor at its start. Empty text clears it.
void Progress(absl::string_view text) {
  if (IsTerminal(STDERR_FILENO)) absl::FPrintF(stderr, "\033[K%s\r", text);
}

absl::StatusOr<std::optional<model::Selector>> ParseNodeFlag(absl::string_view flag, const std::string& text) {
  if (text.empty()) return std::nullopt;
  const absl::StatusOr<model::Selector> selector = model::Selector::Parse(text);
  KUBE_RETURN_IF_ERROR(kube::Annotate(selector.status(), flag));
  return *selector;
}

absl::Status NoNodeMatches(absl::string_view flag, absl::string_view selector) {
  return absl::InvalidArgumentError(absl::StrCat(flag, ": no node has labels that match \"", selector,
                                                 "\"; one node is kubernetes.io/hostname=NAME"));
}

class PreviewLoader {
 public:
  explicit PreviewLoader(const PreviewOptions& options) : options_(options) {}

  absl::StatusOr<Preview> Load() && {
    KUBE_RETURN_IF_ERROR(ParseFlags());
    // Files first: their mistakes should show before a long read of the cluster.
    if (!options_.files.empty()) {
      KUBE_ASSIGN_OR_RETURN(set_, ProfilesFromFiles(options_.files, options_.skip_remote));
    }
    KUBE_RETURN_IF_ERROR(options_.snapshot.empty() ? ReadCluster() : ReadDump());
    preview_.profiles = set_.active;
    for (const auto& profile : set_.active) {
      preview_.runs.push_back({profile.get()});
      if (const auto missing = controllers::MissingReference(*profile, preview_.snapshot.cluster)) {
        Incomplete(absl::StrCat("profile ", profile->name, " cannot run: ", missing->message));
      }
    }
    for (const std::string& problem : set_.broken) Incomplete(problem);
    if (options_.at.empty()) preview_.now = absl::Now();
    NoteWindows();
    if (options_.files.empty()) ReadLedger();
    MeasureLoad();
    KUBE_RETURN_IF_ERROR(Rehearse());
    return std::move(preview_);
  }

 private:
  absl::Status ParseFlags() {
    if (std::ranges::count(options_.files, "-") + (options_.snapshot == "-" ? 1 : 0) > 1) {
      return absl::InvalidArgumentError("standard input (-) can be read only once");
    }
    if (!options_.at.empty() && (!absl::ParseTime(absl::RFC3339_full, options_.at, &preview_.now, nullptr) ||
                                 absl::StrContains(options_.at, "infinite"))) {
      return absl::InvalidArgumentError("--at: \"" + options_.at + "\" is not a time like 2027-01-31T08:00:00Z");
    }
    KUBE_ASSIGN_OR_RETURN(without_, ParseNodeFlag("--without-nodes", options_.without_nodes));
    KUBE_ASSIGN_OR_RETURN(with_ready_, ParseNodeFlag("--with-ready-nodes", options_.with_ready_nodes));
    return absl::OkStatus();
  }

  absl::Status UseInstalledProfiles(const std::vector<kube::CustomObject>& policies,
                                    const std::vector<kube::CustomObject>& profiles, absl::string_view source) {
    if (profiles.empty()) {
      return absl::NotFoundError(absl::StrCat(
          source, " has no DeschedulingProfile; give one with -f FILE, or a kubernetes-sigs/descheduler policy"));
    }
    KUBE_ASSIGN_OR_RETURN(set_, ProfilesFromObjects(policies, profiles, options_.skip_remote));
    return absl::OkStatus();
  }

  model::Kinds NeededKinds() const {
    model::Kinds kinds = {model::Kind::kPod, model::Kind::kNode};
    for (const auto& profile : set_.active) kinds |= profile->kinds;
    return kinds;
  }

  absl::Status ReadDump() {
    Progress("Reading the dump...");
    absl::StatusOr<kube::Snapshot> dump = kube::LoadSnapshot(options_.snapshot);
    Progress("");
    KUBE_ASSIGN_OR_RETURN(preview_.snapshot, std::move(dump));
    const kube::Snapshot& snapshot = preview_.snapshot;
    if (!snapshot.kinds.Has(model::Kind::kNode)) {
      return absl::InvalidArgumentError(options_.snapshot + " has no nodes; a full dump is: " + DumpCommand());
    }
    if (options_.files.empty()) {
      KUBE_RETURN_IF_ERROR(UseInstalledProfiles(snapshot.policies, snapshot.profiles, options_.snapshot));
    }
    const std::vector<Gap> gaps = DumpGaps(snapshot, NeededKinds());
    for (const Gap& gap : gaps) {
      Warn(preview_.warnings, gap.warning);
      preview_.complete &= !gap.certain;
    }
    if (!gaps.empty()) Note("the cluster may have none; a full dump is: " + DumpCommand());
    return absl::OkStatus();
  }

  absl::Status ReadCluster() {
    KUBE_ASSIGN_OR_RETURN(const kube::Config config, kube::LoadConfig({options_.kubeconfig, options_.context}));
    KUBE_ASSIGN_OR_RETURN(const kube::Url server, kube::ParseUrl(config.endpoint.url));
    return kube::Annotate(ReadServer(config), server.Authority());
  }

  absl::Status ReadServer(const kube::Config& config) {
    KUBE_ASSIGN_OR_RETURN(client_, kube::Client::Connect(config));
    if (options_.files.empty()) {
      KUBE_ASSIGN_OR_RETURN(const auto policies, cache::ListCustom(*client_, kube::CustomKind::kPolicy));
      KUBE_ASSIGN_OR_RETURN(const auto profiles, cache::ListCustom(*client_, kube::CustomKind::kProfile));
      KUBE_RETURN_IF_ERROR(UseInstalledProfiles(policies, profiles, "the cluster"));
    }
    const cache::LoadOptions reporting{
        .on_forbidden =
            [this](model::Kind kind, const std::string& message) {
              Progress("");
              Incomplete(absl::StrCat("cannot list ", kube::InfoOf(kind).resource.plural, ", so ", WithoutKind(kind),
                                      ": ", message));
            },
        .on_progress = [](absl::string_view resource,
                          size_t count) { Progress(absl::StrCat("Reading ", resource, ": ", count)); }};
    absl::StatusOr<kube::Snapshot> snapshot = cache::Load(*client_, NeededKinds(), reporting);
    Progress("");
    KUBE_ASSIGN_OR_RETURN(preview_.snapshot, std::move(snapshot));
    return absl::OkStatus();
  }

  void NoteWindows() const {
    for (const api::DeschedulingPolicy& policy : set_.policies) {
      if (policy.spec().windows().empty()) continue;
      Note("policy " + policy.metadata().name() + " evicts only in its windows; this is the plan for an open one");
    }
  }

  void ReadLedger() {
    preview_.ledger = eviction::ReadLedger(preview_.snapshot.cluster, set_.policies, preview_.now);
    if (const size_t open = preview_.ledger.open_moves.size(); open > 0) {
      Note("the operator has " + report::Count(open, "move") + " under way; this plan is for what remains");
    }
  }

  void MeasureLoad() {
    for (const auto& profile : set_.active) {
      for (const framework::Stage& stage : profile->stages) {
        if (!stage.traits.load) continue;
        const std::pair key(profile->policy->name, *stage.traits.load);
        if (preview_.observations.loads.contains(key)) continue;
        absl::StatusOr<framework::LoadReport> report = Measure(*profile->policy, *stage.traits.load);
        if (report.ok()) {
          preview_.observations.loads[key] = *std::move(report);
        } else {
          Incomplete(absl::StrCat("profile ", profile->name, ": ", stage.name,
                                  " moves nothing without measured load: ", report.status().message()));
        }
      }
    }
  }

  absl::StatusOr<framework::LoadReport> Measure(const framework::Policy& policy, const framework::LoadQuery& query) {
    if (client_ == nullptr) return absl::FailedPreconditionError("a dump has none");
    KUBE_ASSIGN_OR_RETURN(const load::Provider provider, load::ProviderFor(*policy.spec, query));
    return load::MeasureOnce({.client = client_.get(), .own_namespace = options_.operator_namespace}, provider);
  }

  absl::Status Rehearse() {
    if (!with_ready_ && !without_) return absl::OkStatus();
    model::Cluster& cluster = preview_.snapshot.cluster;
    // Long enough ago that nothing waits for it any more.
    absl::Time since = preview_.now;
    for (const auto& profile : set_.active) {
      const framework::Policy& policy = *profile->policy;
      since = std::min(since, preview_.now - std::max(policy.outage_grace, policy.limits.min_ready_time));
    }
    since -= absl::Minutes(1);

    if (with_ready_) {
      const rehearsal::Outcome outcome = rehearsal::RecoverNodes(cluster, *with_ready_, since);
      if (outcome.nodes == 0) return NoNodeMatches("--with-ready-nodes", options_.with_ready_nodes);
      preview_.assumptions.push_back(
          absl::StrCat(report::Count(outcome.nodes, "node"), " with ", options_.with_ready_nodes, " came back."));
    }
    if (without_) {
      const rehearsal::Outcome outcome = rehearsal::FailNodes(cluster, *without_, since);
      if (outcome.nodes == 0) return NoNodeMatches("--without-nodes", options_.without_nodes);
      preview_.assumptions.push_back(absl::StrCat(report::Count(outcome.nodes, "node"), " with ",
                                                  options_.without_nodes, " went down with ",
                                                  report::Count(outcome.pods, "pod"), ", and controllers made ",
                                                  report::Count(outcome.replaced, "replacement"), "."));
    }
    const int started = rehearsal::StartPendingPods(
        cluster, set_.active.empty() ? placement::SchedulerConfig() : set_.active.front()->policy->scheduler, since);
    const int64_t stuck = std::ranges::count_if(cluster.PodsOn(model::kNoNode), &model::Pod::live);
    if (started + stuck > 0) {
      absl::StrAppend(&preview_.assumptions.back(), " The scheduler placed ", started, " of ",
                      report::Count(started + stuck, "Pending pod"), ".");
    }
    return absl::OkStatus();
  }

  void Incomplete(std::string warning) {
    Warn(preview_.warnings, std::move(warning));
    preview_.complete = false;
  }

  const PreviewOptions& options_;
  std::optional<model::Selector> without_;
  std::optional<model::Selector> with_ready_;
  ProfileSet set_;
  std::unique_ptr<kube::Client> client_;  // Null for a dump.
  Preview preview_;
};

}  // namespace

absl::StatusOr<Preview> LoadPreview(const PreviewOptions& options) { return PreviewLoader(options).Load(); }

void LeaveToExit(Preview& preview) {
  static auto* const left = new std::vector<model::Cluster>;
  left->push_back(std::move(preview.snapshot.cluster));
}

rpc::ConsultedPlan MakePreviewPlan(Preview& preview) {
  Progress("Planning...");
  rpc::ConsultedPlan consulted = rpc::Planner({.dry_run = true}).MakePlan(preview.Input());
  Progress("");
  for (const rpc::Outage& outage : consulted.outages) {
    Warn(preview.warnings,
         absl::StrCat("profile ", outage.profile->name, ": ", outage.message, "; --skip-remote plans without it"));
    preview.complete = false;
  }
  if (consulted.unapproved > 0) {
    Warn(preview.warnings, "veto plugins have yet to judge " + report::Count(consulted.unapproved, "move"));
  }
  if (consulted.plan.blocked.size() >= framework::Plan::kMaxBlocked) {
    Warn(preview.warnings,
         "the list of what is blocked stops at " + report::Count(framework::Plan::kMaxBlocked, "case"));
  }
  return consulted;
}

void Warn(std::vector<std::string>& warnings, std::string text) {
  absl::FPrintF(stderr, "warning: %s\n", Printable(text));
  warnings.push_back(std::move(text));
}

report::Style StyleFor(const PreviewOptions& options) {
  using report::Format;
  return {
      .format = options.output == "json" ? Format::kJson : (options.output == "yaml" ? Format::kYaml : Format::kTable),
      .color = IsTerminal(STDOUT_FILENO) && kube::ProcessEnvironment("NO_COLOR").empty(),
      .all = options.all || options.output == "wide"};
}

}  // namespace evenkeel::cmd
