#include "internal/kube/path.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "internal/kube/url.h"

namespace evenkeel::kube {

std::string Path(const Resource& resource, absl::string_view ns, absl::string_view name,
                 absl::string_view subresource) {
  std::string path =
      absl::StrCat(absl::StrContains(resource.api_version, '/') ? "/apis/" : "/api/", resource.api_version);
  if (!ns.empty()) absl::StrAppend(&path, "/namespaces/", Escape(ns));
  for (const absl::string_view part : {resource.plural, name, subresource}) {
    if (!part.empty()) absl::StrAppend(&path, "/", Escape(part));
  }
  return path;
}

std::string WithQuery(std::string target, absl::string_view key, absl::string_view value) {
  if (value.empty()) return target;
  absl::StrAppend(&target, absl::StrContains(target, '?') ? "&" : "?", Escape(key), "=", Escape(value));
  return target;
}

}  // namespace evenkeel::kube
