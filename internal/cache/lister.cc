#include "internal/cache/lister.h"

#include "absl/strings/match.h"
#include "internal/kube/api_error.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::cache {

using kube::WithQuery;

kube::Request Lister::RequestFor(std::string target) const {
  kube::Request request{.target = std::move(target)};
  if (std::holds_alternative<model::Kind>(kind_)) request.accept = absl::StrCat(kube::kProtobuf, ", ", kube::kJson);
  return request;
}

absl::Status Lister::Explain(const absl::Status& status, absl::string_view verb) const {
  if (status.ok()) return status;
  const kube::Resource& resource = kube::InfoOf(kind_).resource;
  const absl::string_view group = kube::GroupOf(resource.api_version);
  const std::string name = absl::StrCat(resource.plural, group.empty() ? "" : ".", group);
  if (absl::IsPermissionDenied(status)) {
    return absl::PermissionDeniedError(absl::StrCat("missing permission: ", verb, " ", name, " in the whole cluster"));
  }
  if (absl::IsNotFound(status)) {
    return absl::NotFoundError(absl::StrCat(
        "the server has no ", name, std::holds_alternative<kube::CustomKind>(kind_) ? ": install its CRD" : ""));
  }
  return kube::Annotate(status, absl::StrCat(verb, " ", name));
}

absl::StatusOr<kube::Page> Lister::Decode(const kube::HttpResponse& response) {
  if (!response.ok()) return kube::DecodeApiError(response).ToStatus();
  if (absl::StartsWith(response.content_type, "text/html")) {
    return absl::DataLossError("the answer is a web page, such as a proxy's login, and not the Kubernetes API's");
  }
  return decoder_.DecodePage(response.body, kube::EncodingOf(response.content_type));
}

absl::StatusOr<std::string> Lister::List(int page_size, const std::stop_token& stop,
                                         absl::FunctionRef<void(kube::Page)> on_page) {
  const std::string path = kube::Path(kube::InfoOf(kind_).resource);
  std::string token;
  while (true) {
    const absl::StatusOr<kube::HttpResponse> response =
        client_.Send(RequestFor(WithQuery(WithQuery(path, "limit", absl::StrCat(page_size)), "continue", token)), stop);
    if (absl::IsResourceExhausted(response.status()) && page_size > 1) {
      page_size = (page_size + 3) / 4;  // The objects are so large that this many do not fit one response.
      continue;
    }
    KUBE_RETURN_IF_ERROR(Explain(response.status(), "list"));
    absl::StatusOr<kube::Page> page = Decode(*response);
    KUBE_RETURN_IF_ERROR(Explain(page.status(), "list"));
    token = page->continue_token;
    std::string version = page->resource_version;
    on_page(*std::move(page));
    if (token.empty()) return version;
  }
}

absl::Status Lister::Watch(const std::string& version, WatchTimes times, const std::stop_token& stop,
                           absl::FunctionRef<void()> on_open, absl::FunctionRef<void(kube::WatchEvent)> on_event) {
  const int64_t seconds = std::max<int64_t>(absl::ToInt64Seconds(times.server), 1);
  kube::Request request =
      RequestFor(WithQuery(absl::StrCat(kube::Path(kube::InfoOf(kind_).resource),
                                        "?watch=true&allowWatchBookmarks=true&timeoutSeconds=", seconds),
                           "resourceVersion", version));
  request.timeout = absl::Seconds(seconds) + times.grace;

  kube::Encoding encoding = kube::Encoding::kJson;
  const auto on_frame = [&](absl::string_view frame) -> absl::Status {
    KUBE_ASSIGN_OR_RETURN(kube::WatchEvent event, decoder_.DecodeEvent(frame, encoding));
    on_event(std::move(event));
    return absl::OkStatus();
  };
  const auto on_accepted = [&](kube::Encoding chosen) {
    encoding = chosen;
    on_open();
  };
  // The reflector must hear of every failure at once, so the client is not to try again by itself.
  request.attempts = 1;
  return Explain(client_.Watch(request, stop, on_frame, on_accepted), "watch");
}

absl::StatusOr<std::string> Lister::LatestVersion(const std::stop_token& stop) {
  // Version 0 is answered from the server's watch cache, and a name that no object has makes the answer empty.
  const kube::KindInfo& info = kube::InfoOf(kind_);
  kube::Request request =
      RequestFor(WithQuery(kube::Path(info.resource, info.namespaced ? "default" : "") + "?resourceVersion=0",
                           "fieldSelector", "metadata.name=evenkeel-version-probe"));
  request.timeout = absl::Seconds(2);
  request.attempts = 1;
  KUBE_ASSIGN_OR_RETURN(const kube::HttpResponse response, client_.Send(request, stop));
  KUBE_ASSIGN_OR_RETURN(kube::Page page, Decode(response));
  return std::move(page.resource_version);
}

}  // namespace evenkeel::cache
