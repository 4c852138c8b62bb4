#include "e2e/install/installation.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "e2e/install/isolation.h"
#include "internal/kube/kinds.h"

namespace evenkeel::e2e {
namespace {

// Assembled once: the pods of a real cluster share their image too.
std::filesystem::path ImageRoot() {
  static const TempDir dir;
  std::filesystem::path root = dir / "root";
  if (!std::filesystem::exists(root)) MustRun({SourcePath("hack/image-root.sh"), EvenkeelBinary(), root});
  return root;
}

int PortNamed(const Json& container, const Json& name) {
  for (const Json& port : container.at("ports")) {
    if (port.at("name") == name) return port.at("containerPort");
  }
  throw HarnessError("the container has no port " + name.dump());
}

bool Answers(const Json& container, const Json& port, const std::string& path) {
  const std::string url = absl::StrCat("http://127.0.0.1:", PortNamed(container, port), path);
  return RunCommand({"curl", "--fail", "--silent", "--noproxy", "*", url}).exit_code == 0;
}

// `request` is YAML of a SubjectAccessReview's resourceAttributes.
bool OperatorMay(Api& api, const std::string& ns, const std::string& request) {
  const Json spec = {{"user", absl::StrCat("system:serviceaccount:", ns, ":evenkeel")},
                     {"groups", Args{"system:serviceaccounts", "system:serviceaccounts:" + ns, "system:authenticated"}},
                     {"resourceAttributes", Yaml(request)}};
  return At(api.Create("/apis/authorization.k8s.io/v1/subjectaccessreviews", {{"spec", spec}}), "/status/allowed");
}

}  // namespace

void InstallationTest::SetUp() {
  if (!EnterPrivateNetwork()) GTEST_SKIP() << "this system does not let us create a network namespace";
  cluster_ = &SharedCluster({.controllers = {"deployment", "disruption", "garbagecollector", "replicaset"}});
  cluster().Kubectl({"delete", "--ignore-not-found", "--filename", SourcePath("crds")});
  cluster().Reset();
  cluster().Build(scenario_);
  cluster().Kubectl({"label", "nodes", "--all", "kubernetes.io/os=linux"});
  cluster().FailNodes(scenario_.at("recover"));
}

void InstallationTest::TearDown() {
  if (container_ != nullptr) StopContainer();
}

void InstallationTest::CreateRestrictedNamespace(const std::string& ns) {
  Json manifest = Yaml(ReadFile(SourcePath("config/default/namespace.yaml")));
  manifest["metadata"]["name"] = ns;
  cluster().Apply(manifest.dump());
}

Json InstallationTest::WaitForOperatorPods(const std::string& ns) {
  const Json labels = At(api().Get("/api/v1/namespaces/" + ns), "/metadata/labels");
  EXPECT_EQ(labels.value("pod-security.kubernetes.io/enforce", ""), "restricted");
  Json pods;
  WaitFor("the operator's two pods to be Ready", [&] {
    pods = api().List(absl::StrCat("/api/v1/namespaces/", ns, "/pods"));
    return pods.size() == 2 && std::ranges::all_of(pods, [](const Json& pod) {
             return Condition(pod, "Ready").value("status", "") == "True";
           });
  });
  EXPECT_NE(At(pods[0], "/spec/nodeName"), At(pods[1], "/spec/nodeName"));
  EXPECT_EQ(At(pods[0], "/spec/containers/0/image"), kTestImage);
  return pods[0];
}

void InstallationTest::StartContainer(const Json& pod) {
  const std::string ns = At(pod, "/metadata/namespace");
  const std::filesystem::path mount = ImageRoot() / "var/run/secrets/kubernetes.io/serviceaccount";
  std::filesystem::create_directories(mount);
  WriteFile(mount / "namespace", ns);
  WriteFile(mount / "ca.crt", ReadFile(cluster().dir() / "ca.crt"));
  WriteFile(mount / "token",
            cluster().Kubectl({"create", "token", At(pod, "/spec/serviceAccountName"), "--namespace", ns,
                               "--bound-object-kind=Pod", "--bound-object-name", At(pod, "/metadata/name")}));
  MustRun({"chmod", "-R", "a+rX", ImageRoot() / "var/run"});

  const Json container = At(pod, "/spec/containers/0");
  Args environment = {"KUBERNETES_SERVICE_HOST=127.0.0.1", absl::StrCat("KUBERNETES_SERVICE_PORT=", cluster().port())};
  for (const Json& variable : At(container, "/env")) {
    environment.push_back(absl::StrCat(variable.value("name", ""), "=", variable.at("value").get<std::string>()));
  }
  container_ = std::make_unique<Process>(
      Confined(ImageRoot(), environment, Concat(container.at("command"), container.at("args"))));

  for (const char* probe : {"livenessProbe", "readinessProbe"}) {
    const Json get = container.at(probe).at("httpGet");
    WaitFor(probe, [&] {
      if (!container_->Running()) throw HarnessError("the operator has exited");
      return Answers(container, get.at("port"), get.at("path"));
    });
  }
  EXPECT_TRUE(Answers(container, "metrics", "/metrics"));
}

void InstallationTest::StopContainer() {
  EXPECT_EQ(container_->Stop(), 0) << "the operator's exit code";
  if (HasFailure()) std::cout << "--- operator\n" << container_->Out() << container_->Err();
  container_.reset();
}

void InstallationTest::ExpectRebalancing(const Json& pod) {
  StartContainer(pod);
  ExpectZoneRecovery();
  StopContainer();

  const std::string ns = At(pod, "/metadata/namespace");
  EXPECT_TRUE(Exists(absl::StrCat("/apis/coordination.k8s.io/v1/namespaces/", ns, "/leases/evenkeel")));
  for (const AuditEntry& entry : cluster().audit().Entries()) {
    if (!entry.by_operator) continue;
    EXPECT_EQ(entry.user, absl::StrCat("system:serviceaccount:", ns, ":evenkeel"));
    EXPECT_NE(entry.code, 403) << entry.verb << " " << entry.resource;
  }
}

void InstallationTest::ExpectZoneRecovery() {
  for (const Json& resource : ScenarioResources(scenario_)) cluster().Create(resource);
  cluster().WaitUntilProfilesReady();
  cluster().RecoverNodes(scenario_.at("recover"));
  WaitFor("five evictions", [&] { return cluster().audit().Evictions().size() >= 5; });
  cluster().WaitUntilQuiet();
  EXPECT_EQ(cluster().audit().Evictions().size(), 5);
  EXPECT_EQ(cluster().EvictedByStatus(), 5);
  EXPECT_THAT(cluster().Spread("web"), testing::ElementsAre(5, 5, 5));
  EXPECT_GE(cluster().kubelets().FewestReady("web"), 12);
}

void InstallationTest::ExpectLeastPrivilege(const std::string& ns) {
  Args allowed = {absl::StrCat("{verb: get, resource: secrets, namespace: ", ns, "}"), "{verb: get, resource: pods}",
                  "{verb: list, group: metrics.k8s.io, resource: nodes}",
                  "{verb: list, group: metrics.k8s.io, resource: pods}"};
  for (int kind = 0; kind < model::kKindCount; ++kind) {
    const kube::Resource resource = kube::InfoOf(static_cast<model::Kind>(kind)).resource;
    const std::string group = std::filesystem::path(std::string(resource.api_version)).parent_path();
    for (const char* verb : {"list", "watch"}) {
      allowed.push_back(absl::StrCat("{verb: ", verb, ", group: '", group, "', resource: ", resource.plural, "}"));
    }
  }
  for (const std::string& request : allowed) EXPECT_TRUE(OperatorMay(api(), ns, request)) << request;

  const Args denied = {
      "{verb: delete, resource: pods, namespace: default}",
      "{verb: create, resource: pods, namespace: default}",
      "{verb: patch, resource: nodes}",
      "{verb: get, resource: secrets, namespace: kube-system}",
      absl::StrCat("{verb: list, resource: secrets, namespace: ", ns, "}"),
      "{verb: create, group: coordination.k8s.io, resource: leases, namespace: kube-system}",
      absl::StrCat("{verb: update, group: coordination.k8s.io, resource: leases, name: other, namespace: ", ns, "}"),
      "{verb: update, group: descheduling.evenkeel.dev, resource: deschedulingpolicies}"};
  for (const std::string& request : denied) EXPECT_FALSE(OperatorMay(api(), ns, request)) << request;
}

void InstallationTest::ExpectOnlyResourcesRemain(const std::string& ns) {
  WaitFor("the operator's pods and rights to go", [&] {
    return api().List(absl::StrCat("/api/v1/namespaces/", ns, "/pods")).empty() &&
           !OperatorMay(api(), ns, "{verb: create, resource: pods, subresource: eviction}") &&
           !OperatorMay(api(), ns, absl::StrCat("{verb: get, resource: secrets, namespace: ", ns, "}"));
  });
  EXPECT_EQ(At(cluster().Policy(), "/spec/mode"), "Enforce");
  EXPECT_EQ(cluster().EvictedByStatus(), 5);
  EXPECT_TRUE(At(api().Get("/api/v1/namespaces/" + ns), "/metadata/deletionTimestamp").is_null());
}

}  // namespace evenkeel::e2e
