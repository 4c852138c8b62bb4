#include "internal/cache/load.h"

#include <algorithm>

#include "internal/cache/cache.h"
#include "internal/cache/lister.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::cache {
namespace {

// Runs `list` again, a few times, if it expires half-way.
absl::Status UntilWhole(absl::FunctionRef<absl::Status()> list) {
  absl::Status status = list();
  for (int retry = 0; retry < 2 && absl::IsOutOfRange(status); ++retry) status = list();
  return status;
}

absl::Status LoadKind(kube::Client& client, model::Kind kind, const LoadOptions& options, const std::stop_token& stop,
                      model::Cluster& cluster) {
  cluster.BeginRelist(kind);
  size_t count = 0;
  const auto on_page = [&](kube::Page page) {
    for (kube::Item& item : page.items) cluster.Apply(std::get<model::Object>(std::move(item)));
    count += page.items.size();
    if (options.on_progress) options.on_progress(kube::InfoOf(kind).resource.plural, count);
  };
  KUBE_RETURN_IF_ERROR(Lister(client, kind).List(Options().page_size, stop, on_page).status());
  for (const model::Object& gone : cluster.Unlisted(kind)) cluster.Erase(gone);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<kube::Snapshot> Load(kube::Client& client, model::Kinds kinds, const LoadOptions& options,
                                    const std::stop_token& stop) {
  kube::Snapshot snapshot;
  for (const model::Kind kind : kube::Members(kinds)) {
    const absl::Status status = UntilWhole([&] { return LoadKind(client, kind, options, stop, snapshot.cluster); });
    const bool dispensable = options.on_forbidden && kind != model::Kind::kPod && kind != model::Kind::kNode;
    if (status.ok()) {
      snapshot.kinds.Add(kind);
    } else if (dispensable && absl::IsPermissionDenied(status)) {
      options.on_forbidden(kind, std::string(status.message()));
    } else {
      return status;
    }
  }
  return snapshot;
}

absl::StatusOr<std::vector<kube::CustomObject>> ListCustom(kube::Client& client, kube::CustomKind kind,
                                                           const std::stop_token& stop) {
  std::vector<kube::CustomObject> objects;
  const auto on_page = [&](kube::Page page) {
    for (kube::Item& item : page.items) objects.push_back(std::get<kube::CustomObject>(std::move(item)));
  };
  const absl::Status status = UntilWhole([&] {
    objects.clear();
    return Lister(client, kind).List(Options().page_size, stop, on_page).status();
  });
  if (!status.ok() && !absl::IsNotFound(status)) return status;
  std::ranges::sort(objects, {}, &kube::CustomObject::name);
  return objects;
}

}  // namespace evenkeel::cache
