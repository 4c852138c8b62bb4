#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "internal/convert/conversion.h"
#include "internal/convert/formats.pb.h"
#include "internal/model/labels.h"

namespace evenkeel::convert {
namespace {

constexpr char kEvictor[] = "DefaultEvictor";

absl::Status ConvertNodeSelector(const std::string& text, const std::string& path, Conversion& out) {
  const absl::StatusOr<model::Selector> selector = model::Selector::Parse(text);
  if (!selector.ok()) return ErrorAt(path, selector.status().message());
  for (const model::Requirement& requirement : selector->requirements()) {
    api::LabelSelectorRequirement& term = *out.policy.mutable_node_selector()->add_match_expressions();
    term.set_key(requirement.key.str());
    for (const char* name : {"In", "NotIn", "Exists", "DoesNotExist"}) {
      if (model::ParseOperator(name) == requirement.op) term.set_operator_(name);
    }
    for (const model::Symbol& value : requirement.values) term.add_values(value.str());
    std::sort(term.mutable_values()->begin(), term.mutable_values()->end());
  }
  out.AddNote(path,
              "nodeSelector limits the nodes that pods are evicted from; a replacement may land on any node that the "
              "scheduler picks");
  return codec::Validate(out.policy.node_selector(), path);
}

absl::Status ConvertProvider(const formats::MetricsProvider& source, const std::string& path, Conversion& out) {
  api::MetricsProvider& provider = *out.policy.add_metrics_providers();
  provider.set_source(source.source());
  if (source.has_prometheus()) provider.mutable_prometheus()->set_url(source.prometheus().url());
  if (source.prometheus().has_auth_token()) {
    const formats::SecretReference& secret = source.prometheus().auth_token().secret_reference();
    provider.mutable_prometheus()->mutable_auth_token()->mutable_secret_reference()->set_name(secret.name());
    out.AddNote(KeyPath(path, "prometheus.authToken"),
                absl::StrCat("Evenkeel reads Secrets only from its own namespace: copy ", codec::Quote(secret.name()),
                             " there from ", codec::Quote(secret.namespace_())));
  } else if (source.has_prometheus()) {
    out.AddNote(KeyPath(path, "prometheus"),
                "upstream sends Prometheus its service account token; Evenkeel sends none unless you set "
                "prometheus.authToken.serviceAccount: true");
  }
  return codec::Validate(provider, path);
}

absl::Status ConvertSettings(const formats::Policy& source, const std::string& path, Conversion& out) {
  api::PolicySpec& policy = out.policy;
  if (source.has_max_no_of_pods_to_evict_per_node()) {
    policy.mutable_limits()->set_per_node(source.max_no_of_pods_to_evict_per_node());
  }
  if (source.has_max_no_of_pods_to_evict_per_namespace()) {
    policy.mutable_limits()->set_per_namespace(source.max_no_of_pods_to_evict_per_namespace());
  }
  if (source.has_max_no_of_pods_to_evict_total()) {
    policy.mutable_limits()->set_total(source.max_no_of_pods_to_evict_total());
  }
  if (source.has_grace_period_seconds()) policy.set_grace_period_seconds(source.grace_period_seconds());
  if (source.has_eviction_failure_event_notification()) {
    out.AddNote(KeyPath(path, "evictionFailureEventNotification"),
                "evictionFailureEventNotification is left out: Evenkeel always reports evictions that fail");
  }
  if (!source.tracing().empty()) out.AddNote(KeyPath(path, "tracing"), "tracing is left out: Evenkeel sends no traces");

  bool wants_metrics_api = source.metrics_collector().enabled();
  for (int i = 0; i < source.metrics_providers_size(); ++i) {
    const formats::MetricsProvider& provider = source.metrics_providers(i);
    if (auto status = ConvertProvider(provider, ItemPath(KeyPath(path, "metricsProviders"), i), out); !status.ok()) {
      return status;
    }
    wants_metrics_api &= provider.source() != "KubernetesMetrics";
  }
  if (wants_metrics_api) policy.add_metrics_providers()->set_source("KubernetesMetrics");

  if (source.node_selector().empty()) return absl::OkStatus();
  return ConvertNodeSelector(source.node_selector(), KeyPath(path, "nodeSelector"), out);
}

class ProfileConverter {
 public:
  ProfileConverter(const formats::Profile& source, const std::string& path, Conversion& out)
      : source_(source), path_(path), out_(out) {}

  absl::Status Run() {
    for (int i = 0; i < source_.plugin_config_size(); ++i) {
      if (auto status = ReadConfig(source_.plugin_config(i), ConfigPath(i)); !status.ok()) return status;
    }
    if (auto status = ForEachListed(/*enabled=*/false, &ProfileConverter::Disable); !status.ok()) return status;
    if (auto status = ForEachListed(/*enabled=*/true, &ProfileConverter::Enable); !status.ok()) return status;
    for (int i = 0; i < source_.plugin_config_size(); ++i) {
      const std::string& name = source_.plugin_config(i).name();
      if (name == kEvictor || enabled_.contains(name)) continue;
      out_.AddNote(ConfigPath(i), absl::StrCat(name, " is configured but not enabled in profile ",
                                               codec::Quote(source_.name()), ", so it is left out"));
    }
    PutSpreadBeforeDuplicates();
    if (spec_.pipeline().empty()) {
      out_.AddNote(path_,
                   absl::StrCat("profile ", codec::Quote(source_.name()), " enables no plugin, so it is left out"));
    } else {
      out_.profiles.push_back({source_.name(), path_, std::move(spec_)});
    }
    return absl::OkStatus();
  }

 private:
  struct Listed {
    std::string point;
    std::string name;
    std::string path;
  };

  std::string ConfigPath(int index) const { return ItemPath(KeyPath(path_, "pluginConfig"), index); }

  absl::Status ReadConfig(const formats::PluginConfig& config, const std::string& path) {
    json args = config.args().empty() ? json() : json::parse(config.args(), nullptr, /*allow_exceptions=*/false);
    const std::string args_path = KeyPath(path, "args");
    if (config.name() == kEvictor) {
      if (auto status = ReadEvictorArgs(std::move(args), args_path, *spec_.mutable_evictor()); !status.ok())
        return status;
      if (spec_.evictor().ByteSizeLong() == 0) spec_.clear_evictor();
      return absl::OkStatus();
    }
    const absl::StatusOr<const codec::Field*> plugin = FindPlugin(config.name(), KeyPath(path, "name"));
    if (!plugin.ok()) return plugin.status();
    return ReadPluginArgs(**plugin, std::move(args), args_path, configured_[config.name()]);
  }

  // Visits `deschedule` before `balance`, the order in which upstream runs them.
  absl::Status ForEachListed(bool enabled, absl::Status (ProfileConverter::*visit)(const Listed&)) {
    const json points = codec::ToJson(source_.plugins());
    const char* list = enabled ? "enabled" : "disabled";
    for (const std::string& point : codec::KeysOf(*formats::ExtensionPoints::descriptor())) {
      const json& names = Child(Child(points, point), list);
      for (size_t i = 0; i < names.size(); ++i) {
        const Listed listed = {point, names[i], ItemPath(absl::StrCat(path_, ".plugins.", point, ".", list), i)};
        if (auto status = (this->*visit)(listed); !status.ok()) return status;
      }
    }
    return absl::OkStatus();
  }

  absl::Status Disable(const Listed& listed) {
    if (listed.name == kEvictor || listed.name == "*") {
      out_.AddNote(listed.path, absl::StrCat("disabling ", listed.name, " has no effect, here or upstream"));
      return absl::OkStatus();
    }
    disabled_.emplace(listed.point, listed.name);
    return FindPlugin(listed.name, listed.path).status();
  }

  absl::Status Enable(const Listed& listed) {
    const std::string& name = listed.name;
    if (name == kEvictor) return absl::OkStatus();
    const absl::StatusOr<const codec::Field*> plugin = FindPlugin(name, listed.path);
    if (!plugin.ok()) return plugin.status();
    const bool balances = (*plugin)->number() <= api::PipelineEntry::kHighNodeUtilizationFieldNumber;
    const std::string home = balances ? "balance" : "deschedule";
    if (listed.point != "balance" && listed.point != "deschedule") {
      return ErrorAt(listed.path, absl::StrCat(name, " belongs under plugins.", home, ".enabled"));
    }
    if (disabled_.contains({listed.point, name})) {
      out_.AddNote(listed.path, name + " is both enabled and disabled: upstream runs it, and here it is left out");
      return absl::OkStatus();
    }
    if (!enabled_.insert(name).second) return absl::OkStatus();
    if (listed.point != home) {
      out_.AddNote(listed.path, absl::StrCat(name, " is listed under ", listed.point,
                                             ", and upstream runs it only under ", home, "; here it runs"));
    }
    api::PipelineEntry& entry = *spec_.add_pipeline();
    if (const auto found = configured_.find(name); found != configured_.end()) {
      entry = found->second;
    } else if (auto status = ReadPluginArgs(**plugin, nullptr, name, entry); !status.ok()) {
      return ErrorAt(listed.path, absl::StrCat("needs an entry with args in pluginConfig: ", status.message()));
    }
    KeepOwnFitCheck(spec_.evictor(), listed.path, entry, out_);
    return absl::OkStatus();
  }

  // Here order is precedence. The other way round, a zone would stay short whenever a replacement might join a sibling.
  void PutSpreadBeforeDuplicates() {
    auto& pipeline = *spec_.mutable_pipeline();
    const auto duplicates =
        std::find_if(pipeline.begin(), pipeline.end(), std::mem_fn(&api::PipelineEntry::has_remove_duplicates));
    const auto spread =
        std::find_if(duplicates, pipeline.end(),
                     std::mem_fn(&api::PipelineEntry::has_remove_pods_violating_topology_spread_constraint));
    if (spread == pipeline.end()) return;
    std::rotate(duplicates, spread, spread + 1);
    out_.AddNote(path_, "topology spread now comes before RemoveDuplicates, since an earlier plugin takes precedence");
  }

  const formats::Profile& source_;
  const std::string& path_;
  Conversion& out_;
  api::ProfileSpec spec_;
  std::map<std::string, api::PipelineEntry> configured_;
  std::set<std::string> enabled_;
  std::set<std::pair<std::string, std::string>> disabled_;
};

std::string AdviseOnPolicyKey(absl::string_view key) {
  if (key == "strategies")
    return "it belongs to apiVersion descheduler/v1alpha1, and v1alpha2 has profiles in its place";
  if (key == "spec") return "upstream's policy has no spec: its keys belong at the top level";
  return AdviseOnArgument(key);
}

// Upstream's guide to PodLifeTime lists plugins as kube-scheduler does, as `- name: PodLifeTime`.
void UnwrapPluginNames(json& value, bool listed = false) {
  if (listed && value.size() == 1 && Child(value, "name").is_string()) value = TextOf(value, "name");
  for (auto child = value.begin(); value.is_structured() && child != value.end(); ++child) {
    UnwrapPluginNames(*child, value.is_array() ? listed : child.key() == "enabled" || child.key() == "disabled");
  }
}

}  // namespace

absl::Status FromV1alpha2(json policy, const std::string& path, Conversion& out) {
  UnwrapPluginNames(policy);
  formats::Policy source;
  if (auto status = ReadChecked(policy, source, {.path = path, .advise = AdviseOnPolicyKey}); !status.ok())
    return status;
  if (auto status = ConvertSettings(source, path, out); !status.ok()) return status;
  for (int i = 0; i < source.profiles_size(); ++i) {
    const std::string at = ItemPath(KeyPath(path, "profiles"), i);
    if (auto status = ProfileConverter(source.profiles(i), at, out).Run(); !status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace evenkeel::convert
