#include "internal/kube/config.h"

#include <cstdlib>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "internal/kube/input.h"
#include "internal/kube/kubeconfig.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/url.h"

namespace evenkeel::kube {
namespace {

bool FileExists(const std::string& path) {
  std::error_code error;
  return std::filesystem::exists(path, error) || error;  // If we cannot tell, reading it will say why.
}

absl::StatusOr<Config> InClusterConfig(const ConfigOptions& options) {
  Url url{.host = options.environment("KUBERNETES_SERVICE_HOST")};
  if (!absl::SimpleAtoi(options.environment("KUBERNETES_SERVICE_PORT"), &url.port)) {
    return absl::InvalidArgumentError("KUBERNETES_SERVICE_HOST is set, but KUBERNETES_SERVICE_PORT is not a number");
  }
  Config config{.endpoint = {.url = "https://" + url.Authority()},
                .user = {.token_file = options.service_account_dir + "/token"},
                .in_cluster = true};
  KUBE_ASSIGN_OR_RETURN(config.endpoint.ca_pem, ReadSmallFile(options.service_account_dir + "/ca.crt"));
  if (config.endpoint.ca_pem.empty()) return absl::InvalidArgumentError("the service account's ca.crt is empty");
  KUBE_ASSIGN_OR_RETURN(config.default_namespace, ReadSmallFile(options.service_account_dir + "/namespace"));
  absl::StripAsciiWhitespace(&config.default_namespace);
  return config;
}

absl::StatusOr<Config> FindConfig(const ConfigOptions& options) {
  if (!options.kubeconfig.empty()) return ReadKubeconfigs({options.kubeconfig}, options.context, ReadSmallFile);

  if (const std::string list = options.environment("KUBECONFIG"); !list.empty()) {
    std::vector<std::string> paths = absl::StrSplit(list, ':', absl::SkipEmpty());
    std::erase_if(paths, [](const std::string& path) { return !FileExists(path); });
    if (paths.empty()) return absl::NotFoundError("no file in KUBECONFIG exists: " + list);
    return ReadKubeconfigs(paths, options.context, ReadSmallFile);
  }

  const bool in_pod = !options.environment("KUBERNETES_SERVICE_HOST").empty();
  if (in_pod && options.context.empty() && FileExists(options.service_account_dir + "/token")) {
    return InClusterConfig(options);
  }

  const std::string home = options.environment("HOME");
  if (!home.empty() && FileExists(home + "/.kube/config")) {
    return ReadKubeconfigs({home + "/.kube/config"}, options.context, ReadSmallFile);
  }
  return absl::NotFoundError(
      absl::StrCat("no cluster is configured: give --kubeconfig, set KUBECONFIG, ",
                   in_pod ? "or mount the pod's service account token" : "or create ~/.kube/config"));
}

}  // namespace

std::string ProcessEnvironment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

std::string ProxyFromEnvironment(const std::string& url, const Environment& environment) {
  const auto in_either_case = [&](const std::string& name) {
    const std::string value = environment(absl::AsciiStrToUpper(name));
    return value.empty() ? environment(name) : value;
  };
  const absl::StatusOr<Url> parsed = ParseUrl(url);
  if (!parsed.ok() || BypassesProxy(*parsed, in_either_case("no_proxy"))) return "";
  const std::string proxy = in_either_case(parsed->scheme + "_proxy");
  return proxy.empty() || absl::StrContains(proxy, "://") ? proxy : "http://" + proxy;
}

absl::StatusOr<Config> LoadConfig(const ConfigOptions& options) {
  KUBE_ASSIGN_OR_RETURN(Config config, FindConfig(options));
  Endpoint& endpoint = config.endpoint;
  if (endpoint.proxy_url.empty()) endpoint.proxy_url = ProxyFromEnvironment(endpoint.url, options.environment);
  return config;
}

}  // namespace evenkeel::kube
