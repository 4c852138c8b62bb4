#include "e2e/harness/audit_log.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
#include "e2e/harness/control_plane.h"

namespace evenkeel::e2e {
namespace {

AuditEntry ToAuditEntry(const Json& event) {
  const Json object = event.value("objectRef", Json::object());
  AuditEntry entry{
      .user = event.value("/user/username"_json_pointer, ""),
      .verb = event.at("verb"),
      .resource = object.value("resource", ""),
      .ns = object.value("namespace", ""),
      .name = object.value("name", ""),
      .uid_precondition = event.value("/requestObject/deleteOptions/preconditions/uid"_json_pointer, ""),
      .dry_run = absl::StrContains(event.value("requestURI", ""), "dryRun=") ||
                 !At(event, "/requestObject/deleteOptions/dryRun").empty(),
      .code = event.value("/responseStatus/code"_json_pointer, 0),
  };
  entry.by_operator =
      absl::StartsWith(entry.user, kOperatorUser) || absl::StartsWith(entry.user, "system:serviceaccount:");
  if (object.contains("subresource")) entry.resource += "/" + object.value("subresource", "");
  if (!absl::ParseTime(absl::RFC3339_full, event.value("requestReceivedTimestamp", ""), &entry.time, nullptr)) {
    throw HarnessError("an audit event has no time: " + event.dump());
  }
  return entry;
}

}  // namespace

void AuditLog::Clear() {
  Entries();
  entries_.clear();
}

std::vector<AuditEntry> AuditLog::Entries() {
  std::ifstream file(path_);
  file.seekg(offset_);
  // A last line without its newline is still being written.
  for (std::string line; std::getline(file, line) && !file.eof(); offset_ = file.tellg()) {
    AuditEntry entry = ToAuditEntry(Json::parse(line));
    const auto place = std::ranges::upper_bound(entries_, entry.time, {}, &AuditEntry::time);
    entries_.insert(place, std::move(entry));
  }
  return entries_;
}

std::vector<AuditEntry> AuditLog::Evictions() {
  std::vector<AuditEntry> entries = OperatorWrites();
  std::erase_if(entries,
                [](const AuditEntry& e) { return e.resource != "pods/eviction" || e.code != 201 || e.dry_run; });
  return entries;
}

std::vector<AuditEntry> AuditLog::OperatorWrites() {
  std::vector<AuditEntry> entries = Entries();
  std::erase_if(entries, [](const AuditEntry& e) {
    return !e.by_operator || e.verb == "get" || e.verb == "list" || e.verb == "watch" || e.resource == "leases";
  });
  return entries;
}

}  // namespace evenkeel::e2e
