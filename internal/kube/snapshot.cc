#include "internal/kube/snapshot.h"

#include <rapidjson/document.h>

#include <map>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "internal/kube/api_error.h"
#include "internal/kube/decoder.h"
#include "internal/kube/documents.h"
#include "internal/kube/json_message.h"
#include "internal/kube/limits.h"
#include "internal/kube/status_macros.h"

namespace evenkeel::kube {
namespace {

struct TypeName {
  absl::string_view api_version;
  absl::string_view kind;
};

TypeName TypeOf(const rapidjson::Value& object) {
  return {TextOf(Member(object, "apiVersion")), TextOf(Member(object, "kind"))};
}

std::optional<AnyKind> FindAnyKind(const TypeName& type) {
  for (const CustomKind kind : {CustomKind::kPolicy, CustomKind::kProfile}) {
    if (IsKind(InfoOf(kind), type.api_version, type.kind)) return kind;
  }
  return FindKind(type.api_version, type.kind);
}

class SnapshotBuilder {
 public:
  absl::Status Add(const Document& document) {
    if (document.role == Document::Role::kEmptiedList) return NoteList(document.value);
    return AddObject(document.value, {document.list_api_version, document.list_kind});
  }

  absl::StatusOr<Snapshot> Finish() && {
    if (!any_object_) return absl::InvalidArgumentError("it holds no Kubernetes objects");
    for (auto& [key, json] : custom_) {
      auto& objects = key.first == CustomKind::kPolicy ? snapshot_.policies : snapshot_.profiles;
      objects.push_back({key.second, std::move(json)});
    }
    return std::move(snapshot_);
  }

 private:
  absl::Status AddObject(const rapidjson::Value& object, const TypeName& list) {
    TypeName type = TypeOf(object);
    // The API server's own lists, such as a PodList, name the kind only once.
    if (type.kind.empty() && object.IsObject() && absl::EndsWith(list.kind, "List")) {
      type = {list.api_version, absl::StripSuffix(list.kind, "List")};
    }
    if (type.kind.empty() || type.api_version.empty()) {
      return absl::InvalidArgumentError(
          "what ends here has no apiVersion and kind; expected the output of kubectl get -o json or -o yaml");
    }
    any_object_ = true;
    if (const rapidjson::Value& items = Member(object, "items"); items.IsArray()) {
      for (const rapidjson::Value& item : items.GetArray()) KUBE_RETURN_IF_ERROR(AddObject(item, type));
      return NoteList(object);
    }
    const std::optional<AnyKind> kind = FindAnyKind(type);
    if (!kind) return absl::OkStatus();

    absl::StatusOr<Item> item = decoders_.try_emplace(*kind, *kind).first->second.DecodeObject(object);
    if (!item.ok()) {
      const absl::string_view name = TextOf(Member(Member(object, "metadata"), "name"));
      return Annotate(item.status(), Printable(absl::StrCat(type.kind, " ", name)));
    }
    if (auto* custom = std::get_if<CustomObject>(&*item)) {
      custom_[{std::get<CustomKind>(*kind), custom->name}] = std::move(custom->json);
    } else {
      snapshot_.kinds.Add(std::get<model::Kind>(*kind));
      snapshot_.cluster.Apply(std::get<model::Object>(*std::move(item)));
    }
    return absl::OkStatus();
  }

  absl::Status NoteList(const rapidjson::Value& list) {
    const TypeName type = TypeOf(list);
    // kubectl writes a list's kind last, and YAML that stops anywhere is still YAML.
    if (type.kind.empty() && !type.api_version.empty()) {
      return absl::InvalidArgumentError("the list has no kind, so the file seems to be cut short");
    }
    if (!TextOf(Member(Member(list, "metadata"), "continue")).empty()) {
      return absl::InvalidArgumentError("this is one page of a longer list; dump the whole of it with kubectl get");
    }
    any_object_ = true;
    if (const auto kind = FindKind(type.api_version, absl::StripSuffix(type.kind, "List"))) snapshot_.kinds.Add(*kind);
    return absl::OkStatus();
  }

  Snapshot snapshot_;
  bool any_object_ = false;
  std::map<AnyKind, Decoder> decoders_;
  std::map<std::pair<CustomKind, std::string>, std::string> custom_;
};

absl::StatusOr<Snapshot> ReadSnapshot(Input& input) {
  SnapshotBuilder builder;
  KUBE_RETURN_IF_ERROR(
      ForEachDocument(input, Lists::kSplit, [&](const Document& document) { return builder.Add(document); }));
  return std::move(builder).Finish();
}

}  // namespace

absl::StatusOr<Snapshot> LoadSnapshot(const std::string& path) {
  KUBE_ASSIGN_OR_RETURN(Input input, Input::Open(path == "-" ? "/dev/stdin" : path, kMaxDumpBytes));
  absl::StatusOr<Snapshot> snapshot = ReadSnapshot(input);
  KUBE_RETURN_IF_ERROR(Annotate(snapshot.status(), path));
  return snapshot;
}

absl::StatusOr<Snapshot> ParseSnapshot(absl::string_view text) {
  Input input(text);
  return ReadSnapshot(input);
}

absl::StatusOr<model::Object> ParseObject(absl::string_view text) {
  absl::StatusOr<Item> item = absl::InvalidArgumentError("the text is no object of a kind that the model holds");
  KUBE_RETURN_IF_ERROR(WithDocument(text, [&](const rapidjson::Value& json) {
    const TypeName type = TypeOf(json);
    if (const auto kind = FindKind(type.api_version, type.kind)) item = Decoder(*kind).DecodeObject(json);
    return absl::OkStatus();
  }));
  KUBE_RETURN_IF_ERROR(item.status());
  return std::get<model::Object>(*std::move(item));
}

}  // namespace evenkeel::kube
