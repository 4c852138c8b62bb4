#include "internal/convert/convert.h"

#include <re2/re2.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "internal/codec/yaml.h"
#include "internal/convert/conversion.h"

namespace evenkeel::convert {
namespace {

constexpr size_t kLongestName = 57;  // With a number after it, still a label's value.
constexpr size_t kMostResources = 1000;
constexpr size_t kMostEntries = 10'000;  // Documents, Lists' items and ConfigMaps' keys together.
constexpr int kMostEmbeddedPolicies = 16;
constexpr int kDeepestHelmValues = 8;

// "My_Default Profile" becomes my-default-profile, and "PodLifeTime" pod-life-time. A valid name stays as it is.
std::string ObjectName(std::string name) {
  api::ObjectMeta meta;
  meta.set_name(name);
  if (codec::Validate(meta).ok() && name.size() <= kLongestName) return name;
  RE2::GlobalReplace(&name, "([a-z0-9])([A-Z])", "\\1-\\2");
  RE2::GlobalReplace(&name, "[^A-Za-z0-9]+", "-");
  name = absl::AsciiStrToLower(absl::StripSuffix(absl::StripPrefix(name, "-").substr(0, kLongestName), "-"));
  return name.empty() ? "profile" : name;
}

template <typename Object>
bool HasName(const std::vector<Object>& objects, const std::string& name) {
  return std::ranges::any_of(objects, [&](const Object& object) { return object.metadata().name() == name; });
}

// Appends an object under the first free one of NAME, NAME-2, NAME-3, ...
template <typename Object>
Object& AddNamed(std::vector<Object>& objects, const std::string& wanted) {
  std::set<std::string> taken;
  for (const Object& object : objects) taken.insert(object.metadata().name());
  std::string name = wanted;
  for (int number = 2; taken.contains(name); ++number) name = absl::StrCat(wanted, "-", number);
  Object& object = objects.emplace_back();
  object.set_api_version(codec::RulesOf(*codec::FindKey(*Object::descriptor(), "apiVersion")).fallback());
  object.set_kind(Object::descriptor()->name());
  object.mutable_metadata()->set_name(name);
  return object;
}

bool HasPolicyKeys(const json& object) { return object.contains("profiles") || object.contains("strategies"); }

struct Located {
  const json* value = nullptr;
  std::string path;
};

// The chart's values: the document itself, or a part of an umbrella chart's values or of a GitOps tool's release.
// Argo CD and k3s keep them as text.
Located FindHelmValues(const json& value, const std::string& path, int depth = 0) {
  if (value.is_string() && absl::StrContains(value.get_ref<const std::string&>(), "deschedulerPolicy:"))
    return {&value, path};
  if (!value.is_object() || depth > kDeepestHelmValues) return {};
  if (value.contains("deschedulerPolicy")) return {&value, path};
  for (const auto& [key, child] : value.get_ref<const json::object_t&>()) {
    if (key == "annotations") continue;  // They may hold an earlier version.
    if (Located found = FindHelmValues(child, KeyPath(path, key), depth + 1); found.value != nullptr) return found;
  }
  return {};
}

// Tells what each object of a file is, and collects what they become.
class FileConverter {
 public:
  FileConverter(const Input& input, absl::string_view mode) : input_(input), mode_(mode) {}

  absl::StatusOr<Resources> Run() {
    if (auto status = AddDocuments(codec::ReadDocuments(input_.text)); !status.ok()) return status;
    if (out_.policies.empty() && out_.profiles.empty()) {
      const std::string why = out_.notes.empty() ? input_.name + ": holds no policy" : out_.notes.front();
      return absl::InvalidArgumentError(absl::StrCat(why, "; expected ", kExpected));
    }
    return std::move(out_);
  }

 private:
  static constexpr char kExpected[] =
      "a DeschedulerPolicy, a ConfigMap that holds one, Helm values with deschedulerPolicy, a KubeDescheduler, or "
      "Evenkeel's own resources";

  std::string Place(const codec::Document& document, absl::string_view path) const {
    return absl::StrCat(input_.name, ":", document.LineOf(path), ": ");
  }

  absl::Status Locate(const codec::Document& document, const absl::Status& status) const {
    if (status.ok()) return status;
    return absl::InvalidArgumentError(absl::StrCat(Place(document, codec::PathOf(status)), status.message()));
  }

  void Note(const codec::Document& document, absl::string_view path, const std::string& text) {
    if (noted_.insert(text).second) out_.notes.push_back(Place(document, path) + text);
  }

  absl::Status PastLimit(size_t limit, absl::string_view what) const {
    return absl::InvalidArgumentError(absl::StrCat(input_.name, ": holds more than the limit of ", limit, " ", what));
  }

  absl::Status CountEntries(size_t count) {
    entries_ += count;
    return entries_ <= kMostEntries ? absl::OkStatus() : PastLimit(kMostEntries, "objects and ConfigMap keys");
  }

  absl::Status AddDocuments(const absl::StatusOr<std::vector<codec::Document>>& documents) {
    if (!documents.ok()) {
      absl::string_view message = documents.status().message();
      const bool has_line = absl::ConsumePrefix(&message, "line ");
      return absl::InvalidArgumentError(absl::StrCat(input_.name, has_line ? ":" : ": ", message));
    }
    if (auto status = CountEntries(documents->size()); !status.ok()) return status;
    for (const codec::Document& document : *documents) {
      if (auto status = AddObject(document, document.value(), ""); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  absl::Status AddObject(const codec::Document& document, const json& object, const std::string& path) {
    const std::string kind = TextOf(object, "kind");
    if (kind == "ConfigMap" && !is_embedded_) return AddConfigMap(document, object, path);
    if (!absl::EndsWith(kind, "List") || !Child(object, "items").is_array()) {
      const Located values = absl::StartsWith(kind, "Deschedul") ? Located() : FindHelmValues(object, path);
      if (values.value != nullptr && values.value->is_string())
        return AddEmbedded(document, values.path, *values.value);
      if (auto status = AddSingle(document, object, path); !status.ok()) return Locate(document, status);
      const bool fits = out_.policies.size() + out_.profiles.size() <= kMostResources;
      return fits ? absl::OkStatus() : PastLimit(kMostResources, "policies and profiles");
    }
    const json& items = object["items"];
    if (auto status = CountEntries(items.size()); !status.ok()) return status;
    for (size_t i = 0; i < items.size(); ++i) {
      if (auto status = AddObject(document, items[i], ItemPath(KeyPath(path, "items"), i)); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  absl::Status AddConfigMap(const codec::Document& document, const json& object, const std::string& path) {
    const json& data = Child(object, "data");
    if (auto status = CountEntries(data.size()); !status.ok()) return status;
    for (auto entry = data.begin(); data.is_object() && entry != data.end(); ++entry) {
      const std::string at = KeyPath(KeyPath(path, "data"), entry.key());
      if (!entry->is_string()) {
        return Locate(document, ErrorAt(at, "must be a string; write | after the key to start a block of text"));
      }
      const auto& text = entry->get_ref<const std::string&>();
      if (entry.key() != "policy.yaml" && !absl::StrContains(text, "DeschedulerPolicy") &&
          !absl::StrContains(text, "deschedulerPolicy:")) {
        Note(document, at,
             absl::StrCat("the ConfigMap's key ", codec::Quote(entry.key()), " holds no policy, so it is skipped"));
        continue;
      }
      if (auto status = AddEmbedded(document, at, text); !status.ok()) return status;
    }
    return absl::OkStatus();
  }

  absl::Status AddEmbedded(const codec::Document& document, const std::string& path, const std::string& text) {
    if (++embedded_ > kMostEmbeddedPolicies) return PastLimit(kMostEmbeddedPolicies, "embedded policies");
    const bool was_embedded = std::exchange(is_embedded_, true);
    absl::Status status = AddDocuments(document.ReadEmbedded(path, text));
    is_embedded_ = was_embedded;
    return status;
  }

  absl::Status AddSingle(const codec::Document& document, const json& object, const std::string& path) {
    const std::string kind = TextOf(object, "kind");
    const std::string version = TextOf(object, "apiVersion");
    if (kind == "DeschedulingPolicy") return AddOwn(object, path, out_.policies);
    if (kind == "DeschedulingProfile") return AddOwn(object, path, out_.profiles);

    Conversion conversion;
    const auto finish = [&](const absl::Status& status) {
      if (status.ok()) AddConverted(document, conversion, path);
      return status;
    };
    if (kind == "KubeDescheduler") return finish(FromOpenShift(object, path, conversion));
    const Located values = FindHelmValues(object, path);
    if (kind == "DeschedulerPolicy" || (kind.empty() && values.value == nullptr && HasPolicyKeys(object))) {
      return finish(FromPolicy(object, version, path, conversion));
    }
    if (values.value != nullptr && values.value->is_object())
      return finish(FromHelmValues(*values.value, values.path, conversion));
    return Skip(document, object, path);
  }

  // Only what is plainly another Kubernetes object is skipped: anything else may be a policy with a mistake.
  absl::Status Skip(const codec::Document& document, const json& object, const std::string& path) {
    const std::string kind = TextOf(object, "kind");
    const std::string version = TextOf(object, "apiVersion");
    if (version.empty()) return ErrorAt(path, absl::StrCat("not a policy; expected ", kExpected));
    if (kind.empty()) return ErrorAt(KeyPath(path, "kind"), "is required");
    if (absl::StartsWith(version, "deschedul") || absl::StrContains(absl::AsciiStrToLower(kind), "deschedul")) {
      const std::vector<std::string> kinds = {"DeschedulerPolicy", "KubeDescheduler", "DeschedulingPolicy",
                                              "DeschedulingProfile"};
      return ErrorAt(KeyPath(path, "kind"),
                     absl::StrCat("unknown kind ", codec::Quote(kind), "; ", codec::SuggestOneOf(kind, kinds)));
    }
    Note(document, path, absl::StrCat("objects of kind ", codec::Quote(kind), " hold no policy, so they are skipped"));
    return absl::OkStatus();
  }

  template <typename Object>
  absl::Status AddOwn(const json& value, const std::string& path, std::vector<Object>& objects) {
    const std::string& version = codec::RulesOf(*codec::FindKey(*Object::descriptor(), "apiVersion")).fallback();
    if (TextOf(value, "apiVersion") != version) return ErrorAt(KeyPath(path, "apiVersion"), "must be " + version);
    json without_status = value;
    without_status.erase("status");
    Object object;
    if (auto status = ReadChecked(without_status, object, {.path = path}); !status.ok()) return status;
    if (HasName(objects, object.metadata().name())) {
      return ErrorAt(KeyPath(path, "metadata.name"), absl::StrCat("an earlier ", object.kind(), " has the same name"));
    }
    objects.push_back(std::move(object));
    return absl::OkStatus();
  }

  void AddConverted(const codec::Document& document, Conversion& conversion, const std::string& path) {
    const absl::Duration interval = conversion.interval.value_or(absl::ZeroDuration());
    if (conversion.policy.has_limits() && interval >= absl::Seconds(1) && interval <= absl::Hours(366 * 24)) {
      conversion.policy.mutable_limits()->set_period(absl::FormatDuration(interval));
    }
    NoteDifferences(path, conversion);
    api::DeschedulingPolicy& policy = AddNamed(out_.policies, "default");
    *policy.mutable_spec() = conversion.policy;
    policy.mutable_spec()->set_mode(mode_);
    const std::string& policy_name = policy.metadata().name();
    if (policy_name != "default") conversion.AddNote(path, "this further policy is named " + policy_name);

    for (Conversion::Profile& source : conversion.profiles) {
      source.spec.set_policy(policy_name);
      // Gaps leave room for profiles that are added later.
      source.spec.set_order(10 * static_cast<int>(out_.profiles.size() + 1));
      api::DeschedulingProfile& profile = AddNamed(out_.profiles, ObjectName(source.name));
      *profile.mutable_spec() = std::move(source.spec);
      if (profile.metadata().name() == source.name) continue;
      conversion.AddNote(source.path,
                         absl::StrCat(codec::Quote(source.name), " becomes the profile ", profile.metadata().name()));
    }
    for (const Conversion::Note& note : conversion.notes) Note(document, note.path, note.text);
  }

  const Input& input_;
  std::string mode_;
  Resources out_;
  std::set<std::string> noted_;
  size_t entries_ = 0;
  int embedded_ = 0;
  bool is_embedded_ = false;
};

}  // namespace

absl::StatusOr<Input> ReadInput(const std::string& path) {
  Input input = {path == "-" ? "stdin" : path, std::string(codec::YamlOptions().max_bytes + 1, '\0')};
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file != nullptr) input.text.resize(std::fread(input.text.data(), 1, input.text.size(), file));
  const int error = file == nullptr || std::ferror(file) != 0 ? errno : 0;
  if (file != nullptr && file != stdin) std::fclose(file);
  if (error != 0)
    return absl::InvalidArgumentError(absl::StrCat("cannot read ", input.name, ": ", std::strerror(error)));
  return input;
}

absl::StatusOr<Resources> Convert(const Input& input, absl::string_view mode) {
  return FileConverter(input, mode).Run();
}

absl::StatusOr<Resources> Load(const std::string& path, absl::string_view mode) {
  const absl::StatusOr<Input> input = ReadInput(path);
  if (!input.ok()) return input.status();
  absl::StatusOr<Resources> resources = Convert(*input, mode);
  if (!resources.ok()) return resources;
  for (api::DeschedulingPolicy& policy : resources->policies) codec::ApplyDefaults(policy);
  for (api::DeschedulingProfile& profile : resources->profiles) codec::ApplyDefaults(profile);
  return resources;
}

std::string ToYaml(const Resources& resources) {
  std::vector<std::string> documents;
  documents.reserve(resources.policies.size() + resources.profiles.size());
  for (const api::DeschedulingPolicy& policy : resources.policies) documents.push_back(codec::ToYaml(policy));
  for (const api::DeschedulingProfile& profile : resources.profiles) documents.push_back(codec::ToYaml(profile));
  return absl::StrJoin(documents, "---\n");
}

}  // namespace evenkeel::convert
