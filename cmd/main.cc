// The command line. CLI11 is slow to compile, so only this file includes it: each command gets a plain struct.
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "cmd/console.h"
#include "cmd/convert.h"
#include "cmd/explain.h"
#include "cmd/kubectl_style.h"
#include "cmd/plan.h"
#include "cmd/run.h"

namespace evenkeel::cmd {
namespace {

// Adds a command that, when chosen, runs on its options and leaves its exit code in `code`.
template <typename Options>
std::pair<CLI::App*, Options*> AddCommand(CLI::App& app, const std::string& name, const std::string& summary,
                                          int (*run)(const Options&), int& code) {
  auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, summary);
  command->callback([options, run, &code] { code = run(*options); });
  return {command, options.get()};
}

void AddRun(CLI::App& app, int& code) {
  const auto [command, options] = AddCommand(app, "run", "Run the operator", Run, code);
  command->option_defaults()->always_capture_default();
  command->add_option("--kubeconfig", options->kubeconfig,
                      "The kubeconfig file; else KUBECONFIG, the pod's service account, or ~/.kube/config");
  command->add_option("--context", options->context, "The kubeconfig's context to use");
  command->add_flag("--leader-elect", options->leader_elect, "Evict only while holding a Lease, and else stand by");
  command->add_option("--leader-elect-resource-namespace", options->lease_namespace,
                      "The Lease's namespace; else the pod's own, or the context's");
  command->add_option("--leader-elect-resource-name", options->lease_name, "The Lease's name");
  command->add_option("--leader-elect-lease-duration", options->lease_duration,
                      "How long a standby waits for a silent leader");
  command->add_option("--leader-elect-renew-deadline", options->renew_deadline,
                      "How long the leader acts after a renewal");
  command->add_option("--leader-elect-retry-period", options->retry_period, "How often to renew or try for the Lease");
  command->add_option("--metrics-bind-address", options->metrics_address, "Where to serve /metrics; 0 turns it off");
  command->add_option("--health-probe-bind-address", options->probe_address,
                      "Where to serve /healthz and /readyz; 0 turns them off");
  command->add_option("--log-format", options->log_format, "text or json");
  command->add_option("--log-level", options->log_level, "debug, info, warning or error");
  command->add_option("--kube-api-qps", options->requests_per_second, "The steady rate of requests to the API server")
      ->check(CLI::Range(1.0, 100000.0));
  command->add_option("--kube-api-burst", options->burst, "How many requests may come at once above that rate")
      ->check(CLI::Range(1, 100000));
  command->footer(R"(It evicts nothing until a DeschedulingPolicy has mode Enforce.

Examples:
  # Run against the current context, from your own machine
  evenkeel run --metrics-bind-address=0 --health-probe-bind-address=0

  # Run as one of several replicas
  evenkeel run --leader-elect --log-format=json)");
}

void AddConvert(CLI::App& app, int& code) {
  const auto [command, options] =
      AddCommand(app, "convert", "Turn a kubernetes-sigs/descheduler policy into Evenkeel's resources", Convert, code);
  command
      ->add_option("FILE", options->file,
                   "A DeschedulerPolicy, its ConfigMap, Helm values or a KubeDescheduler; - for standard input")
      ->required();
  command->add_option("--mode", options->mode, "The converted policy's mode")
      ->transform(CLI::IsMember({"DryRun", "Enforce", "Suspended"}, CLI::ignore_case))
      ->capture_default_str();
  command->footer(R"(The resources go to standard output, and notes on what will differ to standard error.

Examples:
  # Try the policy that upstream runs today, without evicting anything
  kubectl -n kube-system get configmap descheduler -o yaml | evenkeel convert - | kubectl apply -f -

  # Convert a chart's values for good
  evenkeel convert --mode Enforce values.yaml > evenkeel.yaml)");
}

void AddPreviewOptions(CLI::App& command, PreviewOptions& options) {
  command
      .add_option(
          "-f,--filename", options.files,
          "Policies and profiles, or anything that convert reads, in place of the cluster's; - for standard input")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--snapshot", options.snapshot, "Read a dump from kubectl get -o json or -o yaml, not a cluster")
      ->type_name("FILE");
  command.add_option("--kubeconfig", options.kubeconfig, "The kubeconfig to use")->type_name("FILE");
  command.add_option("--context", options.context, "The kubeconfig's context to use")->type_name("NAME");
  command.add_option("--without-nodes", options.without_nodes, "Rehearse an outage of the nodes with these labels")
      ->type_name("SELECTOR");
  command
      .add_option("--with-ready-nodes", options.with_ready_nodes,
                  "Rehearse the recovery of the nodes with these labels")
      ->type_name("SELECTOR");
  command.add_option("--at", options.at, "Judge ages as at this time (RFC 3339), not now")->type_name("TIME");
  command.add_flag("--skip-remote", options.skip_remote, "Plan without the profiles' gRPC plugins");
  command.add_option("--operator-namespace", options.operator_namespace, "Where a policy's Prometheus token is kept")
      ->type_name("NAME")
      ->capture_default_str();
  command.add_option("-o,--output", options.output, "The format; wide is table with --all")
      ->transform(CLI::IsMember({"table", "wide", "json", "yaml"}, CLI::ignore_case))
      ->type_name("FORMAT")
      ->capture_default_str();
  command.add_flag("--all", options.all, "Leave nothing out of the table, however long it gets");
}

void AddPlan(CLI::App& app, int& code) {
  const auto [command, options] =
      AddCommand(app, "plan", "Show what would be evicted, and what is blocked", Plan, code);
  AddPreviewOptions(*command, *options);
  CLI::Option* ns = command->add_option("-n,--namespace", options->ns, "List only this namespace's part of the plan");
  ns->type_name("NAME");
  command->add_flag("-A,--all-namespaces")->description("List every namespace, which is the default")->excludes(ns);
  command->add_flag("--detailed-exitcode", options->detailed_exitcode,
                    "Exit with 0 for no evictions, 2 for some, and 1 for an error or an incomplete plan");
  command->footer(
      R"(It only reads, and needs nothing installed in the cluster. Profiles in DryRun are planned as if enforcing.

Examples:
  # What would the cluster's own profiles do?
  evenkeel plan

  # Try a profile, or a kubernetes-sigs/descheduler policy, before installing anything
  evenkeel plan -f zone-spread.yaml

  # What will happen when zone c comes back?
  evenkeel plan --with-ready-nodes topology.kubernetes.io/zone=c

  # Work offline
  evenkeel plan --snapshot cluster.json -f zone-spread.yaml -o json)");
}

void AddExplain(CLI::App& app, int& code) {
  const auto [command, options] = AddCommand(app, "explain", "Say why a pod would or would not move", Explain, code);
  command->add_option("POD", options->pod, "NAME, pod/NAME or NAMESPACE/NAME")->required()->type_name("");
  command->add_option("-n,--namespace", options->ns, "The pod's namespace; by default the kubeconfig context's")
      ->type_name("NAME");
  AddPreviewOptions(*command, *options);
  command->footer(R"(It only reads, and takes its cluster and profiles as plan does.

Examples:
  # Why does this pod stay where it is?
  evenkeel explain -n shop web-7d4b9c6f5-x2x8k

  # What would this profile make of it, in a dump?
  evenkeel explain shop/web-7d4b9c6f5-x2x8k --snapshot cluster.json -f zone-spread.yaml)");
}

int Main(int argc, char** argv) {
  const std::string program = ProgramName(argv[0]);
  CLI::App app(
      "Evenkeel rebalances Kubernetes pods, and evicts one only when its replacement will land somewhere better.",
      program);
  app.set_version_flag("--version", "evenkeel " EVENKEEL_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  int code = 0;
  AddRun(app, code);
  AddPlan(app, code);
  AddExplain(app, code);
  AddConvert(app, code);
  app.footer("Use \"" + program + " COMMAND --help\" for a command's options and examples.");
  std::vector<std::string> commands;
  for (CLI::App* command : app.get_subcommands(nullptr)) {
    commands.push_back(command->get_name());
    // An unset shell variable must not quietly stand for the current cluster, or for no rehearsal.
    for (CLI::Option* option : command->get_options()) {
      if (option->get_expected_min() == 0) continue;
      option->check(
          [](const std::string& value) { return absl::StripAsciiWhitespace(value).empty() ? "needs a value" : ""; });
    }
    command->footer(absl::StrReplaceAll(command->get_footer(), {{" evenkeel ", " " + program + " "}}));
  }
  std::vector<std::string> args = NormalizeArguments({argv + 1, argv + argc}, commands);
  if (!args.empty() && !args.front().starts_with('-') && std::ranges::count(commands, args.front()) == 0) {
    return Fail("unknown command \"" + args.front() + "\"; the commands are " + absl::StrJoin(commands, ", "));
  }
  std::ranges::reverse(args);  // As CLI11 takes them.
  try {
    app.parse(args);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    return Fail(std::string(error.what()) + "; see \"" + program + " " + command + "--help\"");
  }
  return app.get_subcommands().empty() ? Print(app.help()) : code;
}

}  // namespace
}  // namespace evenkeel::cmd

int main(int argc, char** argv) {
  // Otherwise each reader's thread gets a heap of its own, and what it frees there is of no use to the planner.
  mallopt(M_ARENA_MAX, 1);
  return evenkeel::cmd::Main(argc, argv);
}
