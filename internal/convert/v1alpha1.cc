// Each enabled strategy becomes a profile, since each has its own nodeFit and priority threshold.
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "internal/convert/conversion.h"
#include "internal/convert/formats.pb.h"

namespace evenkeel::convert {
namespace {

// The key of `params` that holds a strategy's own arguments, or "".
std::string BlockOf(const std::string& strategy) {
  if (absl::EndsWith(strategy, "NodeUtilization")) return "nodeResourceUtilizationThresholds";
  if (strategy == "RemovePodsHavingTooManyRestarts") return "podsHavingTooManyRestarts";
  if (strategy == "PodLifeTime") return "podLifeTime";
  if (strategy == "RemoveDuplicates") return "removeDuplicates";
  if (strategy == "RemoveFailedPods") return "failedPods";
  return "";
}

std::string AdviseOnStrategyKey(absl::string_view key) {
  if (key == "profiles")
    return "it belongs to apiVersion descheduler/v1alpha2, and v1alpha1 has strategies in its place";
  const std::string name(key);
  if (codec::FindKey(*formats::StrategyParams::descriptor(), name) != nullptr) {
    return "it belongs under strategies.NAME.params of each strategy that it is meant for";
  }
  for (const std::string& strategy : PluginNames()) {
    const bool takes_it = codec::FindKey(*(*FindPlugin(strategy, ""))->message_type(), name) != nullptr;
    if (takes_it && !BlockOf(strategy).empty()) return "it belongs under strategies.NAME.params." + BlockOf(strategy);
  }
  return "";
}

json Take(json& object, const std::string& key) {
  json value = Child(object, key);
  object.erase(key);
  return value;
}

// Lifts the strategy's own block into `args`, which holds the rest of its params.
absl::Status Flatten(json block, const std::string& block_path, json& args) {
  if (block.is_null()) return absl::OkStatus();
  if (!block.is_object()) return ErrorAt(block_path, "must be a mapping");
  if (Child(block, "podStatusPhases").is_array() && (block["states"].is_null() || block["states"].is_array())) {
    for (const json& phase : Take(block, "podStatusPhases")) block["states"].push_back(phase);
  }
  for (const auto& [key, value] : block.get_ref<const json::object_t&>()) {
    if (value.is_null()) continue;
    if (codec::FindKey(*formats::StrategyParams::descriptor(), key) != nullptr) {
      return ErrorAt(KeyPath(block_path, key), "unknown key; it belongs one level up, under params");
    }
    args[key] = value;
  }
  return absl::OkStatus();
}

absl::Status ReadStrategyArgs(const std::string& name, const formats::StrategyParams& params, const std::string& path,
                              api::PipelineEntry& entry) {
  const codec::Field& plugin = **FindPlugin(name, path);
  json args = codec::ToJson(params);
  for (const char* key : {"nodeFit", "thresholdPriority", "thresholdPriorityClassName"}) args.erase(key);
  if (codec::FindKey(*plugin.message_type(), "constraints") != nullptr &&
      Take(args, "includeSoftConstraints") == true) {
    args["constraints"] = json::array({"DoNotSchedule", "ScheduleAnyway"});
  }
  const std::string block_path = KeyPath(path, BlockOf(name));
  json block = Take(args, BlockOf(name));
  for (const auto& [key, value] : args.get_ref<const json::object_t&>()) {
    if (codec::FindKey(*plugin.message_type(), key) != nullptr) continue;
    return ErrorAt(KeyPath(path, key), absl::StrCat(name, " does not take this key; it belongs to another strategy"));
  }
  const json outside_block = args;
  if (auto status = Flatten(std::move(block), block_path, args); !status.ok()) return status;

  absl::Status status = ReadPluginArgs(plugin, args, path, entry);
  if (status.ok() || BlockOf(name).empty()) return status;
  for (const auto& [key, value] : outside_block.get_ref<const json::object_t&>()) {
    if (absl::StartsWith(codec::PathOf(status), KeyPath(path, key))) return status;
  }
  // The fault is inside the block, so the error names that path.
  return ReadPluginArgs(plugin, args, block_path, entry);
}

absl::Status ConvertStrategy(const std::string& name, const formats::Strategy& strategy, const api::Evictor& shared,
                             const std::string& path, Conversion& out) {
  if (!strategy.enabled()) {
    out.AddNote(path, name + " is not enabled, so it is left out");
    return absl::OkStatus();
  }
  if (strategy.has_weight()) out.AddNote(KeyPath(path, "weight"), "weight is left out: upstream ignores it too");
  const formats::StrategyParams& params = strategy.params();
  const std::string params_path = KeyPath(path, "params");
  api::Evictor evictor = shared;
  if (params.has_node_fit()) evictor.set_node_fit(params.node_fit());
  if (params.has_threshold_priority()) evictor.mutable_priority_threshold()->set_value(params.threshold_priority());
  if (!params.threshold_priority_class_name().empty()) {
    if (params.has_threshold_priority()) {
      return ErrorAt(params_path, "set only one of thresholdPriority and thresholdPriorityClassName");
    }
    evictor.mutable_priority_threshold()->set_name(params.threshold_priority_class_name());
  }
  api::ProfileSpec spec;
  if (evictor.ByteSizeLong() > 0) *spec.mutable_evictor() = evictor;
  if (auto status = ReadStrategyArgs(name, params, params_path, *spec.add_pipeline()); !status.ok()) return status;
  KeepOwnFitCheck(evictor, path, *spec.mutable_pipeline(0), out);
  out.profiles.push_back({name, path, std::move(spec)});
  return absl::OkStatus();
}

}  // namespace

absl::Status FromV1alpha1(const json& policy, const std::string& path, Conversion& out) {
  if (!policy.is_object()) return ErrorAt(path, "must be a mapping");
  json own = policy;
  json settings = json::object();
  for (const std::string& key : codec::KeysOf(*formats::Policy::descriptor())) {
    if (key != "profiles") settings[key] = Take(own, key);
  }
  formats::StrategyPolicy source;
  const auto advise = [](absl::string_view key) {
    const std::string advice = AdviseOnStrategyKey(key);
    return advice.empty() ? codec::DidYouMean(key, codec::KeysOf(*formats::Policy::descriptor())) : advice;
  };
  if (auto status = ReadChecked(own, source, {.path = path, .advise = advise}); !status.ok()) return status;
  if (auto status = FromV1alpha2(settings, path, out); !status.ok()) return status;

  const std::string strategies_path = KeyPath(path, "strategies");
  for (const auto& [name, strategy] : std::map(source.strategies().begin(), source.strategies().end())) {
    if (auto status = FindPlugin(name, KeyPath(strategies_path, name)).status(); !status.ok()) return status;
  }
  own.erase("strategies");
  api::Evictor shared;
  if (auto status = ReadEvictorArgs(own, path, shared); !status.ok()) return status;
  for (const std::string& name : PluginNames()) {
    if (!source.strategies().contains(name)) continue;
    auto status = ConvertStrategy(name, source.strategies().at(name), shared, KeyPath(strategies_path, name), out);
    if (!status.ok()) return status;
  }
  return absl::OkStatus();
}

}  // namespace evenkeel::convert
