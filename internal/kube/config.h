#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "internal/kube/transport.h"

namespace evenkeel::kube {

// A program that prints credentials, as the EKS, GKE and AKS helpers do.
struct ExecPlugin {
  std::string api_version;
  std::string command;
  std::vector<std::string> args;
  std::vector<std::pair<std::string, std::string>> env;
  std::string install_hint;
  std::string cluster_info;  // JSON, if the plugin asks to be told of the cluster.
  bool interactive = false;  // It may use the terminal, if there is one.
};

// Who we are to the server. Holds secrets: never log it.
struct User {
  std::string token;
  std::string token_file;  // Supersedes `token`, and is read again as it rotates.
  std::string username;
  std::string password;
  std::string certificate_file;  // With `key_file`, read again as they rotate.
  std::string key_file;
  std::optional<ExecPlugin> exec;
  std::vector<std::pair<std::string, std::string>> impersonation;  // Impersonate-* headers.
};

struct Config {
  Endpoint endpoint;
  User user;
  std::string default_namespace = "default";  // The pod's own namespace, or the context's.
  bool in_cluster = false;
};

// An environment variable's value; empty if it is not set.
using Environment = std::function<std::string(const std::string& name)>;
std::string ProcessEnvironment(const std::string& name);

inline constexpr char kServiceAccountDir[] = "/var/run/secrets/kubernetes.io/serviceaccount";

struct ConfigOptions {
  std::string kubeconfig;  // --kubeconfig
  std::string context;     // --context
  std::string service_account_dir = kServiceAccountDir;
  Environment environment = ProcessEnvironment;
};

// Takes the first of: the given file, the files in KUBECONFIG, the pod's service account, and ~/.kube/config.
absl::StatusOr<Config> LoadConfig(const ConfigOptions& options);

// The proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose for `url`; empty for a direct connection.
std::string ProxyFromEnvironment(const std::string& url, const Environment& environment);

}  // namespace evenkeel::kube
