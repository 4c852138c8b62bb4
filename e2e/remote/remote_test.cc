// The operator and the programs that talk to it: gRPC plugins, and Prometheus.
#include <csignal>

#include "absl/strings/match.h"
#include "absl/strings/substitute.h"
#include "e2e/harness/fixture.h"

namespace evenkeel::e2e {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kSpreadEntry[] = "removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}";

class Remote : public ClusterTest {
 protected:
  std::string Socket(const std::string& name) const { return "unix:" + (sockets_ / name); }

  Process& StartPlugin(const Args& args) {
    Process& plugin = plugins_.emplace_back(Concat({EXAMPLE_PLUGIN}, args));
    WaitFor("the plugin to listen", [&] { return absl::StrContains(plugin.Out(), "listening"); });
    return plugin;
  }

  // A profile that spreads the workload of its own name, and may have further entries.
  static Json SpreadProfile(const std::string& app, const std::string& more = "") {
    return Yaml(absl::Substitute("{evictor: {labelSelector: {matchLabels: {app: $0}}}, pipeline: [$1$2]}", app,
                                 kSpreadEntry, more));
  }

  static std::string Gate(const std::string& address, const std::string& more = "") {
    return absl::Substitute(", remote: {name: gate, address: '$0', roles: [Veto], parameters: {keepLabel: keep}$1}",
                            address, more);
  }

  void WaitForInputs(const std::string& profile, const std::string& status) {
    WaitFor(profile + " to have InputsAvailable=" + status,
            [&] { return Condition(cluster().Profile(profile), "InputsAvailable")["status"] == status; });
  }

  void WaitUntilBlocked(const std::string& profile, const std::string& words) {
    WaitFor(words, [&] { return absl::StrContains(At(cluster().Profile(profile), "/status/blocked").dump(), words); });
  }

  void Label(const std::string& path, const std::string& labels) {
    api().Patch(path, Yaml("metadata: {labels: " + labels + "}"));
  }

 private:
  TempDir sockets_;
  std::list<Process> plugins_;
};

TEST_F(Remote, AVetoChangesWhichPodsMove) {
  StartPlugin({Socket("gate")});
  Json scenario = ZoneRecovery("nodes: {n2: {labels: {keep: 'true'}}}");
  scenario["profiles"]["spread"] = SpreadProfile("web", Gate(Socket("gate")));
  StageAndStart(scenario);
  cluster().RecoverNodes({"n3"});

  WaitForEvictions(3);
  WaitUntilBlocked("spread", "vetoed by gate: node n2 has the label keep");
  EXPECT_EQ(cluster().PodsPerDomain("web").at("b"), 7);

  Label(absl::StrCat(kNodesPath, "/n2"), "{keep: null}");
  WaitFor("an even spread", [&] { return cluster().Spread("web") == std::vector{5, 5, 5}; });
}

TEST_F(Remote, AProposalMovesAPodOnceThoughItsReplacementIsProposedToo) {
  StartPlugin({Socket("hints")});
  StageAndStart(Yaml(absl::Substitute(R"(
    nodes: {n1: {}, n2: {}}
    workloads:
      web: {placed: {n1: 2}, labels: {app: web, move: always}}
      ballast: {placed: {n1: 1}, requests: {cpu: 12}}
    profiles:
      hinted: {pipeline: [remote: {name: hints, address: '$0', roles: [Propose], parameters: {moveLabel: move}}]})",
                                      Socket("hints"))));
  WaitForEvictions(1);
  WaitUntilBlocked("hinted", "that would be a loop");
  const Json eviction = At(cluster().Profile("hinted"), "/status/recentEvictions/0");
  EXPECT_EQ(eviction["plugin"], "hints");
  EXPECT_EQ(eviction["reason"], "the pod has the label move");
  EXPECT_LE(Evictions(), 2);
}

TEST_F(Remote, AHungAndACrashedVetoServiceStopOnlyTheirOwnProfiles) {
  Process& hung = StartPlugin({Socket("hung")});
  Process& crashed = StartPlugin({Socket("crashed")});
  Json scenario = ZoneRecovery("{workloads: {web: null}, profiles: {spread: null}}");
  for (const std::string app : {"hung", "crashed", "free"}) {
    scenario["workloads"][app] = SpreadWorkload(app, "{n1: 2, n2: 1}");
    scenario["profiles"][app] = SpreadProfile(app, app == "free" ? "" : Gate(Socket(app), ", timeout: 2s"));
  }
  StageAndStart(scenario);
  WaitForInputs("hung", "True");
  WaitForInputs("crashed", "True");

  hung.Signal(SIGSTOP);
  crashed.Kill();
  cluster().RecoverNodes({"n3"});
  WaitForInputs("hung", "False");
  WaitForInputs("crashed", "False");
  ExpectQuietAfter(1);
  EXPECT_THAT(cluster().audit().Evictions(), Each(Field(&AuditEntry::name, StartsWith("free"))));
  EXPECT_THAT(Condition(cluster().Profile("hung"), "InputsAvailable").dump(), HasSubstr("no answer within 2s"));

  hung.Signal(SIGCONT);
  StartPlugin({Socket("crashed")});
  WaitForEvictions(3);
  WaitForInputs("hung", "True");
  WaitForInputs("crashed", "True");
}

TEST_F(Remote, TlsVerifiesBothSides) {
  const std::string address = absl::StrCat("127.0.0.1:", FreePort());
  const std::string ca = cluster().dir() / "ca.crt";
  StartPlugin({address, cluster().certificate_file(), cluster().key_file(), ca});
  cluster().Build(ZoneRecovery());

  const auto planned = [&](const Json& tls) {
    const Json profile =
        ProfileObject("spread", SpreadProfile("web", Gate(address, ", timeout: 1m, tls: " + tls.dump())).dump());
    const Args plan = {
        EvenkeelBinary(), "plan", "-o", "json", "-f", "-", "--kubeconfig", cluster().Kubeconfig(kOperatorUser)};
    return At(Json::parse(MustRun(plan, {.input = profile.dump()})), "/summary/evictions");
  };
  const Json good = {{"caFile", ca}, {"certFile", cluster().certificate_file()}, {"keyFile", cluster().key_file()}};
  EXPECT_EQ(planned(good), 5);
  for (const char* fault : {"caFile: null", "serverName: other.test", "{certFile: null, keyFile: null}"}) {
    Json tls = good;
    tls.merge_patch(Yaml(fault));
    EXPECT_EQ(planned(tls), 0) << fault;
  }
}

TEST_F(Remote, PrometheusScrapesTheOperator) {
  const int metrics_port = FreePort();
  const int prometheus_port = FreePort();
  const TempDir dir;
  WriteFile(dir / "prometheus.yml", absl::Substitute(R"(
    global: {scrape_interval: 1s}
    scrape_configs: [{job_name: evenkeel, static_configs: [targets: ['127.0.0.1:$0']]}])",
                                                     metrics_port));
  const Process prometheus({"prometheus", "--config.file=" + (dir / "prometheus.yml"),
                            "--storage.tsdb.path=" + (dir / "data"),
                            absl::StrCat("--web.listen-address=127.0.0.1:", prometheus_port)});
  StageAndStart(ZoneRecovery(), {.args = {absl::StrCat("--metrics-bind-address=127.0.0.1:", metrics_port)}});
  cluster().RecoverNodes({"n3"});

  const auto value = [&](const std::string& query) {
    const Reply reply = HttpGet(prometheus_port, "/api/v1/query?query=" + query);
    return reply.ok() ? At(Json::parse(reply.body), "/data/result/0/value/1") : Json();
  };
  WaitFor("Prometheus to count five moves", [&] { return value("sum(evenkeel_moves_total)") == "5"; });
  EXPECT_EQ(value("sum(evenkeel_evictions_total)"), "5");
  EXPECT_EQ(value("sum(descheduler_pods_evicted_total)"), "5");
  EXPECT_EQ(value("evenkeel_leader"), "1");
  EXPECT_THAT(cluster().Spread("web"), ElementsAre(5, 5, 5));
}

}  // namespace
}  // namespace evenkeel::e2e
