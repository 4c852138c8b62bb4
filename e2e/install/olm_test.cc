// These tests need $EVENKEEL_OLM: a folder with the programs olm, catalog, opm and operator-verify, and with OLM's
// CRDs in its subfolder crds.

#include <cstdlib>
#include <iostream>
#include <list>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "e2e/install/installation.h"

namespace evenkeel::e2e {
namespace {

constexpr char kNoOlm[] = "set EVENKEEL_OLM to a folder with olm, catalog, opm, operator-verify and crds/";

bool HasOlm() { return std::getenv("EVENKEEL_OLM") != nullptr; }

std::string OlmFile(const std::string& name) { return absl::StrCat(std::getenv("EVENKEEL_OLM"), "/", name); }

TEST(Bundle, PassesTheValidators) {
  if (!HasOlm()) GTEST_SKIP() << kNoOlm;
  // It exits with 0 whatever it finds. With a sound bundle, its one line is a notice about the validator itself.
  const CommandResult result = RunCommand(
      {OlmFile("operator-verify"), "manifests", SourcePath("bundle"), "--operatorhub_validate", "--object_validate"});
  const Args findings = absl::StrSplit(result.out + result.err, '\n', absl::SkipEmpty());
  EXPECT_THAT(findings, testing::ElementsAre(testing::HasSubstr("validator is deprecated")));
  MustRun({OlmFile("opm"), "validate", SourcePath("config/catalog/evenkeel")});
}

class Olm : public InstallationTest {
 protected:
  void SetUp() override {
    if (!HasOlm()) GTEST_SKIP() << kNoOlm;
    InstallationTest::SetUp();
  }

  void TearDown() override {
    InstallationTest::TearDown();
    if (!HasFailure()) return;
    for (const Process& program : programs_) std::cout << "--- OLM\n" << program.Err();
    std::cout << cluster().Kubectl({"get", "subscriptions,csv,pods", "--namespace", kInstallNamespace});
  }

  void StartOlm() {
    cluster().Kubectl({"apply", "--server-side", "--filename", OlmFile("crds")});
    cluster().Kubectl({"wait", "--for=condition=Established", "--filename", OlmFile("crds")});
    cluster().Kubectl({"create", "namespace", "olm"});
    // Both would take the port of the operator's metrics. With a certificate they take another.
    const Args tls = {"--namespace=olm", "--tls-cert=" + cluster().certificate_file(),
                      "--tls-key=" + cluster().key_file()};
    for (const char* name : {"olm", "catalog"}) {
      programs_.emplace_back(Concat({OlmFile(name)}, tls),
                             ProcessOptions{.env = {{"KUBECONFIG", cluster().Kubeconfig()}}});
    }
  }

  // Serves the folder as the catalog's image would, and returns the address.
  std::string ServeCatalog(const std::string& folder) {
    const int port = FreePort();
    const Process& server =
        programs_.emplace_back(Args{OlmFile("opm"), "serve", folder, absl::StrCat("--port=", port),
                                    "--pprof-addr=", "--cache-dir=" + TempPath("cache"),
                                    "--cache-enforce-integrity=false", "--termination-log=/dev/null"});
    WaitFor("the catalog to be served", [&] { return absl::StrContains(server.Err(), "serving registry"); });
    return absl::StrCat("127.0.0.1:", port);
  }

 private:
  std::list<Process> programs_;
};

TEST_F(Olm, SubscriptionInstallsAnOperatorThatRebalances) {
  StartOlm();
  MustRun({"env", absl::StrCat("PATH=", KubernetesTool(""), ":", std::getenv("PATH")), SourcePath("hack/manifests.sh"),
           "dist", TempPath("dist"), kTestImage});
  CreateRestrictedNamespace(kInstallNamespace);
  const std::string olm = absl::StrCat("/apis/operators.coreos.com/v1alpha1/namespaces/", kInstallNamespace);
  Json source = Yaml("{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: evenkeel}}");
  source["spec"] = {{"sourceType", "grpc"}, {"address", ServeCatalog(TempPath("dist/catalog/evenkeel"))}};
  api().Create(olm + "/catalogsources", source);
  cluster().Apply(ReadFile(SourcePath("config/manifests/subscription.yaml")));

  const std::string csv = olm + "/clusterserviceversions/evenkeel.v" EVENKEEL_VERSION;
  WaitFor(
      "the ClusterServiceVersion to succeed",
      [&] { return Exists(csv) && At(api().Get(csv), "/status/phase") == "Succeeded"; }, absl::Minutes(3));
  // OLM widens some rights to all namespaces after the install, as it copies the ClusterServiceVersion to them.
  WaitFor("the ClusterServiceVersion to be copied", [&] {
    return !api().List("/apis/operators.coreos.com/v1alpha1/namespaces/default/clusterserviceversions").empty();
  });
  const Json examples = Json::parse(At(api().Get(csv), "/metadata/annotations/alm-examples").get<std::string>());
  cluster().Kubectl({"create", "--dry-run=server", "--filename", "-"}, ListObject(examples).dump());

  ExpectRebalancing(WaitForOperatorPods(kInstallNamespace));
  ExpectLeastPrivilege(kInstallNamespace);

  api().Delete(olm + "/subscriptions/evenkeel");
  api().Delete(csv);
  // OLM leaves the roles that a bundle carries as files.
  cluster().Kubectl({"delete", "roles,rolebindings,clusterroles", "--namespace", kInstallNamespace, "--selector",
                     "app.kubernetes.io/name=evenkeel"});
  ExpectOnlyResourcesRemain(kInstallNamespace);
}

}  // namespace
}  // namespace evenkeel::e2e
