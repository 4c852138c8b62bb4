#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "e2e/harness/support.h"

namespace evenkeel::kube {
class Client;
}  // namespace evenkeel::kube

namespace evenkeel::e2e {

inline constexpr char kNodesPath[] = "/api/v1/nodes";
inline constexpr char kPodsPath[] = "/api/v1/namespaces/default/pods";
inline constexpr char kPoliciesPath[] = "/apis/descheduling.evenkeel.dev/v1alpha1/deschedulingpolicies";
inline constexpr char kProfilesPath[] = "/apis/descheduling.evenkeel.dev/v1alpha1/deschedulingprofiles";

inline constexpr char kMergePatch[] = "application/merge-patch+json";
inline constexpr char kStrategicPatch[] = "application/strategic-merge-patch+json";

struct Reply {
  int code;  // 0 if there was no answer; `body` then says why.
  std::string body;

  bool ok() const { return code >= 200 && code < 300; }
};

// A plain HTTP request to a loopback port, such as the operator's probes or metrics.
Reply HttpGet(int port, const std::string& path);

// Kubernetes' API in JSON, by path: much quicker than a kubectl process for each request. Thread-safe.
class Api {
 public:
  explicit Api(const std::string& kubeconfig);
  ~Api();

  Reply Send(const std::string& method, const std::string& path, const std::string& body = "",
             const std::string& content_type = "application/json");

  // These throw unless the answer is 2xx.
  Json Get(const std::string& path);
  Json List(const std::string& collection);  // The items.
  Json Create(const std::string& collection, const Json& object);
  Json Put(const std::string& path, const Json& object);
  Json Patch(const std::string& path, const Json& patch, const std::string& content_type = kMergePatch);
  // Deletes an object or a whole collection at once, with no grace period. What is gone already is no error.
  void Delete(const std::string& path);

  // Lists and watches until `stop`, listing again whenever the watch breaks.
  void Follow(const std::string& collection, const std::stop_token& stop, absl::FunctionRef<void(const Json&)> on_list,
              absl::FunctionRef<void(const Json& object, bool deleted)> on_change);

 private:
  Json Call(const std::string& method, const std::string& path, const std::string& body,
            const std::string& content_type = "application/json");

  std::unique_ptr<kube::Client> client_;
};

}  // namespace evenkeel::e2e
