#pragma once

#include <fstream>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace evenkeel::e2e {

struct AuditEntry {
  absl::Time time;  // When the API server received the request.
  std::string user;
  bool by_operator = false;  // The user is one of the operator's, or a service account.
  std::string verb;
  std::string resource;  // With its subresource, as in "pods/eviction".
  std::string ns;
  std::string name;
  std::string uid_precondition;  // Of an eviction.
  bool dry_run = false;
  int code = 0;
};

// The API server's own record of the operator's requests, of all evictions, and of pods starting.
// Every query covers the time since Clear(), oldest first. Not thread-safe.
class AuditLog {
 public:
  explicit AuditLog(std::string path) : path_(std::move(path)) {}

  void Clear();

  std::vector<AuditEntry> Entries();
  // The evictions that the server accepted from the operator.
  std::vector<AuditEntry> Evictions();
  // All that the operator tried to change, apart from its lease.
  std::vector<AuditEntry> OperatorWrites();

 private:
  std::string path_;
  std::streamoff offset_ = 0;
  std::vector<AuditEntry> entries_;
};

}  // namespace evenkeel::e2e
