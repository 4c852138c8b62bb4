#include "e2e/harness/api.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "internal/kube/client.h"

namespace evenkeel::e2e {
namespace {

Reply ToReply(absl::StatusOr<kube::HttpResponse> response) {
  if (!response.ok()) return {0, response.status().ToString()};
  return {response->code, std::move(response->body)};
}

}  // namespace

Reply HttpGet(int port, const std::string& path) {
  const auto transport = kube::NewHttpTransport({.url = absl::StrCat("http://127.0.0.1:", port)});
  if (!transport.ok()) throw HarnessError(transport.status().ToString());
  return ToReply((*transport)->Send({.target = path}, {}));
}

Api::Api(const std::string& kubeconfig) {
  const absl::StatusOr<kube::Config> config = kube::LoadConfig({.kubeconfig = kubeconfig});
  if (!config.ok()) throw HarnessError(config.status().ToString());
  absl::StatusOr<std::unique_ptr<kube::Client>> client = kube::Client::Connect(*config);
  if (!client.ok()) throw HarnessError(client.status().ToString());
  client_ = std::move(*client);
}

Api::~Api() = default;

Reply Api::Send(const std::string& method, const std::string& path, const std::string& body,
                const std::string& content_type) {
  // Callers poll by themselves, more often than the client's back-off would.
  return ToReply(client_->Send({.method = method,
                                .target = path,
                                .body = body,
                                .content_type = content_type,
                                .attempts = 1,
                                .rate_limited = false}));
}

Json Api::Call(const std::string& method, const std::string& path, const std::string& body,
               const std::string& content_type) {
  Reply reply{};
  // 429 comes from a server whose caches are still filling.
  WaitFor(absl::StrCat("an answer to ", method, " ", path), [&] {
    reply = Send(method, path, body, content_type);
    return reply.code != 429 && reply.code != 0;
  });
  if (!reply.ok() && !(method == "DELETE" && reply.code == 404)) {
    throw HarnessError(absl::StrCat(method, " ", path, ": ", reply.code, " ", reply.body));
  }
  return reply.ok() ? Json::parse(reply.body) : Json();
}

Json Api::Get(const std::string& path) { return Call("GET", path, ""); }

Json Api::List(const std::string& collection) { return std::move(Get(collection).at("items")); }

Json Api::Create(const std::string& collection, const Json& object) { return Call("POST", collection, object.dump()); }

Json Api::Put(const std::string& path, const Json& object) { return Call("PUT", path, object.dump()); }

Json Api::Patch(const std::string& path, const Json& patch, const std::string& content_type) {
  return Call("PATCH", path, patch.dump(), content_type);
}

// The propagation policy is named because no garbage collector runs to finish any other.
void Api::Delete(const std::string& path) {
  Call("DELETE", path, R"({"gracePeriodSeconds": 0, "propagationPolicy": "Background"})");
}

void Api::Follow(const std::string& collection, const std::stop_token& stop,
                 absl::FunctionRef<void(const Json&)> on_list,
                 absl::FunctionRef<void(const Json& object, bool deleted)> on_change) {
  const auto on_event = [&](absl::string_view line) {
    const Json event = Json::parse(line.begin(), line.end());
    if (event.at("type") == "ERROR") return absl::OutOfRangeError("the watch has expired");
    on_change(event.at("object"), event.at("type") == "DELETED");
    return absl::OkStatus();
  };
  for (; !stop.stop_requested(); absl::SleepFor(absl::Milliseconds(100))) {
    const Reply reply = Send("GET", collection);
    if (!reply.ok()) continue;
    const Json list = Json::parse(reply.body);
    on_list(list.at("items"));
    const std::string target = kube::WithQuery(kube::WithQuery(collection, "watch", "true"), "resourceVersion",
                                               At(list, "/metadata/resourceVersion").get<std::string>());
    client_->Watch({.target = target, .timeout = absl::Hours(1), .attempts = 1, .rate_limited = false}, stop, on_event)
        .IgnoreError();
  }
}

}  // namespace evenkeel::e2e
