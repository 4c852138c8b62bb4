// The command line. CLI11 is slow to compile, so only this file includes it: each command gets a plain struct.
#include <CLI/CLI.hpp>
#include <memory>

#include "cmd/console.h"
#include "cmd/convert.h"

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

int Main(int argc, char** argv) {
  CLI::App app(
      "Evenkeel rebalances Kubernetes pods, and evicts one only when its replacement will land somewhere better.",
      "evenkeel");
  app.set_version_flag("--version", "evenkeel " EVENKEEL_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  int code = 0;
  AddConvert(app, code);
  app.footer("Use \"evenkeel COMMAND --help\" for a command's options and examples.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    return Fail(std::string(error.what()) + "; see \"evenkeel " + command + "--help\"");
  }
  return app.get_subcommands().empty() ? Print(app.help()) : code;
}

}  // namespace
}  // namespace evenkeel::cmd

int main(int argc, char** argv) { return evenkeel::cmd::Main(argc, argv); }
