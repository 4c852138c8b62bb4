#include "internal/kube/decoder.h"

#include <rapidjson/document.h>

#include "internal/kube/api_error.h"
#include "internal/kube/client.h"
#include "internal/kube/documents.h"
#include "internal/kube/json_message.h"
#include "internal/kube/status_macros.h"
#include "internal/kube/to_model.h"

namespace evenkeel::kube {

class Decoder::Reader {
 public:
  virtual ~Reader() = default;

  virtual absl::Status Parse(absl::string_view protobuf) = 0;
  virtual absl::Status Parse(const rapidjson::Value& json) = 0;
  // These tell of the object that was parsed last.
  virtual const wire::ObjectMeta& metadata() const = 0;
  virtual Item Convert() = 0;

  absl::StatusOr<Item> Take() {
    if (metadata().name().empty()) return absl::InvalidArgumentError("metadata.name is missing");
    return Convert();
  }
};

namespace {

// Field numbers that every list and every watch event has.
constexpr int kListMetadataField = 1;
constexpr int kListItemsField = 2;
constexpr int kEventTypeField = 1;
constexpr int kEventObjectField = 2;
constexpr int kRawExtensionField = 1;

absl::Status ParseProtobuf(absl::string_view bytes, google::protobuf::Message& message) {
  if (message.ParsePartialFromArray(bytes.data(), static_cast<int>(bytes.size()))) return absl::OkStatus();
  return absl::DataLossError(absl::StrCat("a ", message.GetDescriptor()->name(), " in protobuf is damaged"));
}

template <typename Message>
class BuiltInReader final : public Decoder::Reader {
 public:
  absl::Status Parse(absl::string_view protobuf) override { return ParseProtobuf(protobuf, message_); }
  absl::Status Parse(const rapidjson::Value& json) override { return FillMessage(json, message_); }
  const wire::ObjectMeta& metadata() const override { return message_.metadata(); }
  Item Convert() override { return model::Object(ToModel(message_)); }

 private:
  Message message_;
};

class CustomReader final : public Decoder::Reader {
 public:
  absl::Status Parse(absl::string_view) override { return absl::DataLossError("a custom resource came as protobuf"); }

  absl::Status Parse(const rapidjson::Value& json) override {
    KUBE_RETURN_IF_ERROR(FillMessage(json, message_));
    rapidjson::Document copy;
    copy.CopyFrom(json, copy.GetAllocator());
    if (message_.has_metadata()) copy["metadata"].EraseMember("managedFields");
    json_ = ToJson(copy);
    return absl::OkStatus();
  }

  const wire::ObjectMeta& metadata() const override { return message_.metadata(); }
  Item Convert() override { return CustomObject{metadata().name(), std::move(json_)}; }

 private:
  wire::PartialObject message_;
  std::string json_;
};

std::unique_ptr<Decoder::Reader> NewReader(const AnyKind& kind) {
  using model::Kind;
  if (std::holds_alternative<CustomKind>(kind)) return std::make_unique<CustomReader>();
  switch (std::get<Kind>(kind)) {
    case Kind::kPod:
      return std::make_unique<BuiltInReader<wire::Pod>>();
    case Kind::kNode:
      return std::make_unique<BuiltInReader<wire::Node>>();
    case Kind::kNamespace:
      return std::make_unique<BuiltInReader<wire::Namespace>>();
    case Kind::kReplicaSet:
      return std::make_unique<BuiltInReader<wire::ReplicaSet>>();
    case Kind::kStatefulSet:
      return std::make_unique<BuiltInReader<wire::StatefulSet>>();
    case Kind::kReplicationController:
      return std::make_unique<BuiltInReader<wire::ReplicationController>>();
    case Kind::kJob:
      return std::make_unique<BuiltInReader<wire::Job>>();
    case Kind::kPodDisruptionBudget:
      return std::make_unique<BuiltInReader<wire::PodDisruptionBudget>>();
    case Kind::kService:
      return std::make_unique<BuiltInReader<wire::Service>>();
    case Kind::kPersistentVolumeClaim:
      return std::make_unique<BuiltInReader<wire::PersistentVolumeClaim>>();
    case Kind::kPersistentVolume:
      return std::make_unique<BuiltInReader<wire::PersistentVolume>>();
    case Kind::kCsiNode:
      return std::make_unique<BuiltInReader<wire::CsiNode>>();
    case Kind::kVolumeAttachment:
      return std::make_unique<BuiltInReader<wire::VolumeAttachment>>();
    case Kind::kPriorityClass:
      break;
  }
  return std::make_unique<BuiltInReader<wire::PriorityClass>>();
}

// Every real list has a version. Without this check, any "{}" would pass for a cluster in which nothing exists.
absl::StatusOr<Page> WithListMeta(Page page, const wire::ListMeta& meta) {
  if (meta.resource_version().empty()) return absl::DataLossError("the answer is not a Kubernetes list");
  page.resource_version = meta.resource_version();
  page.continue_token = meta.continue_();
  return page;
}

}  // namespace

const KindInfo& InfoOf(const AnyKind& kind) {
  return std::visit([](auto which) -> const KindInfo& { return InfoOf(which); }, kind);
}

Decoder::Decoder(AnyKind kind) : reader_(NewReader(kind)) {}
Decoder::~Decoder() = default;

absl::StatusOr<Item> Decoder::DecodeObject(const rapidjson::Value& json) {
  KUBE_RETURN_IF_ERROR(reader_->Parse(json));
  return reader_->Take();
}

absl::StatusOr<Page> Decoder::DecodePage(absl::string_view body, Encoding encoding) {
  if (encoding == Encoding::kJson) return DecodeJsonPage(body);
  KUBE_ASSIGN_OR_RETURN(const absl::string_view list, OpenEnvelope(body));
  absl::string_view meta_bytes = "";
  std::vector<absl::string_view> items;
  KUBE_RETURN_IF_ERROR(ForEachField(list, [&](int field, absl::string_view bytes) {
    if (field == kListMetadataField) meta_bytes = bytes;
    if (field == kListItemsField) items.push_back(bytes);
  }));
  Page page;
  for (const absl::string_view bytes : items) {
    KUBE_RETURN_IF_ERROR(reader_->Parse(bytes));
    KUBE_ASSIGN_OR_RETURN(page.items.emplace_back(), reader_->Take());
  }
  wire::ListMeta meta;
  KUBE_RETURN_IF_ERROR(ParseProtobuf(meta_bytes, meta));
  return WithListMeta(std::move(page), meta);
}

absl::StatusOr<Page> Decoder::DecodeJsonPage(absl::string_view body) {
  Page page;
  wire::ListMeta meta;
  Input input(body);
  KUBE_RETURN_IF_ERROR(ForEachDocument(input, Lists::kSplit, [&](const Document& document) -> absl::Status {
    if (document.role != Document::Role::kItem) return FillMessage(Member(document.value, "metadata"), meta);
    KUBE_ASSIGN_OR_RETURN(page.items.emplace_back(), DecodeObject(document.value));
    return absl::OkStatus();
  }));
  return WithListMeta(std::move(page), meta);
}

absl::StatusOr<WatchEvent> Decoder::DecodeEvent(absl::string_view frame, Encoding encoding) {
  if (encoding == Encoding::kJson) return DecodeJsonEvent(frame);
  KUBE_ASSIGN_OR_RETURN(const absl::string_view type, FindField(frame, kEventTypeField));
  KUBE_ASSIGN_OR_RETURN(const absl::string_view extension, FindField(frame, kEventObjectField));
  KUBE_ASSIGN_OR_RETURN(const absl::string_view envelope, FindField(extension, kRawExtensionField));
  if (type == "ERROR") return DecodeApiError({.content_type = kProtobuf, .body = std::string(envelope)}).ToStatus();
  KUBE_ASSIGN_OR_RETURN(const absl::string_view object, OpenEnvelope(envelope));
  KUBE_RETURN_IF_ERROR(reader_->Parse(object));
  return FinishEvent(type);
}

absl::StatusOr<WatchEvent> Decoder::DecodeJsonEvent(absl::string_view frame) {
  std::string type;
  KUBE_RETURN_IF_ERROR(WithDocument(frame, [&](const rapidjson::Value& event) {
    type = std::string(TextOf(Member(event, "type")));
    const rapidjson::Value& object = Member(event, "object");
    return type == "ERROR" ? DecodeApiError({.body = ToJson(object)}).ToStatus() : reader_->Parse(object);
  }));
  return FinishEvent(type);
}

absl::StatusOr<WatchEvent> Decoder::FinishEvent(absl::string_view type) {
  WatchEvent event{.resource_version = reader_->metadata().resource_version()};
  if (event.resource_version.empty()) return absl::DataLossError("a watch event has no resource version");
  if (type == "BOOKMARK") return event;
  if (type != "ADDED" && type != "MODIFIED" && type != "DELETED") {
    return absl::DataLossError(absl::StrCat("a watch event has the unknown type \"", Printable(type), "\""));
  }
  event.type = type == "DELETED" ? WatchEvent::Type::kDelete : WatchEvent::Type::kPut;
  KUBE_ASSIGN_OR_RETURN(event.item, reader_->Take());
  return event;
}

}  // namespace evenkeel::kube
