#include "controllers/status_writer.h"

#include <google/protobuf/message.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "internal/kube/status_macros.h"

namespace evenkeel::controllers {
namespace {

constexpr int kWriterThreads = 3;
constexpr int kConflictRetries = 3;
constexpr absl::Duration kWriteTimeout = absl::Seconds(15);

// Every write is a new copy in etcd, so a large status is written less often.
absl::Duration Spacing(size_t bytes) { return absl::Milliseconds(200) + absl::Seconds(1) * (bytes / 50'000.0); }

std::string TextAt(const nlohmann::json& object, const char* parent, const char* key) {
  const bool present = object.contains(parent) && object[parent].contains(key) && object[parent][key].is_string();
  return present ? object[parent][key].get<std::string>() : "";
}

}  // namespace

StatusWriter::StatusWriter(kube::Client& client, std::string identity, Hooks hooks)
    : client_(client), identity_(std::move(identity)), hooks_(std::move(hooks)), pool_(kWriterThreads, hooks_.wake) {}

StatusWriter::Known StatusWriter::KnownOf(const nlohmann::json& object) {
  return {TextAt(object, "metadata", "uid"), TextAt(object, "metadata", "resourceVersion"),
          object.contains("status") ? std::hash<nlohmann::json>()(object["status"]) : 0};
}

void StatusWriter::Adopt(const Target& target, const nlohmann::json& object, std::string written) {
  slots_[target] = {.known = KnownOf(object), .written = std::move(written), .edition = Edition::Of(object)};
}

void StatusWriter::Touch(const Target& target, bool urgent) {
  Slot& slot = slots_.at(target);
  slot.dirty = true;
  slot.urgent |= urgent;
}

absl::Status StatusWriter::error(const Target& target) const {
  const auto found = slots_.find(target);
  return found == slots_.end() ? absl::OkStatus() : found->second.error;
}

bool StatusWriter::busy() const {
  return std::ranges::any_of(slots_, [](const auto& entry) {
    return entry.second.writing || (entry.second.dirty && entry.second.error.ok());
  });
}

absl::Time StatusWriter::Flush(absl::Time now) {
  absl::Time next = absl::InfiniteFuture();
  for (auto& [target, slot] : slots_) {
    if (!slot.dirty || slot.writing) continue;
    const bool urgent = slot.urgent && slot.error.ok();
    if (!urgent && slot.not_before > now) {
      next = std::min(next, slot.not_before);
    } else if (urgent || pool_.unfinished() + 1 < kWriterThreads) {  // One thread is kept for the urgent.
      Start(target, slot);
    }
  }
  return next;
}

void StatusWriter::Start(const Target& target, Slot& slot) {
  slot.dirty = slot.urgent = false;
  const Draft draft = hooks_.draft(target);
  std::string bytes = draft.status->SerializeAsString();
  if (slot.written == bytes) return hooks_.on_result(target, {.revision = draft.revision, .edition = slot.edition});
  slot.writing = true;
  pool_.Submit([this, target, draft, bytes, before = slot.known](const std::stop_token& stop) {
    Known known = before;
    const Result result = Write(target, draft, known, stop);
    return [this, target, known, bytes, result] { Finish(target, known, bytes, result); };
  });
}

absl::StatusOr<nlohmann::json> StatusWriter::Exchange(const kube::Request& request, const std::stop_token& stop) const {
  if (!hooks_.leading()) return absl::CancelledError("the lease ran out");
  KUBE_ASSIGN_OR_RETURN(const std::string body, client_.Call(request, stop));
  nlohmann::json object = nlohmann::json::parse(body, nullptr, false);
  if (TextAt(object, "metadata", "resourceVersion").empty()) return absl::DataLossError("the answer is not an object");
  return object;
}

StatusWriter::Result StatusWriter::Write(const Target& target, const Draft& draft, Known& known,
                                         const std::stop_token& stop) const {
  const kube::KindInfo& info = kube::InfoOf(target.kind);
  nlohmann::json body = {{"apiVersion", std::string(info.resource.api_version)},
                         {"kind", std::string(info.name)},
                         {"status", codec::ToJson(*draft.status)}};
  // Not rate limited: writes are spaced already, and an eviction may be waiting for this one.
  const kube::Request get{
      .target = kube::Path(info.resource, "", target.name, "status"), .timeout = kWriteTimeout, .rate_limited = false};
  for (int retries = 0;; ++retries) {
    body["metadata"] = {{"name", target.name}, {"resourceVersion", known.resource_version}};
    kube::Request put = get;
    put.method = "PUT";
    put.body = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    absl::StatusOr<nlohmann::json> object = Exchange(put, stop);
    if (object.ok()) {
      known = KnownOf(*object);
      return {.revision = draft.revision, .edition = Edition::Of(*object)};
    }
    if (!absl::IsAborted(object.status()) || retries == kConflictRetries) return {object.status()};

    // Usually someone has edited the spec, or a write of ours went through after all.
    object = Exchange(get, stop);
    if (!object.ok()) return {object.status()};
    const Known current = KnownOf(*object);
    if (current.uid != known.uid) return {absl::NotFoundError("it has been deleted and created again")};
    const std::string leader = TextAt(*object, "status", "leader");
    if (current.status_hash != known.status_hash && !leader.empty() && leader != identity_) {
      return {.error = absl::AbortedError(absl::StrCat(leader, " has written it")), .foreign = true};
    }
    known = current;
  }
}

void StatusWriter::Finish(const Target& target, const Known& known, std::string written, const Result& result) {
  const auto found = slots_.find(target);
  if (found == slots_.end() || found->second.known.uid != known.uid) return;
  Slot& slot = found->second;
  const absl::Time now = client_.clock().Now();
  slot.writing = false;
  slot.known = known;
  slot.error = result.error;
  if (result.error.ok()) {
    slot.not_before = now + Spacing(written.size());
    slot.written = std::move(written);
    slot.edition = result.edition;
    slot.backoff.Reset();
  } else {
    slot.not_before = now + slot.backoff.Next();
    slot.written.reset();
    slot.dirty = true;
  }
  hooks_.on_result(target, result);
}

}  // namespace evenkeel::controllers
