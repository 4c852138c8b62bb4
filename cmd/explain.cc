#include "cmd/explain.h"

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "cmd/console.h"
#include "cmd/plan_preview.h"
#include "internal/kube/config.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::cmd {
namespace {

struct PodName {
  std::string ns;
  std::string name;
};

absl::StatusOr<std::string> ContextNamespace(const ExplainOptions& options) {
  const absl::StatusOr<kube::Config> config = kube::LoadConfig({options.kubeconfig, options.context});
  if (config.ok()) return config->default_namespace;
  if (options.kubeconfig.empty() && options.context.empty()) return "default";  // A dump needs no kubeconfig.
  return config.status();
}

absl::StatusOr<PodName> ParsePodName(const ExplainOptions& options) {
  const std::string text = absl::StrJoin(options.pod, "/");
  const std::vector<std::string> parts = absl::StrSplit(text, '/');
  const bool typed = parts.size() == 2 && (parts[0] == "pod" || parts[0] == "pods" || parts[0] == "po");
  if (parts.size() > 2 || std::ranges::count(parts, "") > 0 || (options.pod.size() > 1 && !typed)) {
    return absl::InvalidArgumentError(absl::StrCat("\"", absl::StrJoin(options.pod, " "),
                                                   "\" does not name one pod; use NAME, pod/NAME or NAMESPACE/NAME"));
  }
  if (parts.size() == 1 || typed) {
    const absl::StatusOr<std::string> ns = options.ns.empty() ? ContextNamespace(options) : options.ns;
    if (!ns.ok()) return ns.status();
    return PodName{*ns, parts.back()};
  }
  if (!options.ns.empty() && options.ns != parts[0]) {
    return absl::InvalidArgumentError(absl::StrCat(text, " is not in --namespace ", options.ns,
                                                   "; explain takes a pod as NAME, pod/NAME or NAMESPACE/NAME"));
  }
  return PodName{parts[0], parts[1]};
}

// Points to a pod of that name in another namespace, or to one of the workload of that name.
std::string NotFound(const model::Cluster& cluster, const PodName& wanted) {
  const model::Pod* nearest = nullptr;
  cluster.ForEachPod([&](const model::Pod& pod) {
    if (pod.name != wanted.name && model::WorkloadOf(cluster, pod).name != wanted.name) return;
    if (nearest == nullptr || model::NameOrder(&pod, nearest)) nearest = &pod;
  });
  return absl::StrCat("pod \"", wanted.name, "\" not found in namespace \"", wanted.ns, "\"",
                      nearest == nullptr ? "" : absl::StrCat("; did you mean ", nearest->Key(), "?"));
}

}  // namespace

int Explain(const ExplainOptions& options) {
  const absl::StatusOr<PodName> name = ParsePodName(options);
  if (!name.ok()) return Fail(name.status().message());
  absl::StatusOr<Preview> preview = LoadPreview(options);
  if (!preview.ok()) return Fail(preview.status().message());
  const absl::Cleanup leave = [&] { LeaveToExit(*preview); };
  const model::Cluster& cluster = preview->snapshot.cluster;
  const model::Pod* pod = cluster.FindPod(model::Symbol(name->ns), name->name);
  if (pod == nullptr) return Fail(NotFound(cluster, *name));

  // Explain makes a plan of its own, so one before it is only for the services' answers.
  if (std::ranges::any_of(preview->profiles, [](const auto& profile) { return rpc::CallsServices(*profile); })) {
    rpc::ConsultedPlan consulted = MakePreviewPlan(*preview);
    preview->runs = std::move(consulted.runs);
    if (consulted.observations) preview->observations = *std::move(consulted.observations);
  }
  const framework::Explanation explanation = framework::Explain(preview->Input(), *pod);
  return Print(report::Render(
      report::ExplainReport{cluster, *pod, explanation, preview->assumptions, preview->warnings}, StyleFor(options)));
}

}  // namespace evenkeel::cmd
