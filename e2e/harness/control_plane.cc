#include "e2e/harness/control_plane.h"

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "e2e/harness/objects.h"

namespace evenkeel::e2e {
namespace {

constexpr char kAuditPolicy[] = R"(
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: Request, resources: [{group: "", resources: [pods/eviction]}]}
  - {level: Metadata, userGroups: [evenkeel-operators, evenkeel-guests, "system:serviceaccounts"]}
  - {level: Metadata, users: [kubelet], resources: [{group: "", resources: [pods/status]}]}
  - {level: None}
)";

// These programs spend much of their start collecting garbage, and tests have more memory than CPU to spare.
std::unique_ptr<Process> StartComponent(const std::string& name, const Args& args) {
  return std::make_unique<Process>(Concat({KubernetesTool(name)}, args),
                                   ProcessOptions{.env = {{"GOGC", "400"}, {"GOMEMLIMIT", "6GiB"}}});
}

void WaitForComponent(const std::string& name, Process& process, absl::FunctionRef<bool()> ready) {
  if (!Eventually([&] { return !process.Running() || ready(); }, absl::Minutes(5)) || !process.Running()) {
    throw HarnessError(absl::StrCat(name, " did not start:\n", process.Err()));
  }
}

}  // namespace

ControlPlane::ControlPlane(ControlPlaneOptions options, const std::function<void(const std::string&)>& prepare_etcd)
    : options_(std::move(options)) {
  StartEtcd();
  if (prepare_etcd) prepare_etcd(etcd_url_);
  WriteApiServerFiles();
  api_ = std::make_unique<Api>(Kubeconfig());
  StartApiServer();
  if (options_.scheduler) StartScheduler();
  if (!options_.controllers.empty()) StartControllerManager();
  // The service account controller also shows when the controller manager is at work.
  if (controller_manager_) {
    WaitForComponent("kube-controller-manager", *controller_manager_,
                     [&] { return api_->Send("GET", "/api/v1/namespaces/default/serviceaccounts/default").ok(); });
  } else {
    WaitFor("the default service account", [&] {
      const Reply reply =
          api_->Send("POST", "/api/v1/namespaces/default/serviceaccounts", R"({"metadata": {"name": "default"}})");
      return reply.ok() || reply.code == 409;
    });
  }
}

std::string ControlPlane::url() const { return absl::StrCat("https://127.0.0.1:", port_); }

void ControlPlane::StartEtcd() {
  etcd_url_ = absl::StrCat("http://127.0.0.1:", FreePort());
  const std::string peer = absl::StrCat("http://127.0.0.1:", FreePort());
  etcd_ = StartComponent(
      "etcd",
      {"--data-dir=" + dir_ / "etcd", "--listen-client-urls=" + etcd_url_, "--advertise-client-urls=" + etcd_url_,
       "--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer,
       "--unsafe-no-fsync", "--quota-backend-bytes=8000000000", "--max-txn-ops=10000", "--max-request-bytes=33554432"});
  WaitForComponent("etcd", *etcd_, [&] { return absl::StrContains(etcd_->Err(), "ready to serve client requests"); });
}

void ControlPlane::WriteApiServerFiles() const {
  const Args new_key = {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "7"};
  const std::string ca = dir_ / "ca.crt", ca_key = dir_ / "ca.key";
  MustRun(Concat({"openssl", "req", "-x509", "-subj", "/CN=e2e-ca", "-keyout", ca_key, "-out", ca}, new_key));
  const std::string certificate =
      MustRun(Concat({"openssl", "req", "-x509", "-subj", "/CN=kube-apiserver", "-CA", ca, "-CAkey", ca_key, "-keyout",
                      key_file(), "-addext", "basicConstraints=CA:FALSE", "-addext",
                      "subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:kubernetes.default.svc"},
                     new_key));
  WriteFile(certificate_file(), certificate + ReadFile(ca));

  const std::map<std::string, std::string> groups = {{kAdminUser, "system:masters"},
                                                     {kKubeletUser, "system:masters"},
                                                     {kOperatorUser, kOperatorGroup},
                                                     {kSecondOperatorUser, kOperatorGroup},
                                                     {kGuestUser, "evenkeel-guests"}};
  std::string tokens;
  for (const auto& [user, group] : groups)
    absl::StrAppend(&tokens, TokenOf(user), ",", user, ",", user, ",", group, "\n");
  WriteFile(dir_ / "tokens.csv", tokens);
  WriteFile(dir_ / "audit.yaml", kAuditPolicy);
}

void ControlPlane::StartApiServer() {
  // Controllers that we do not run would have to undo what these admission plugins add.
  std::string disabled = "StorageObjectInUseProtection";
  if (!options_.node_lifecycle) disabled += ",TaintNodesByCondition";
  Args args = {"--etcd-servers=" + etcd_url_,
               "--bind-address=127.0.0.1",
               "--advertise-address=127.0.0.1",
               absl::StrCat("--secure-port=", port_),
               "--endpoint-reconciler-type=none",
               "--service-cluster-ip-range=10.96.0.0/16",
               "--tls-cert-file=" + certificate_file(),
               "--tls-private-key-file=" + key_file(),
               "--token-auth-file=" + dir_ / "tokens.csv",
               "--authorization-mode=RBAC",
               "--service-account-issuer=https://kubernetes.default.svc",
               "--service-account-key-file=" + dir_ / "ca.crt",
               "--service-account-signing-key-file=" + dir_ / "ca.key",
               "--audit-policy-file=" + dir_ / "audit.yaml",
               "--audit-log-path=" + dir_ / "audit.log",
               "--audit-log-maxsize=100000",
               "--disable-admission-plugins=" + disabled};
  if (options_.node_lifecycle) args.push_back("--default-unreachable-toleration-seconds=1");
  api_server_ = StartComponent("kube-apiserver", Concat(args, options_.api_server_args));
  WaitForComponent("kube-apiserver", *api_server_, [&] { return api_->Send("GET", "/readyz").ok(); });
}

void ControlPlane::Grant(const Json& subject, const Json& rules) {
  const std::string name = "e2e-" + subject.value("name", "");
  const Json metadata = {{"name", name}};
  const Json binding = {{"metadata", metadata},
                        {"roleRef", {{"kind", "ClusterRole"}, {"name", name}}},
                        {"subjects", Json::array({subject})}};
  api_->Put("/apis/rbac.authorization.k8s.io/v1/clusterroles/" + name, {{"metadata", metadata}, {"rules", rules}});
  api_->Put("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/" + name, binding);
}

void ControlPlane::KillApiServer() { api_server_->Kill(); }

void ControlPlane::ConfigureScheduler(const std::string& config) {
  if (std::exchange(options_.scheduler_config, config) != config && options_.scheduler) StartScheduler();
}

void ControlPlane::StartScheduler() {
  scheduler_.reset();
  Json config = {{"apiVersion", "kubescheduler.config.k8s.io/v1"},
                 {"kind", "KubeSchedulerConfiguration"},
                 {"leaderElection", {{"leaderElect", false}}},
                 {"clientConnection", {{"kubeconfig", Kubeconfig()}, {"qps", 1000}, {"burst", 1000}}}};
  if (!options_.scheduler_config.empty()) config.merge_patch(Yaml(options_.scheduler_config));
  WriteFile(dir_ / "scheduler.json", config.dump());
  scheduler_ = StartComponent("kube-scheduler", {"--config=" + dir_ / "scheduler.json", "--secure-port=0"});
  WaitForComponent("kube-scheduler", *scheduler_,
                   [&] { return absl::StrContains(scheduler_->Err(), "Starting Kubernetes Scheduler"); });
}

void ControlPlane::StartControllerManager() {
  Args controllers = Concat({"serviceaccount"}, options_.controllers);
  if (options_.node_lifecycle) controllers = Concat(controllers, {"nodelifecycle", "taint-eviction-controller"});
  controller_manager_ = StartComponent(
      "kube-controller-manager",
      {"--kubeconfig=" + Kubeconfig(), "--controllers=" + absl::StrJoin(controllers, ","), "--secure-port=0",
       "--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=1000", "--pvclaimbinder-sync-period=1s",
       "--node-monitor-period=500ms", "--node-monitor-grace-period=6s", "--node-eviction-rate=100"});
}

void ControlPlane::CompactEtcd() const {
  const Args etcdctl = {KubernetesTool("etcdctl"), "--endpoints=" + etcd_url_};
  // The write makes sure that even the newest version that a client has seen is dropped.
  MustRun(Concat(etcdctl, {"put", "e2e-compaction", "1"}));
  const Json written = Json::parse(MustRun(Concat(etcdctl, {"put", "e2e-compaction", "2", "--write-out=json"})));
  MustRun(Concat(etcdctl, {"compact", "--physical", At(written, "/header/revision").dump()}));
}

// Derived from a key, so that other users of this machine cannot guess it.
std::string ControlPlane::TokenOf(const std::string& user) const {
  return absl::StrCat(user, ".", std::hash<std::string>()(ReadFile(dir_ / "ca.key") + user));
}

std::string ControlPlane::Kubeconfig(const std::string& user, const std::string& server) const {
  return WriteKubeconfig({{"token", TokenOf(user)}}, server);
}

std::string ControlPlane::KubeconfigWithTokenFile(const std::string& token_file, const std::string& server) const {
  return WriteKubeconfig({{"tokenFile", token_file}}, server);
}

std::string ControlPlane::WriteKubeconfig(const Json& credentials, const std::string& server) const {
  Json config = Yaml(R"(
apiVersion: v1
kind: Config
current-context: e2e
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
clusters: [{name: e2e}]
users: [{name: e2e}]
)");
  config["clusters"][0]["cluster"] = {{"server", server.empty() ? url() : server},
                                      {"certificate-authority", dir_ / "ca.crt"}};
  config["users"][0]["user"] = credentials;
  const std::string text = config.dump();
  std::string path = dir_ / absl::StrCat("kubeconfig-", std::hash<std::string>()(text));
  WriteFile(path, text);
  return path;
}

Args ControlPlane::KubectlCommand(const Args& args) const {
  return Concat({KubernetesTool("kubectl"), "--kubeconfig=" + Kubeconfig(), "--cache-dir=" + dir_ / "kubectl"}, args);
}

CommandResult ControlPlane::TryKubectl(const Args& args, const std::string& input) const {
  return RunCommand(KubectlCommand(args), {.input = input});
}

std::string ControlPlane::Kubectl(const Args& args, const std::string& input) const {
  return MustRun(KubectlCommand(args), {.input = input});
}

void ControlPlane::Apply(const std::string& manifests) const { Kubectl({"apply", "-f", "-"}, manifests); }

void ControlPlane::ApplyObjects(const Json& objects) const {
  if (!objects.empty()) Apply(ListObject(objects).dump());
}

}  // namespace evenkeel::e2e
