#include "cmd/plan.h"

#include "absl/cleanup/cleanup.h"
#include "cmd/console.h"
#include "cmd/plan_preview.h"

namespace evenkeel::cmd {

int Plan(const PlanOptions& options) {
  absl::StatusOr<Preview> preview = LoadPreview(options);
  if (!preview.ok()) return Fail(preview.status().message());
  const absl::Cleanup leave = [&] { LeaveToExit(*preview); };
  const model::Cluster& cluster = preview->snapshot.cluster;
  const model::Symbol ns(options.ns);
  if (!ns.empty() && std::ranges::count(cluster.PodNamespaces(), ns) == 0) {
    Warn(preview->warnings, "namespace " + options.ns + " has no pods");
  }

  const rpc::ConsultedPlan consulted = MakePreviewPlan(*preview);
  report::PlanReport report = report::Summarize(cluster, consulted.plan, ns);
  report.assumptions = preview->assumptions;
  report.complete = preview->complete;
  report.warnings = preview->warnings;
  int code = 0;
  report::Render(report, StyleFor(options), [&](absl::string_view piece) {
    if (code == 0) code = Print(piece);
  });
  if (code != 0 || !options.detailed_exitcode) return code;
  // A pipeline must not take a plan with a hole in it for a balanced cluster.
  if (!preview->complete) return 1;
  return report.moves.empty() ? 0 : 2;
}

}  // namespace evenkeel::cmd
