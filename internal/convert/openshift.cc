// OpenShift's KubeDescheduler, whose profiles are fixed sets of upstream's plugins.
#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "internal/convert/conversion.h"
#include "internal/convert/formats.pb.h"

namespace evenkeel::convert {
namespace {

using formats::Customizations;
using formats::OpenShiftSpec;

bool IsKubeVirt(const std::string& profile) { return absl::EndsWith(profile, "KubeVirtRelieveAndMigrate"); }

absl::StatusOr<std::string> QueryOf(absl::string_view name, const std::string& path) {
  if (absl::ConsumePrefix(&name, "query:")) return std::string(name);
  const std::map<std::string, std::string> queries = {
      {"PrometheusCPUUsage", "instance:node_cpu:rate:sum"},
      {"PrometheusCPUPSIPressure", "rate(node_pressure_cpu_waiting_seconds_total[1m])"},
      {"PrometheusCPUPSIPressureByUtilization",
       "avg by (instance) (rate(node_pressure_cpu_waiting_seconds_total[1m])) and "
       "(1 - avg by (instance) (rate(node_cpu_seconds_total{mode=\"idle\"}[1m]))) > 0.7 or "
       "avg by (instance) (rate(node_pressure_cpu_waiting_seconds_total[1m])) * 0"},
      {"PrometheusMemoryPSIPressure", "rate(node_pressure_memory_waiting_seconds_total[1m])"},
      {"PrometheusIOPSIPressure", "rate(node_pressure_io_waiting_seconds_total[1m])"},
      {"PrometheusCPUCombined", "descheduler:combined_utilization_and_pressure:avg1m"},
      {"PrometheusCPUMemoryCombinedProfile",
       "descheduler:node:linear_amplified_ideal_point_positive_distance:k3:avg1m"}};
  std::vector<std::string> names = {"query:PROMQL"};
  for (const auto& [known, query] : queries) {
    if (known == name) return query;
    names.push_back(known);
  }
  return ErrorAt(path, absl::StrCat("unknown value ", codec::Quote(name), "; ", codec::SuggestOneOf(name, names)));
}

// 1, 2 or 3 for the low, middle and high setting of a customization. Unset is the middle.
int Level(const std::string& setting) {
  if (absl::EndsWith(setting, "Low") || setting == "Minimal") return 1;
  return absl::EndsWith(setting, "High") || setting == "Moderate" ? 3 : 2;
}

json Thresholds(int percent, bool measured) {
  return measured ? json{{"MetricResource", percent}} : json{{"cpu", percent}, {"memory", percent}, {"pods", percent}};
}

json LowUtilization(const OpenShiftSpec& spec, bool kubevirt, const std::string& query) {
  const Customizations& custom = spec.profile_customizations();
  const int level = Level(custom.dev_low_node_utilization_thresholds());
  int low = level == 3 ? 40 : 10 * level;
  int high = 10 + 20 * level;
  json args = json::object();
  if (kubevirt && custom.dev_low_node_utilization_thresholds().empty()) {
    const std::string deviation =
        custom.dev_deviation_thresholds().empty() ? "AsymmetricLow" : custom.dev_deviation_thresholds();
    high = 10 * Level(deviation);
    low = absl::StartsWith(deviation, "Asymmetric") ? 0 : high;
    args["useDeviationThresholds"] = true;
  }
  const bool measured = kubevirt || !custom.dev_actual_utilization_profile().empty();
  args["thresholds"] = Thresholds(low, measured);
  args["targetThresholds"] = Thresholds(high, measured);
  if (measured) args["metricsUtilization"] = {{"source", "Prometheus"}, {"prometheus", {{"query", query}}}};
  return args;
}

json PipelineOf(const std::string& profile, const OpenShiftSpec& spec, const std::string& query) {
  const Customizations& custom = spec.profile_customizations();
  json pipeline = json::array();
  const auto add = [&](const char* plugin, json args = json::object()) {
    pipeline.push_back({{plugin, std::move(args)}});
  };
  if (profile == "AffinityAndTaints") {
    add("removePodsViolatingInterPodAntiAffinity");
    add("removePodsViolatingNodeTaints");
    add("removePodsViolatingNodeAffinity");
  } else if (absl::EndsWith(profile, "TopologyAndDuplicates")) {
    json constraints = json::array({"DoNotSchedule"});
    if (absl::StartsWith(profile, "Soft")) constraints.push_back("ScheduleAnyway");
    add("removePodsViolatingTopologySpreadConstraint", {{"constraints", constraints}});
    add("removeDuplicates");
  } else if (absl::StrContains(profile, "Lifecycle")) {
    absl::Duration lifetime = absl::Hours(24);
    if (!custom.pod_lifetime().empty()) absl::ParseDuration(custom.pod_lifetime(), &lifetime);
    if (profile == "LifecycleAndUtilization")
      add("podLifeTime", {{"maxPodLifeTimeSeconds", absl::ToInt64Seconds(lifetime)}});
    add("removePodsHavingTooManyRestarts", {{"podRestartThreshold", 100}, {"includingInitContainers", true}});
    add("lowNodeUtilization", LowUtilization(spec, /*kubevirt=*/false, query));
  } else if (profile == "CompactAndScale") {
    add("highNodeUtilization",
        {{"thresholds", Thresholds(10 * Level(custom.dev_high_node_utilization_thresholds()), false)}});
  } else if (IsKubeVirt(profile)) {
    add("lowNodeUtilization", LowUtilization(spec, /*kubevirt=*/true, query));
  }
  return pipeline;
}

api::Evictor EvictorOf(const std::string& profile, const OpenShiftSpec& spec) {
  const auto lifts = [&](const char* name) {
    return IsKubeVirt(profile) || std::ranges::count(spec.profiles(), name) > 0;
  };
  api::Evictor evictor;
  if (!lifts("EvictPodsWithPVC")) evictor.mutable_pod_protections()->add_extra_enabled("PodsWithPVC");
  if (lifts("EvictPodsWithLocalStorage"))
    evictor.mutable_pod_protections()->add_default_disabled("PodsWithLocalStorage");
  if (IsKubeVirt(profile)) evictor.add_owner_kinds("VirtualMachineInstance");
  const Customizations& custom = spec.profile_customizations();
  if (custom.has_threshold_priority()) evictor.mutable_priority_threshold()->set_value(custom.threshold_priority());
  if (!custom.threshold_priority_class_name().empty()) {
    evictor.mutable_priority_threshold()->set_name(custom.threshold_priority_class_name());
  }
  return evictor;
}

absl::StatusOr<json> NamespacesOf(const formats::OpenShiftNamespaces& source, const std::string& path) {
  json reserved = json::array({"kube-system", "hypershift", "openshift", "openshift-*"});
  json included = json::array();
  for (const std::string& name : source.included()) {
    if (absl::StartsWith(name, "openshift-") || std::ranges::count(reserved, json(name)) > 0 ||
        absl::EndsWith(name, "*")) {
      return ErrorAt(ItemPath(KeyPath(path, "included"), included.size()),
                     absl::StrCat("OpenShift does not allow ", codec::Quote(name), " to be included; remove it"));
    }
    included.push_back(name);
  }
  if (!included.empty()) return json{{"include", included}};
  for (const std::string& name : source.excluded()) reserved.push_back(name);
  return json{{"exclude", reserved}};
}

void ConvertOpenShiftSettings(const OpenShiftSpec& spec, const std::string& path, Conversion& out) {
  if (std::ranges::any_of(spec.profiles(), IsKubeVirt)) {
    (*out.policy.mutable_node_selector()->mutable_match_labels())["kubevirt.io/schedulable"] = "true";
    out.policy.mutable_limits()->set_total(5);
    out.policy.mutable_limits()->set_per_node(2);
  }
  if (spec.eviction_limits().has_total()) out.policy.mutable_limits()->set_total(spec.eviction_limits().total());
  if (spec.eviction_limits().has_node()) out.policy.mutable_limits()->set_per_node(spec.eviction_limits().node());
  if (spec.has_descheduling_interval_seconds()) out.interval = absl::Seconds(spec.descheduling_interval_seconds());
  out.AddNote(KeyPath(path, "mode"),
              absl::StrCat("the source's mode is ", spec.mode().empty() ? "Predictive" : spec.mode(),
                           "; here --mode alone decides whether pods are evicted"));

  const json set = codec::ToJson(spec);
  for (const char* key :
       {"managementState", "logLevel", "operatorLogLevel", "image", "observedConfig", "unsupportedConfigOverrides"}) {
    if (set.contains(key))
      out.AddNote(KeyPath(path, key), absl::StrCat(key, " is left out: it is about OpenShift's operator"));
  }
}

void NoteUnusedCustomizations(const OpenShiftSpec& spec, const std::string& path, Conversion& out) {
  const json set = codec::ToJson(spec.profile_customizations());
  const auto has = [&](const char* part) {
    return std::ranges::any_of(spec.profiles(), [&](const std::string& name) { return absl::StrContains(name, part); });
  };
  const auto note = [&](const char* key, bool unused, const char* why) {
    if (unused && set.contains(key)) out.AddNote(KeyPath(path, key), absl::StrCat(key, " is left out: ", why));
  };
  constexpr char kNoUser[] = "none of the listed profiles uses it";
  note("podLifetime", !has("LifecycleAndUtilization"), kNoUser);
  note("devLowNodeUtilizationThresholds", !has("Lifecycle") && !has("KubeVirt"), kNoUser);
  note("devActualUtilizationProfile", !has("Lifecycle") && !has("KubeVirt"), kNoUser);
  note("devHighNodeUtilizationThresholds", !has("CompactAndScale"), kNoUser);
  note("devDeviationThresholds", !has("KubeVirt"), kNoUser);
  note("devEnableEvictionsInBackground", true, "Evenkeel always follows background evictions");
  note("devEnableSoftTainter", true, "Evenkeel never taints nodes");
  for (const char* key : {"devMigrationCooldown", "devMaxMigrationCooldown", "devMigrationHistoryWindow"}) {
    note(key, true, "Evenkeel has its own back-off");
  }
  if (!spec.profile_customizations().namespaces().included().empty()) {
    out.AddNote(KeyPath(path, "namespaces"),
                "the included namespaces hold for the utilization plugins too, unlike in OpenShift");
  }
}

void AddPrometheus(const std::string& path, Conversion& out) {
  if (!out.policy.metrics_providers().empty()) return;
  api::MetricsProvider& provider = *out.policy.add_metrics_providers();
  provider.set_source("Prometheus");
  provider.mutable_prometheus()->set_url("https://prometheus-k8s.openshift-monitoring.svc:9091");
  out.AddNote(
      path,
      "check the Prometheus URL and set prometheus.authToken, which OpenShift's operator supplied; metrics named "
      "descheduler:* come from that operator's recording rules, so keep those");
}

}  // namespace

absl::Status FromOpenShift(const json& object, const std::string& path, Conversion& out) {
  formats::KubeDescheduler source;
  if (auto status = ReadChecked(object, source, {.path = path}); !status.ok()) return status;
  const OpenShiftSpec& spec = source.spec();
  const Customizations& custom = spec.profile_customizations();
  const std::string custom_path = KeyPath(path, "spec.profileCustomizations");
  if (!custom.dev_deviation_thresholds().empty() && !custom.dev_low_node_utilization_thresholds().empty() &&
      std::ranges::any_of(spec.profiles(), IsKubeVirt)) {
    return ErrorAt(custom_path, "set only one of devDeviationThresholds and devLowNodeUtilizationThresholds");
  }
  const absl::StatusOr<json> namespaces = NamespacesOf(custom.namespaces(), KeyPath(custom_path, "namespaces"));
  if (!namespaces.ok()) return namespaces.status();
  const std::string& load = custom.dev_actual_utilization_profile();
  const absl::StatusOr<std::string> query = QueryOf(load.empty() ? "PrometheusCPUMemoryCombinedProfile" : load,
                                                    KeyPath(custom_path, "devActualUtilizationProfile"));
  if (!query.ok()) return query.status();

  ConvertOpenShiftSettings(spec, KeyPath(path, "spec"), out);
  NoteUnusedCustomizations(spec, custom_path, out);
  for (int i = 0; i < spec.profiles_size(); ++i) {
    const std::string& name = spec.profiles(i);
    json pipeline = PipelineOf(name, spec, *query);
    if (pipeline.empty()) continue;
    Conversion::Profile profile = {name, ItemPath(KeyPath(path, "spec.profiles"), i)};
    for (json& entry : pipeline) {
      entry.front()["namespaces"] = *namespaces;
      if (entry.front().contains("metricsUtilization")) AddPrometheus(profile.path, out);
    }
    if (auto status = ReadChecked({{"pipeline", pipeline}}, profile.spec, {.path = profile.path}); !status.ok())
      return status;
    if (api::Evictor evictor = EvictorOf(name, spec); evictor.ByteSizeLong() > 0)
      *profile.spec.mutable_evictor() = evictor;
    out.profiles.push_back(std::move(profile));
  }
  return absl::OkStatus();
}

}  // namespace evenkeel::convert
