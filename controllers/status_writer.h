#pragma once

#include <compare>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "controllers/resources.h"
#include "internal/codec/codec.h"
#include "internal/kube/client.h"
#include "internal/worker/pool.h"

namespace evenkeel::controllers {

// Writes the statuses of policies and profiles: only those that have changed, one write to an object at a time, and
// each with a resourceVersion precondition. It belongs to one thread, and makes its requests on others.
class StatusWriter {
 public:
  struct Target {
    kube::CustomKind kind = kube::CustomKind::kPolicy;
    std::string name;

    bool operator<(const Target& other) const { return kind != other.kind ? kind < other.kind : name < other.name; }
  };
  struct Draft {
    std::shared_ptr<const codec::Message> status;
    uint64_t revision = 0;  // Comes back in the Result.
  };
  struct Result {
    absl::Status error;
    uint64_t revision = 0;
    Edition edition;       // Of the object as the server has it, which our cache may not know yet.
    bool foreign = false;  // Another process has written this policy's status. It was left alone.
  };
  struct Hooks {
    std::function<Draft(const Target&)> draft;
    std::function<void(const Target&, const Result&)> on_result;
    std::function<bool()> leading;  // Called on the requests' threads.
    std::function<void()> wake;
  };

  // `identity` is what we write as a policy's status.leader.
  StatusWriter(kube::Client& client, std::string identity, Hooks hooks);

  // Starts from an object as it was read. `written` is its status, serialized.
  void Adopt(const Target& target, const nlohmann::json& object, std::string written);
  void Forget(const Target& target) { slots_.erase(target); }
  // The status may have changed. Writes to one object are spaced out, unless they are `urgent`.
  void Touch(const Target& target, bool urgent = false);

  bool Collect() { return pool_.Finish(); }
  // Starts the writes that are due, and returns when to call again.
  absl::Time Flush(absl::Time now);

  // Why the last write failed. It is being tried again.
  absl::Status error(const Target& target) const;
  // Whether any write is under way, or due and not failing.
  bool busy() const;

 private:
  // What we know of an object on the server.
  struct Known {
    std::string uid;
    std::string resource_version;
    size_t status_hash = 0;
  };
  struct Slot {
    Known known;
    std::optional<std::string> written;  // Unset after a failure, which may or may not have written.
    Edition edition;
    bool dirty = false;
    bool urgent = false;
    bool writing = false;
    absl::Time not_before = absl::InfinitePast();
    absl::Status error;
    kube::Backoff backoff{absl::Milliseconds(250), absl::Seconds(10)};
  };

  static Known KnownOf(const nlohmann::json& object);
  void Start(const Target& target, Slot& slot);
  Result Write(const Target& target, const Draft& draft, Known& known, const std::stop_token& stop) const;
  absl::StatusOr<nlohmann::json> Exchange(const kube::Request& request, const std::stop_token& stop) const;
  void Finish(const Target& target, const Known& known, std::string written, const Result& result);

  kube::Client& client_;
  const std::string identity_;
  const Hooks hooks_;
  std::map<Target, Slot> slots_;
  worker::Pool pool_;
};

}  // namespace evenkeel::controllers
