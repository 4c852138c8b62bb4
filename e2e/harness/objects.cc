#include "e2e/harness/objects.h"

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "e2e/harness/kubelets.h"

namespace evenkeel::e2e {
namespace {

// `base` with the description's `key`, if it has one, merged in.
Json MergedWith(Json base, const Json& description, const std::string& key) {
  if (description.contains(key)) base.merge_patch(description.at(key));
  return base;
}

Json OurObject(const std::string& kind, const std::string& name, const std::string& spec) {
  return {{"apiVersion", "descheduling.evenkeel.dev/v1alpha1"},
          {"kind", kind},
          {"metadata", {{"name", name}}},
          {"spec", Yaml(spec)}};
}

}  // namespace

Json NodeReadiness(const std::string& ready) {
  const std::string now = Timestamp(absl::Now());
  const Json condition = {
      {"type", "Ready"}, {"status", ready}, {"lastHeartbeatTime", now}, {"lastTransitionTime", now}};
  return {{"conditions", Json::array({condition})}};
}

Json NodeObject(const std::string& name, const Json& description) {
  Json resources = {{"cpu", 16}, {"memory", "64Gi"}, {"pods", 110}};
  Json spec = Json::object();
  for (const auto& [key, value] : description.items()) {
    if (resources.contains(key)) resources[key] = value;
    if (key == "taints" || key == "unschedulable") spec[key] = value;
  }
  Json status = NodeReadiness("True");
  status["capacity"] = status["allocatable"] = resources;
  const Json labels = MergedWith({{"kubernetes.io/hostname", name}}, description, "labels");
  return {{"metadata", {{"name", name}, {"labels", labels}}}, {"spec", spec}, {"status", status}};
}

Json PodTemplate(const std::string& workload, const Json& description) {
  Json container = {{"name", "main"}, {"image", "example.invalid/app:1"}};
  container["resources"]["requests"] = description.value("requests", Json{{"cpu", "100m"}});
  // A description that gives the container's resources gives all of them.
  if (!At(description, "/container/resources").is_null()) container.erase("resources");
  const Json spec = {{"containers", Json::array({MergedWith(container, description, "container")})}};
  return {{"metadata",
           {{"labels", description.value("labels", Json{{"app", workload}})},
            {"annotations", MergedWith({{kWorkloadAnnotation, workload}}, description, "annotations")}}},
          {"spec", MergedWith(spec, description, "spec")}};
}

Json ControllerObject(const std::string& kind, const std::string& workload, const Json& pod_template, int replicas) {
  const Json labels = At(pod_template, "/metadata/labels");
  return {{"apiVersion", "apps/v1"},
          {"kind", kind},
          {"metadata", {{"name", workload}, {"labels", labels}}},
          {"spec", {{"replicas", replicas}, {"selector", {{"matchLabels", labels}}}, {"template", pod_template}}}};
}

Json ListObject(const Json& items) { return {{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}}; }

Json PolicyObject(const std::string& name, const std::string& spec) {
  return OurObject("DeschedulingPolicy", name, spec);
}

Json ProfileObject(const std::string& name, const std::string& spec) {
  return OurObject("DeschedulingProfile", name, spec);
}

}  // namespace evenkeel::e2e
