#pragma once

#include <functional>
#include <memory>
#include <string>

#include "e2e/harness/api.h"
#include "e2e/harness/audit_log.h"
#include "e2e/harness/process.h"
#include "e2e/harness/support.h"

namespace evenkeel::e2e {

// The API server's users. TokenOf() gives their tokens.
inline constexpr char kAdminUser[] = "admin";
inline constexpr char kKubeletUser[] = "kubelet";
inline constexpr char kOperatorUser[] = "evenkeel";
inline constexpr char kSecondOperatorUser[] = "evenkeel-2";  // Has the same rights, so that a test can tell two apart.
inline constexpr char kGuestUser[] = "evenkeel-guest";       // Has no rights until a test binds a role to it.
inline constexpr char kOperatorGroup[] = "evenkeel-operators";

struct ControlPlaneOptions {
  bool scheduler = true;
  // YAML of the KubeSchedulerConfiguration's fields, such as `profiles`.
  std::string scheduler_config;
  // With none, there is no controller manager.
  Args controllers = {"deployment", "disruption", "persistentvolume-binder", "replicaset", "statefulset"};
  // Adds the real node lifecycle and taint eviction controllers, with waits of seconds instead of minutes.
  bool node_lifecycle = false;
  Args api_server_args;

  bool operator==(const ControlPlaneOptions&) const = default;
};

// Real etcd, kube-apiserver, kube-scheduler and kube-controller-manager on loopback, ready once constructed.
class ControlPlane {
 public:
  // `prepare_etcd` gets etcd's URL before the API server starts: the quick way to load a large cluster.
  explicit ControlPlane(ControlPlaneOptions options = {},
                        const std::function<void(const std::string&)>& prepare_etcd = nullptr);

  const ControlPlaneOptions& options() const { return options_; }
  int port() const { return port_; }
  std::string url() const;
  // The server's certificate followed by its CA's, and the server's key.
  std::string certificate_file() const { return dir_ / "apiserver.crt"; }
  std::string key_file() const { return dir_ / "apiserver.key"; }
  // For the test's own files.
  const TempDir& dir() const { return dir_; }

  Api& api() { return *api_; }  // As the administrator.
  AuditLog& audit() { return audit_; }

  std::string TokenOf(const std::string& user) const;
  // Writes a kubeconfig for one of the users above and returns its path. `server` can name a proxy.
  std::string Kubeconfig(const std::string& user = kAdminUser, const std::string& server = "") const;
  // The same, for a token that is read from a file.
  std::string KubeconfigWithTokenFile(const std::string& token_file, const std::string& server = "") const;

  // Real kubectl, as the administrator. Kubectl() returns the output and throws on failure.
  CommandResult TryKubectl(const Args& args, const std::string& input = "") const;
  std::string Kubectl(const Args& args, const std::string& input = "") const;
  // `kubectl apply` of YAML, or of an array of objects.
  void Apply(const std::string& manifests) const;
  void ApplyObjects(const Json& objects) const;

  // Makes these RBAC rules the only ones of the subject, a {kind, name}, in all namespaces.
  void Grant(const Json& subject, const Json& rules);

  // Restarts the scheduler, unless it has this scheduler_config already.
  void ConfigureScheduler(const std::string& config);
  void KillApiServer();
  void StartApiServer();
  // Drops etcd's history up to now.
  void CompactEtcd() const;

 private:
  void StartEtcd();
  void WriteApiServerFiles() const;
  void StartScheduler();
  void StartControllerManager();
  Args KubectlCommand(const Args& args) const;
  std::string WriteKubeconfig(const Json& credentials, const std::string& server) const;

  ControlPlaneOptions options_;
  TempDir dir_;
  int port_ = FreePort();
  std::string etcd_url_;
  AuditLog audit_{dir_ / "audit.log"};
  std::unique_ptr<Process> etcd_, api_server_, scheduler_, controller_manager_;
  std::unique_ptr<Api> api_;
};

}  // namespace evenkeel::e2e
