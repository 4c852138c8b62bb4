#include "internal/convert/conversion.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "internal/convert/formats.pb.h"

namespace evenkeel::convert {
namespace {

std::string UpstreamName(const codec::Field& plugin) {
  std::string name = plugin.json_name();
  name[0] = absl::ascii_toupper(name[0]);
  return name;
}

std::vector<const codec::Field*> UpstreamPlugins() {
  std::vector<const codec::Field*> plugins = codec::FieldsOf(*api::PipelineEntry::descriptor());
  std::erase_if(plugins, [](const codec::Field* f) { return f->number() == api::PipelineEntry::kRemoteFieldNumber; });
  return plugins;
}

// To upstream, as to any Go program, an empty string is an unset one.
void DropEmptyStrings(json& value, const codec::Descriptor& type) {
  if (value.is_array()) {
    for (json& item : value) DropEmptyStrings(item, type);
  }
  for (const codec::Field* field : codec::FieldsOf(type)) {
    const auto child = value.find(field->json_name());
    if (child == value.end() || field->is_map()) continue;
    if (field->message_type() != nullptr) DropEmptyStrings(*child, *field->message_type());
    if (field->type() == codec::Field::TYPE_STRING && !field->is_repeated() && *child == json("")) value.erase(child);
  }
}

absl::Status ReadArgs(json args, const std::string& path, codec::Message& message) {
  if (args.is_object()) {
    args.erase("apiVersion");
    args.erase("kind");
  }
  DropEmptyStrings(args, *message.GetDescriptor());
  const auto advise = [](absl::string_view key) {
    const std::string advice = AdviseOnArgument(key);
    const bool of_policy = codec::FindKey(*formats::Policy::descriptor(), std::string(key)) != nullptr;
    return advice.empty() && of_policy ? "it belongs at the top level of the policy" : advice;
  };
  return ReadChecked(args, message, {.path = path, .advise = advise});
}

// Moves the arguments that we spell differently to our spelling.
absl::Status RenameNodeFit(json& args, const std::string& path) {
  const json fit = Child(args, "topologyBalanceNodeFit");
  if (fit.is_null()) return absl::OkStatus();
  const std::string at = KeyPath(path, "topologyBalanceNodeFit");
  if (!fit.is_boolean()) return ErrorAt(at, "must be true or false");
  if (!args["nodeFit"].is_null() && args["nodeFit"] != fit) return ErrorAt(at, "contradicts nodeFit; keep one of them");
  args["nodeFit"] = fit;
  args.erase("topologyBalanceNodeFit");
  return absl::OkStatus();
}

void RenameMetricsServer(json& args) {
  const json enabled = Child(Child(args, "metricsUtilization"), "metricsServer");
  if (enabled.is_boolean()) {
    json& metrics = args["metricsUtilization"];
    metrics.erase("metricsServer");
    if (enabled) metrics["source"] = "KubernetesMetrics";
  }
  if (Child(args, "metricsUtilization") == json::object()) args.erase("metricsUtilization");
}

}  // namespace

const json& Child(const json& value, const std::string& key) {
  static const json& null = *new json;
  const auto child = value.find(key);
  return child == value.end() ? null : *child;
}

std::string TextOf(const json& value, const std::string& key) {
  const json& child = Child(value, key);
  return child.is_string() ? child.get<std::string>() : "";
}

absl::Status ReadChecked(const json& value, codec::Message& message, const codec::FromJsonOptions& options) {
  const absl::Status status = codec::FromJson(value, message, options);
  return status.ok() ? codec::Validate(message, options.path) : status;
}

std::vector<std::string> PluginNames() {
  std::vector<std::string> names;
  for (const codec::Field* plugin : UpstreamPlugins()) names.push_back(UpstreamName(*plugin));
  return names;
}

absl::StatusOr<const codec::Field*> FindPlugin(const std::string& name, const std::string& path) {
  for (const codec::Field* plugin : UpstreamPlugins()) {
    if (UpstreamName(*plugin) == name) return plugin;
  }
  std::vector<std::string> names = PluginNames();
  names.emplace_back("DefaultEvictor");
  return ErrorAt(path, absl::StrCat("unknown plugin ", codec::Quote(name), "; ", codec::SuggestOneOf(name, names)));
}

absl::Status ReadPluginArgs(const codec::Field& plugin, json args, const std::string& path, api::PipelineEntry& entry) {
  if (plugin.number() == api::PipelineEntry::kRemovePodsViolatingTopologySpreadConstraintFieldNumber) {
    if (auto status = RenameNodeFit(args, path); !status.ok()) return status;
  }
  if (codec::FindKey(*plugin.message_type(), "metricsUtilization") != nullptr) RenameMetricsServer(args);
  return ReadArgs(std::move(args), path, *api::PipelineEntry::GetReflection()->MutableMessage(&entry, &plugin));
}

absl::Status ReadEvictorArgs(json args, const std::string& path, api::Evictor& evictor) {
  if (auto status = ReadArgs(std::move(args), path, evictor); !status.ok()) return status;
  if (evictor.priority_threshold().ByteSizeLong() == 0) evictor.clear_priority_threshold();
  return absl::OkStatus();
}

std::string AdviseOnArgument(absl::string_view key) {
  if (key == "includeSoftConstraints") return "v1alpha2 writes it as constraints: [DoNotSchedule, ScheduleAnyway]";
  const std::string name(key == "topologyBalanceNodeFit" ? "constraints" : key);
  std::vector<std::string> owners;
  for (const codec::Field* plugin : UpstreamPlugins()) {
    if (codec::FindKey(*plugin->message_type(), name) != nullptr) owners.push_back(UpstreamName(*plugin));
  }
  if (owners.size() == UpstreamPlugins().size()) owners = {"each plugin that it is meant for"};
  if (codec::FindKey(*api::Evictor::descriptor(), name) != nullptr) owners.insert(owners.begin(), "DefaultEvictor");
  if (owners.empty()) return "";
  return absl::StrCat("it belongs under profiles[].pluginConfig[].args of ", absl::StrJoin(owners, " or "));
}

absl::Status FromPolicy(const json& policy, const std::string& api_version, const std::string& path, Conversion& out) {
  const bool old_keys = Child(policy, "profiles").is_null() && !Child(policy, "strategies").is_null();
  if (api_version == "descheduler/v1alpha1" || (api_version.empty() && old_keys))
    return FromV1alpha1(policy, path, out);
  if (api_version == "descheduler/v1alpha2" || api_version.empty()) return FromV1alpha2(policy, path, out);
  return ErrorAt(KeyPath(path, "apiVersion"), absl::StrCat("unknown version ", codec::Quote(api_version),
                                                           "; expected descheduler/v1alpha2 or descheduler/v1alpha1"));
}

}  // namespace evenkeel::convert
