#include <cstdint>
#include <cstdlib>

#include "internal/kube/kubeconfig.h"
#include "internal/kube/url.h"

// A kubeconfig that is accepted has a valid URL, and no credentials unless that is HTTPS. The input stands for every
// file that it names, so nothing is opened, run or connected to.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace kube = evenkeel::kube;
  const std::string text(data, data + size);
  const auto config = kube::ReadKubeconfigs({"config"}, "", [&](const std::string&) { return std::string(text); });
  if (!config.ok()) return 0;
  const kube::Url url = kube::ParseUrl(config->endpoint.url).value();
  const kube::User& user = config->user;
  if (url.scheme != "https" && (!user.token.empty() || !user.token_file.empty() || user.exec)) std::abort();
  kube::BypassesProxy(url, config->endpoint.proxy_url);
  return 0;
}
