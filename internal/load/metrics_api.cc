#include <algorithm>

#include "internal/kube/documents.h"
#include "internal/kube/json_message.h"
#include "internal/kube/proto/metrics.pb.h"
#include "internal/kube/status_macros.h"
#include "internal/load/source.h"
#include "internal/model/resources.h"

namespace evenkeel::load {
namespace {

using kube::wire::Metrics;

constexpr size_t kMaxMetricsBytes = 1024 * kube::kMiB;

void AddUsage(const kube::wire::Usage& usage, framework::Load& load) {
  const auto milli = [](const kube::wire::Quantity& quantity) {
    return std::max<int64_t>(model::ParseQuantityMilli(quantity.text()).value_or(0), 0);
  };
  load.cpu = std::min(load.cpu + milli(usage.cpu()), model::kMaxMilli);
  load.memory = std::min(load.memory + milli(usage.memory()) / 1000, model::kMaxMilli);
}

absl::Time MeasuredAt(const Metrics& metrics) { return absl::FromUnixSeconds(metrics.timestamp().seconds()); }

class MetricsApiSource final : public Source {
 public:
  explicit MetricsApiSource(kube::Client& client) : client_(client) {}

  absl::StatusOr<Sample> Fetch(const std::stop_token& stop) override {
    Sample sample;
    const auto add_node = [&](const Metrics& node) {
      if (!node.usage().has_cpu() || !node.usage().has_memory()) return;
      Reading reading{.measured_at = MeasuredAt(node)};
      AddUsage(node.usage(), reading.load);
      sample.nodes[model::Symbol(node.metadata().name())] = reading;
    };
    const auto add_pod = [&](const Metrics& pod) {
      framework::Load load;
      for (const Metrics::Container& container : pod.containers()) AddUsage(container.usage(), load);
      sample.pods[absl::StrCat(pod.metadata().namespace_(), "/", pod.metadata().name())] = load;
    };
    KUBE_RETURN_IF_ERROR(ForEachFresh("nodes", stop, add_node));
    KUBE_RETURN_IF_ERROR(ForEachFresh("pods", stop, add_pod));
    return sample;
  }

 private:
  // This API has no pages, so the answer is read as it arrives.
  absl::Status ForEachFresh(absl::string_view plural, const std::stop_token& stop,
                            absl::FunctionRef<void(const Metrics&)> visit) {
    const std::string what = absl::StrCat("list ", plural, ".metrics.k8s.io");
    const auto stream =
        client_.Open({.target = kube::Path({"metrics.k8s.io/v1beta1", plural}), .timeout = kFetchTimeout}, stop);
    if (absl::IsPermissionDenied(stream.status())) return absl::PermissionDeniedError("missing permission: " + what);
    if (absl::IsNotFound(stream.status())) {
      return absl::NotFoundError("the cluster has no metrics.k8s.io API: install metrics-server");
    }
    KUBE_RETURN_IF_ERROR(kube::Annotate(stream.status(), what));

    const absl::Time oldest = client_.clock().Now() - kMaxAge;
    kube::Input input([&] { return (*stream)->Read(); }, kMaxMetricsBytes);
    Metrics metrics;
    const auto on_document = [&](const kube::Document& document) {
      const bool usable =
          document.role == kube::Document::Role::kItem && kube::FillMessage(document.value, metrics).ok();
      if (usable && MeasuredAt(metrics) >= oldest) visit(metrics);
      return absl::OkStatus();
    };
    return kube::Annotate(kube::ForEachDocument(input, kube::Lists::kSplit, on_document), what);
  }

  kube::Client& client_;
};

}  // namespace

std::unique_ptr<Source> NewMetricsApiSource(kube::Client& client) { return std::make_unique<MetricsApiSource>(client); }

}  // namespace evenkeel::load
