// Measures whole processes, Evenkeel's and upstream's, on seeded clusters behind a real API server.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "e2e/bench/commands.h"
#include "e2e/bench/imbalance.h"
#include "e2e/bench/operator_runs.h"
#include "e2e/bench/pipelines.h"
#include "e2e/bench/stage.h"

namespace evenkeel::bench {
namespace {

struct Options {
  std::vector<int> sizes = {100, 1000, 5000};
  std::vector<std::string> shapes = {"zone-back"};
  uint64_t seed = 1;
  std::set<std::string> steps = {"convert", "load", "plan", "explain", "dump", "run", "peer", "recovery", "growth"};
  std::vector<int> recovery_sizes = {100};
  std::set<std::string> pipelines;
  std::string peer;
  std::string save_peer;
  std::string reuse_peer;
};

// The measurements of one cluster.
class Round {
 public:
  Round(const Options& options, const Shape& shape, int nodes, Table& table)
      : options_(options), blueprint_(Draw(shape, nodes, options.seed)), table_(table) {
    table.SetCluster(absl::StrCat(shape.name, ", ", nodes, " nodes, seed ", options.seed));
    table.Note("at the start", Measure(blueprint_).ToString());
  }

  void MeasureProcesses() {
    std::optional<Figure> load;
    std::optional<Figure> plan;
    if (Wants("load")) table_.Add("load", load.emplace(TimePlan(blueprint_, PolicyFile("nothing"), Live())));
    if (Wants("plan")) table_.Add("plan", plan.emplace(TimePlan(blueprint_, PolicyFile("seven-plugins"), Live())));
    if (Wants("explain")) table_.Add("explain", TimeExplain(blueprint_, Live()));
    if (Wants("dump")) {
      const e2e::TempDir dir;
      WriteDump(blueprint_, dir / "dump.json");
      table_.Add("plan from a dump",
                 TimePlan(blueprint_, PolicyFile("seven-plugins"), {"--snapshot", dir / "dump.json"}));
    }
    if (Wants("run")) MeasureOperator(blueprint_, Plane(), table_);
    if (!Wants("peer")) return;
    if (load) Compare("upstream: load", "nothing", *load);
    if (plan) Compare("upstream: pass", "seven-plugins", *plan);
  }

  // Plans with each pipeline. `smaller` is this function's result for a smaller cluster, if there is one.
  std::vector<Figure> MeasureGrowth(const std::vector<Figure>& smaller) {
    const e2e::TempDir dir;
    std::vector<Figure> figures;
    for (const auto& [name, text] : Pipelines()) {
      if (!options_.pipelines.contains(name)) continue;
      e2e::WriteFile(dir / "policy.yaml", text);
      // A short run is the noisier one, so it is the median of three.
      std::vector<Figure> runs(smaller.empty() ? 3 : 1);
      for (Figure& run : runs) run = TimePlan(blueprint_, dir / "policy.yaml", Live());
      std::ranges::sort(runs, {}, &Figure::cpu_seconds);
      Figure figure = std::move(runs[runs.size() / 2]);
      if (!smaller.empty()) {
        const double factor = figure.cpu_seconds / smaller.at(figures.size()).cpu_seconds;
        figure.result = absl::StrFormat("%.1f times the CPU; %s", factor, figure.result);
      }
      table_.Add("plan: " + name, figures.emplace_back(std::move(figure)));
    }
    return figures;
  }

  void MeasureRecovery() {
    table_.Note("recovery", RecoverWithEvenkeel(blueprint_));
    if (!options_.peer.empty()) table_.Note("upstream: recovery", RecoverWithPeer(blueprint_, options_.peer));
  }

 private:
  bool Wants(const std::string& step) const { return options_.steps.contains(step); }

  e2e::ControlPlane& Plane() {
    if (!plane_) plane_ = Stage(blueprint_, Detail::kFull);
    return *plane_;
  }

  e2e::Args Live() { return {"--kubeconfig", Plane().Kubeconfig()}; }

  void Compare(const std::string& work, const std::string& policy, const Figure& ours) {
    const std::string name = absl::StrCat(table_.cluster(), ", ", work);
    std::optional<Figure> theirs = options_.reuse_peer.empty() ? std::nullopt : SavedFigure(options_.reuse_peer, name);
    if (theirs) {
      table_.Add(work + " (from an earlier run)", *theirs);
    } else if (!options_.peer.empty()) {
      table_.Add(work, theirs.emplace(TimePeer(blueprint_, options_.peer, Plane(), policy)));
      if (!options_.save_peer.empty()) SaveFigure(options_.save_peer, name, *theirs);
    }
    if (!theirs) return;
    table_.Note(work + " over ours",
                absl::StrFormat("%.1f times the CPU, %.1f times the memory", theirs->cpu_seconds / ours.cpu_seconds,
                                theirs->peak_mib / ours.peak_mib));
  }

  const Options& options_;
  const Blueprint blueprint_;
  Table& table_;
  std::unique_ptr<e2e::ControlPlane> plane_;
};

void MeasureAll(const Options& options) {
  Table table;
  if (options.steps.contains("convert")) table.Add("convert", TimeConvert());
  const std::set<int> growth_sizes = options.steps.contains("growth") ? std::set{500, 5000} : std::set<int>();
  std::set<int> sizes = growth_sizes;
  sizes.insert(options.sizes.begin(), options.sizes.end());
  for (const std::string& shape : options.shapes) {
    std::vector<Figure> smaller;
    for (const int nodes : sizes) {
      // A large cluster takes minutes to set up, so one serves both. Growth goes first, as it changes nothing.
      Round round(options, *FindShape(shape), nodes, table);
      if (growth_sizes.contains(nodes)) smaller = round.MeasureGrowth(smaller);
      if (std::ranges::count(options.sizes, nodes) > 0) round.MeasureProcesses();
    }
  }
  if (!options.steps.contains("recovery")) return;
  for (const int nodes : options.recovery_sizes) Round(options, Shapes().front(), nodes, table).MeasureRecovery();
}

int Main(int argc, char** argv) {
  Options options;
  std::vector<std::string> shapes;
  for (const Shape& shape : Shapes()) shapes.push_back(shape.name);
  for (const auto& [name, text] : Pipelines()) options.pipelines.insert(name);
  const CLI::Range sizes(30, 5000);

  CLI::App app("Measures Evenkeel, and upstream beside it, on seeded clusters behind a real API server.");
  app.option_defaults()->delimiter(',')->always_capture_default();
  app.add_option("--sizes", options.sizes, "Numbers of nodes")->check(sizes);
  app.add_option("--shapes", options.shapes, "Shapes of cluster")->check(CLI::IsMember(shapes));
  app.add_option("--seed", options.seed, "The clusters' seed");
  app.add_option("--steps", options.steps, "What to measure")->check(CLI::IsMember(options.steps));
  app.add_option("--recovery-sizes", options.recovery_sizes, "Numbers of nodes for the recovery")->check(sizes);
  app.add_option("--pipelines", options.pipelines, "Those whose growth to measure")
      ->check(CLI::IsMember(options.pipelines));
  app.add_option("--peer", options.peer, "Upstream's binary")->check(CLI::ExistingFile);
  app.add_option("--save-peer", options.save_peer, "Add upstream's figures to this file");
  app.add_option("--reuse-peer", options.reuse_peer, "Take upstream's figures from this file where it has them")
      ->check(CLI::ExistingFile);
  CLI11_PARSE(app, argc, argv);
  MeasureAll(options);
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace evenkeel::bench

int main(int argc, char** argv) {
  try {
    return evenkeel::bench::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return EXIT_FAILURE;
  }
}
