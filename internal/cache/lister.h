#pragma once

#include <stop_token>
#include <string>

#include "absl/functional/function_ref.h"
#include "internal/kube/client.h"
#include "internal/kube/decoder.h"

namespace evenkeel::cache {

// The read requests for one kind. A refusal for lack of rights names the verb and the resource. Not thread-safe.
class Lister {
 public:
  Lister(kube::Client& client, kube::AnyKind kind) : client_(client), kind_(kind), decoder_(kind) {}

  // Passes on the pages of one consistent list, and returns its version. OutOfRange means that the list expired
  // half-way and must start again.
  absl::StatusOr<std::string> List(int page_size, const std::stop_token& stop,
                                   absl::FunctionRef<void(kube::Page)> on_page);

  struct WatchTimes {
    absl::Duration server;  // The server is asked to end the watch after this.
    absl::Duration grace;   // We give up this much later.
  };
  // Returns OK when the server ends the watch. OutOfRange means that `version` is too old.
  absl::Status Watch(const std::string& version, WatchTimes times, const std::stop_token& stop,
                     absl::FunctionRef<void()> on_open, absl::FunctionRef<void(kube::WatchEvent)> on_event);

  // The version up to which the server could serve a watch now. It costs the server one lookup in memory.
  absl::StatusOr<std::string> LatestVersion(const std::stop_token& stop);

 private:
  kube::Request RequestFor(std::string target) const;
  absl::StatusOr<kube::Page> Decode(const kube::HttpResponse& response);
  absl::Status Explain(const absl::Status& status, absl::string_view verb) const;

  kube::Client& client_;
  const kube::AnyKind kind_;
  kube::Decoder decoder_;
};

}  // namespace evenkeel::cache
