#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "e2e/install/installation.h"

namespace evenkeel::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Install : public InstallationTest {
 protected:
  // With the administrator's kubeconfig, and with kubectl and this folder on PATH.
  ProcessOptions AsAdmin(const std::string& folder = "/usr/bin") {
    return {.env = {{"KUBECONFIG", cluster().Kubeconfig()},
                    {"HOME", TempPath("")},
                    {"PATH", absl::StrCat(folder, ":", KubernetesTool(""), ":", std::getenv("PATH"))}}};
  }

  CommandResult TryHelm(const std::string& ns, const Args& args) {
    return RunCommand(Concat({KubernetesTool("helm"), "--namespace", ns}, args), AsAdmin());
  }

  void Helm(const std::string& ns, const Args& args) {
    const CommandResult result = TryHelm(ns, args);
    if (result.exit_code != 0) throw HarnessError(result.err);
  }

  // A copy of the chart whose policies have another short name.
  std::string NextChart() {
    std::string chart = TempPath("next");
    std::filesystem::copy(chart_, chart, std::filesystem::copy_options::recursive);
    const std::string crd = chart + "/files/crds/descheduling.evenkeel.dev_deschedulingpolicies.yaml";
    WriteFile(crd, absl::StrReplaceAll(ReadFile(crd), {{"- dpol\n", "- upgraded\n"}}));
    return chart;
  }

  const std::string chart_ = SourcePath("charts/evenkeel");
};

TEST_F(Install, KustomizeRebalancesAndUndeployKeepsResources) {
  const Args make = {"make", "--directory", SourcePath(""), "DIST=" + TempPath("dist")};
  MustRun(Concat(make, {"deploy", absl::StrCat("IMG=", kTestImage)}), AsAdmin());
  const Json pod = WaitForOperatorPods(kInstallNamespace);
  ExpectLeastPrivilege(kInstallNamespace);
  ExpectRebalancing(pod);

  MustRun(Concat(make, {"undeploy"}), AsAdmin());
  ExpectOnlyResourcesRemain(kInstallNamespace);
}

TEST_F(Install, HelmRebalancesUpgradesCrdsAndKeepsResources) {
  const std::string ns = "tools";
  const Args image = {"--set", "image.repository=registry.example.com:5000/evenkeel,image.tag=test"};
  CreateRestrictedNamespace(ns);
  Helm(ns, Concat({"install", "evenkeel", chart_}, image));
  const Json pod = WaitForOperatorPods(ns);
  ExpectLeastPrivilege(ns);
  ExpectRebalancing(pod);

  EXPECT_THAT(TryHelm("default", {"install", "second", chart_, "--set", "crds.enabled=false"}).err,
              HasSubstr("cannot be imported into the current release"));
  EXPECT_THAT(TryHelm(ns, {"upgrade", "evenkeel", chart_, "--set", "replicaCount=3"}).err, HasSubstr("replicaCount"));

  Helm(ns, Concat({"upgrade", "evenkeel", NextChart()}, image));
  EXPECT_THAT(cluster().Kubectl({"get", "crd", "deschedulingpolicies.descheduling.evenkeel.dev", "--output",
                                 "jsonpath={.spec.names.shortNames}"}),
              HasSubstr("upgraded"));

  Helm(ns, {"uninstall", "evenkeel"});
  ExpectOnlyResourcesRemain(ns);

  // The CRDs that stayed do not stand in the way of a new release, and turning them off does not delete them.
  Helm(ns, {"install", "evenkeel", chart_});
  Helm(ns, {"upgrade", "evenkeel", chart_, "--set", "crds.enabled=false"});
  Helm(ns, {"uninstall", "evenkeel"});
  ExpectOnlyResourcesRemain(ns);
}

TEST_F(Install, DebianPackagePlansAndRebalances) {
  if (RunCommand({"dpkg-shlibdeps", "--version"}).exit_code != 0) GTEST_SKIP() << "this system has no dpkg-shlibdeps";
  MustRun({"cpack", "--config", EVENKEEL_BUILD_DIR "/CPackConfig.cmake", "-B", TempPath("")});
  const std::string architecture(absl::StripAsciiWhitespace(MustRun({"dpkg", "--print-architecture"})));
  const std::string package = TempPath(absl::StrCat("evenkeel_" EVENKEEL_VERSION "_", architecture, ".deb"));
  EXPECT_THAT(MustRun({"dpkg-deb", "--field", package, "Depends"}),
              AllOf(HasSubstr("libcpprest"), HasSubstr("tzdata")));
  MustRun({"dpkg-deb", "--extract", package, TempPath("root")});
  const std::string usr = TempPath("root/usr");

  WriteFile(TempPath("policy.json"), ListObject(ScenarioResources(scenario_)).dump());
  const std::string plan = MustRun({"kubectl", "evenkeel", "plan", "-f", TempPath("policy.json"), "-o", "json",
                                    "--with-ready-nodes", "kubernetes.io/hostname=n3"},
                                   AsAdmin(usr + "/bin"));
  EXPECT_EQ(At(Json::parse(plan), "/summary/evictions"), 5);

  cluster().Kubectl({"apply", "--server-side", "--filename", usr + "/share/evenkeel/crds"});
  cluster().Kubectl({"wait", "--for=condition=Established", "--filename", usr + "/share/evenkeel/crds"});
  cluster().Grant({{"kind", "Group"}, {"name", kOperatorGroup}}, OperatorRules());
  Process installed({usr + "/bin/evenkeel", "run", "--kubeconfig", cluster().Kubeconfig(kOperatorUser)});
  ExpectZoneRecovery();
  EXPECT_EQ(installed.Stop(), 0) << installed.Err();
}

}  // namespace
}  // namespace evenkeel::e2e
