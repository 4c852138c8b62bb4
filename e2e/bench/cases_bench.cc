// Google Benchmark cases, named CASE/SHAPE/NODES. $SIZES ("500,5000") and $SEED (1) choose the clusters.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "e2e/bench/imbalance.h"
#include "e2e/bench/pipelines.h"
#include "e2e/bench/stage.h"
#include "internal/convert/convert.h"
#include "internal/framework/plan.h"
#include "internal/kube/client.h"
#include "internal/kube/decoder.h"
#include "internal/kube/snapshot.h"
#include "internal/placement/scheduler.h"
#include "internal/plugins/builtin.h"
#include "internal/testing/setting.h"

namespace evenkeel::bench {
namespace {

template <typename T>
T Must(absl::StatusOr<T> value) {
  if (!value.ok()) throw e2e::HarnessError(value.status().ToString());
  return *std::move(value);
}

uint64_t Seed() { return testing::Setting("SEED", 1); }

struct Loaded {
  Blueprint blueprint;
  model::Cluster cluster;
};

// The cases of one cluster run in a row, so only the latest is kept.
const Loaded& Load(const Shape& shape, int nodes) {
  static std::unique_ptr<Loaded> loaded;
  if (loaded && loaded->blueprint.shape.name == shape.name && std::ssize(loaded->blueprint.nodes) == nodes) {
    return *loaded;
  }
  loaded = std::make_unique<Loaded>();
  loaded->blueprint = Draw(shape, nodes, Seed());
  ForEachManifest(loaded->blueprint, Detail::kLean, [](const std::string&, const std::string& json) {
    loaded->cluster.Apply(Must(kube::ParseObject(json)));
  });
  return *loaded;
}

std::shared_ptr<const framework::Profile> Compile(const std::string& text) {
  const convert::Resources resources = Must(convert::Convert({"the benchmark's policy", text}));
  framework::Registry registry;
  if (const absl::Status status = plugins::RegisterBuiltins(registry); !status.ok()) {
    throw e2e::HarnessError(status.ToString());
  }
  return Must(framework::CompileProfile(resources.profiles.at(0),
                                        Must(framework::CompilePolicy(resources.policies.at(0))), registry));
}

// The same for equal plans, so that two builds can be compared.
std::string Digest(const framework::Plan& plan) {
  std::string text;
  for (const framework::Move& move : plan.moves) {
    absl::StrAppend(&text, move.pod->Key(), move.stage->name, move.reason, move.to.str(), move.wave);
    for (const model::Symbol& node : move.landings) text += node.str();
  }
  for (const framework::Blocked& blocked : plan.blocked) {
    absl::StrAppend(&text, blocked.example, blocked.stage->name, static_cast<int>(blocked.cause), blocked.pods);
  }
  return absl::StrCat(absl::Hex(static_cast<uint32_t>(std::hash<std::string>{}(text)), absl::kZeroPad8));
}

// One plan to convergence, with what it achieves.
void PlanCase(benchmark::State& state, const Shape& shape, int nodes, const std::string& policy) {
  const Loaded& loaded = Load(shape, nodes);
  const std::shared_ptr<const framework::Profile> profile = Compile(policy);
  const framework::ProfileRun run{.profile = profile.get()};
  const budget::Ledger ledger;
  const framework::Observations observations;
  framework::Plan plan;
  while (state.KeepRunning()) plan = framework::MakePlan({loaded.cluster, {&run, 1}, ledger, observations, kEpoch});

  Rearrangement after(loaded.blueprint);
  for (const framework::Move& move : plan.moves) after.Move(move.pod->name.str(), move.to.str());
  state.SetLabel(absl::StrCat(plan.moves.size(), " moves; left: ", Measure(after.blueprint()).ToString(), "; digest ",
                              Digest(plan)));
}

void WhatIfCase(benchmark::State& state, const Shape& shape, int nodes) {
  const Loaded& loaded = Load(shape, nodes);
  while (state.KeepRunning()) benchmark::DoNotOptimize(placement::WhatIf(loaded.cluster).Checkpoint());
  state.SetLabel("at the start: " + Measure(loaded.blueprint).ToString());
}

// One prediction, for each workload in turn.
void PredictCase(benchmark::State& state, const Shape& shape, int nodes) {
  const Loaded& loaded = Load(shape, nodes);
  std::vector<model::Pod> replacements;
  for (const WorkloadPlan& workload : loaded.blueprint.workloads) {
    const model::Pod* pod = loaded.cluster.FindPod(model::Symbol(workload.ns), workload.PodName(0));
    if (pod != nullptr) replacements.push_back(model::ReplacementFor(loaded.cluster, *pod));
  }
  placement::WhatIf what_if(loaded.cluster);
  placement::Scheduler scheduler(what_if, {});
  for (size_t next = 0; state.KeepRunning(); ++next) {
    what_if.Trim();
    benchmark::DoNotOptimize(scheduler.Predict(replacements[next % replacements.size()]));
  }
}

// A page of 500 pods as the real API server sends it.
const std::string& PodPage(kube::Encoding encoding) {
  static const std::map<kube::Encoding, std::string> pages = [] {
    const auto plane = Stage(Draw(Shapes().front(), 100, Seed()), Detail::kFull);
    const auto client = Must(kube::Client::Connect(Must(kube::LoadConfig({.kubeconfig = plane->Kubeconfig()}))));
    const auto page = [&](const char* type) {
      return Must(client->Call({.target = "/api/v1/pods?limit=500", .accept = type}));
    };
    return std::map<kube::Encoding, std::string>{{kube::Encoding::kJson, page(kube::kJson)},
                                                 {kube::Encoding::kProtobuf, page(kube::kProtobuf)}};
  }();
  return pages.at(encoding);
}

void DecodeCase(benchmark::State& state, kube::Encoding encoding) {
  const std::string& page = PodPage(encoding);
  kube::Decoder decoder(model::Kind::kPod);
  size_t pods = 0;
  while (state.KeepRunning()) pods += Must(decoder.DecodePage(page, encoding)).items.size();
  state.SetItemsProcessed(static_cast<int64_t>(pods));
  state.SetLabel(absl::StrCat(page.size() * state.iterations() / pods, " bytes a pod"));
}

template <typename Case, typename... Arguments>
void Add(const std::string& name, Case run, Arguments... arguments) {
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps the case.
  benchmark::RegisterBenchmark(name.c_str(), run, arguments...)->Unit(benchmark::kMillisecond);
}

void AddCases() {
  Add("decode/protobuf", DecodeCase, kube::Encoding::kProtobuf);
  Add("decode/json", DecodeCase, kube::Encoding::kJson);
  const std::vector<std::string> sizes = absl::StrSplit(testing::Setting("SIZES", "500,5000"), ',');
  for (const Shape& shape : Shapes()) {
    for (const std::string& size : sizes) {
      const int nodes = std::stoi(size);
      const std::string cluster = absl::StrCat("/", shape.name, "/", nodes);
      Add("what-if" + cluster, WhatIfCase, shape, nodes);
      Add("predict" + cluster, PredictCase, shape, nodes);
      for (const auto& [name, text] : Pipelines()) Add(name + cluster, PlanCase, shape, nodes, text);
    }
  }
}

}  // namespace
}  // namespace evenkeel::bench

int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return EXIT_FAILURE;
    evenkeel::bench::AddCases();
    return benchmark::RunSpecifiedBenchmarks() > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << "\n";
    return EXIT_FAILURE;
  }
}
