#include "internal/kube/kubeconfig.h"

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "internal/kube/api_error.h"
#include "internal/kube/kubeconfig_yaml.h"
#include "internal/kube/proto/client.pb.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/url.h"

namespace evenkeel::kube {
namespace {

using wire::Kubeconfig;

// A named cluster, user or context, with the file that defines it.
struct Definition {
  Kubeconfig::Named named;
  std::filesystem::path file;

  std::string Resolve(const std::string& path) const {
    return path.empty() ? "" : (file.parent_path() / path).string();
  }
};
using Definitions = std::map<std::string, Definition>;

absl::StatusOr<Definition> FindDefinition(const Definitions& definitions, absl::string_view what,
                                          const std::string& name) {
  if (const auto it = definitions.find(name); it != definitions.end()) return it->second;
  const std::string known =
      absl::StrJoin(definitions, ", ", [](std::string* out, const auto& entry) { out->append(entry.first); });
  return absl::InvalidArgumentError(absl::StrCat("no ", what, " is named ", Printable("\"" + name + "\""),
                                                 known.empty() ? "" : "; there are: ", Printable(known)));
}

// The value of a pair of fields such as client-key-data and client-key, of which the first wins.
absl::StatusOr<std::string> DataOrFile(absl::string_view field, const std::string& base64, const std::string& path,
                                       const FileReader& read) {
  if (base64.empty() && path.empty()) return "";
  std::string data;
  if (base64.empty()) {
    const absl::StatusOr<std::string> text = read(path);
    if (!text.ok() && field == "client-key") return HideName(text.status(), path, "the file that client-key names");
    KUBE_ASSIGN_OR_RETURN(data, text);
  } else if (!absl::Base64Unescape(base64, &data)) {
    return absl::InvalidArgumentError(absl::StrCat(field, "-data is not base64"));
  }
  if (data.empty()) return absl::InvalidArgumentError(absl::StrCat(field, " is empty"));
  return data;
}

absl::StatusOr<Endpoint> ToEndpoint(const Definition& definition, const FileReader& read) {
  const Kubeconfig::Cluster& cluster = definition.named.cluster();
  if (cluster.server().empty()) return absl::InvalidArgumentError("it has no server");
  Endpoint endpoint{
      .url = absl::StrContains(cluster.server(), "://") ? cluster.server() : "https://" + cluster.server(),
      .skip_verify = cluster.insecure_skip_tls_verify(),
      .tls_server_name = cluster.tls_server_name(),
      .proxy_url = cluster.proxy_url()};
  KUBE_RETURN_IF_ERROR(Annotate(ParseUrl(endpoint.url).status(), "server"));
  KUBE_ASSIGN_OR_RETURN(endpoint.ca_pem, DataOrFile("certificate-authority", cluster.certificate_authority_data(),
                                                    definition.Resolve(cluster.certificate_authority()), read));
  if (endpoint.skip_verify && !endpoint.ca_pem.empty()) {
    return absl::InvalidArgumentError("it has both a certificate authority and insecure-skip-tls-verify");
  }
  return endpoint;
}

std::string ClusterInfo(const Kubeconfig::Cluster& cluster, const Endpoint& endpoint) {
  nlohmann::json info = {{"server", endpoint.url}};
  if (!endpoint.tls_server_name.empty()) info["tls-server-name"] = endpoint.tls_server_name;
  if (endpoint.skip_verify) info["insecure-skip-tls-verify"] = true;
  if (!endpoint.ca_pem.empty()) info["certificate-authority-data"] = absl::Base64Escape(endpoint.ca_pem);
  if (!endpoint.proxy_url.empty()) info["proxy-url"] = endpoint.proxy_url;
  for (const Kubeconfig::Extension& extension : cluster.extensions()) {
    if (extension.name() != "client.authentication.k8s.io/exec") continue;
    info["config"] = nlohmann::json::parse(extension.extension().text(), nullptr, /*allow_exceptions=*/false);
  }
  return info.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

absl::StatusOr<ExecPlugin> ToExecPlugin(const Definition& definition) {
  const Kubeconfig::Exec& exec = definition.named.user().exec();
  if (exec.command().empty()) return absl::InvalidArgumentError("exec has no command");
  if (exec.api_version() != "client.authentication.k8s.io/v1" &&
      exec.api_version() != "client.authentication.k8s.io/v1beta1") {
    return absl::InvalidArgumentError("exec.apiVersion must be client.authentication.k8s.io/v1 or v1beta1");
  }
  ExecPlugin plugin{
      .api_version = exec.api_version(),
      .command = absl::StrContains(exec.command(), '/') ? definition.Resolve(exec.command()) : exec.command(),
      .args = {exec.args().begin(), exec.args().end()},
      .install_hint = exec.install_hint(),
      .interactive = exec.interactive_mode() != "Never"};
  for (const auto& variable : exec.env()) plugin.env.emplace_back(variable.name(), variable.value());
  return plugin;
}

std::vector<std::pair<std::string, std::string>> ImpersonationHeaders(const Kubeconfig::User& user) {
  std::vector<std::pair<std::string, std::string>> headers;
  if (!user.as().empty()) headers.emplace_back("Impersonate-User", user.as());
  if (!user.as_uid().empty()) headers.emplace_back("Impersonate-Uid", user.as_uid());
  for (const std::string& group : user.as_groups()) headers.emplace_back("Impersonate-Group", group);
  for (const Kubeconfig::ExtraEntry& extra : user.as_user_extra()) {
    for (const std::string& value : extra.value())
      headers.emplace_back("Impersonate-Extra-" + Escape(extra.key()), value);
  }
  return headers;
}

absl::StatusOr<std::string> AuthProviderToken(const Kubeconfig::AuthProvider& provider) {
  for (const wire::StringEntry& entry : provider.config()) {
    if (provider.name() == "oidc" && entry.key() == "id-token") return entry.value();
  }
  return absl::InvalidArgumentError(absl::StrCat("auth-provider \"", Printable(provider.name()),
                                                 "\" gives no token; use its exec plugin in its place"));
}

absl::Status AddUser(const Definition& definition, const Kubeconfig::Cluster& cluster, const FileReader& read,
                     Config& config) {
  const Kubeconfig::User& user = definition.named.user();
  config.user = {.token = user.token(),
                 .token_file = definition.Resolve(user.token_file()),
                 .username = user.username(),
                 .password = user.password(),
                 .impersonation = ImpersonationHeaders(user)};
  if (user.has_auth_provider() && user.token().empty() && !user.has_exec()) {
    KUBE_ASSIGN_OR_RETURN(config.user.token, AuthProviderToken(user.auth_provider()));
  }

  KeyPair& pair = config.endpoint.client;
  const std::string certificate_file = definition.Resolve(user.client_certificate());
  const std::string key_file = definition.Resolve(user.client_key());
  KUBE_ASSIGN_OR_RETURN(pair.certificate,
                        DataOrFile("client-certificate", user.client_certificate_data(), certificate_file, read));
  KUBE_ASSIGN_OR_RETURN(pair.key, DataOrFile("client-key", user.client_key_data(), key_file, read));
  if (pair.certificate.empty() != pair.key.empty()) {
    return absl::InvalidArgumentError("client-certificate and client-key must be given together");
  }
  if (user.client_certificate_data().empty() && user.client_key_data().empty()) {
    config.user.certificate_file = certificate_file;
    config.user.key_file = key_file;
  }

  // As with kubectl, credentials that are written out win over a plugin.
  if (user.has_exec() && user.token().empty() && user.token_file().empty() && user.username().empty() &&
      pair.key.empty()) {
    KUBE_ASSIGN_OR_RETURN(config.user.exec, ToExecPlugin(definition));
    if (user.exec().provide_cluster_info()) config.user.exec->cluster_info = ClusterInfo(cluster, config.endpoint);
  }
  return absl::OkStatus();
}

class MergedKubeconfig {
 public:
  // The first definition of a name wins whole.
  absl::Status Add(const std::string& path, const std::string& text) {
    Kubeconfig file;
    KUBE_RETURN_IF_ERROR(Annotate(ParseKubeconfig(text, file), path));
    for (const auto& named : file.clusters()) clusters_.try_emplace(named.name(), Definition{named, path});
    for (const auto& named : file.users()) users_.try_emplace(named.name(), Definition{named, path});
    for (const auto& named : file.contexts()) contexts_.try_emplace(named.name(), Definition{named, path});
    if (current_.empty()) current_ = file.current_context();
    return absl::OkStatus();
  }

  absl::StatusOr<Config> Resolve(const std::string& chosen, const FileReader& read) const {
    const std::string& name = chosen.empty() ? current_ : chosen;
    if (contexts_.empty()) return absl::InvalidArgumentError("it has no contexts");
    if (name.empty()) return absl::InvalidArgumentError("current-context is not set; choose one with --context");
    KUBE_ASSIGN_OR_RETURN(const Definition found, FindDefinition(contexts_, "context", name));
    const Kubeconfig::Context& context = found.named.context();
    KUBE_ASSIGN_OR_RETURN(const Definition cluster, FindDefinition(clusters_, "cluster", context.cluster()));
    absl::StatusOr<Endpoint> endpoint = ToEndpoint(cluster, read);
    KUBE_RETURN_IF_ERROR(Annotate(endpoint.status(), "cluster " + Printable(context.cluster())));

    Config config{.endpoint = *std::move(endpoint)};
    if (!context.namespace_().empty()) config.default_namespace = context.namespace_();
    // Credentials never travel in the clear.
    if (context.user().empty() || ParseUrl(config.endpoint.url)->scheme != "https") return config;
    KUBE_ASSIGN_OR_RETURN(const Definition user, FindDefinition(users_, "user", context.user()));
    KUBE_RETURN_IF_ERROR(
        Annotate(AddUser(user, cluster.named.cluster(), read, config), "user " + Printable(context.user())));
    return config;
  }

 private:
  Definitions clusters_;
  Definitions users_;
  Definitions contexts_;
  std::string current_;
};

}  // namespace

absl::StatusOr<Config> ReadKubeconfigs(const std::vector<std::string>& paths, const std::string& context,
                                       const FileReader& read) {
  MergedKubeconfig merged;
  for (const std::string& path : paths) {
    KUBE_ASSIGN_OR_RETURN(const std::string text, read(path));
    KUBE_RETURN_IF_ERROR(merged.Add(path, text));
  }
  absl::StatusOr<Config> config = merged.Resolve(context, read);
  KUBE_RETURN_IF_ERROR(Annotate(config.status(), absl::StrJoin(paths, ":")));
  return config;
}

}  // namespace evenkeel::kube
