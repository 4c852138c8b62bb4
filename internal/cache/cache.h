#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "internal/cache/health.h"
#include "internal/kube/client.h"
#include "internal/kube/kinds.h"
#include "internal/model/cluster.h"

namespace evenkeel::cache {

// One change that has been applied to the cluster. Its pointers are valid only during the call that passes it.
struct Event {
  model::Kind kind = model::Kind::kPod;
  model::Changes changes;  // Never empty.
  bool initial = false;    // It belongs to the kind's first list, so it is no news.
  absl::string_view ns;
  absl::string_view name;
  // Before and after, null where the object did not exist. When a name is reused, the two pods' UIDs differ.
  const model::Pod* old_pod = nullptr;
  const model::Pod* pod = nullptr;
  const model::Node* old_node = nullptr;
  const model::Node* node = nullptr;
};

// These run inside Drain. They may read the cache, but not call SetKinds or Drain. Any may be left empty.
struct Observer {
  std::function<void(const Event&)> on_change;
  // A policy or a profile came, changed (in its status, too) or went; then `json` is null.
  std::function<void(kube::CustomKind, const std::string& name, const std::string* json)> on_custom;
  // A kind's state or message changed.
  std::function<void(const Health&)> on_health;
};

struct Options {
  // Says that Drain has work. It runs on the readers' threads, and must not block or call the cache.
  std::function<void()> wake;
  bool watch_custom_resources = true;
  int page_size = 500;
  // Each watch asks the server to end it after one to one and a half times this. One that outlasts its time by
  // `watch_grace` has stalled, and is replaced.
  absl::Duration watch_timeout = absl::Seconds(30);
  absl::Duration watch_grace = absl::Seconds(10);
};

// Keeps a model::Cluster, and our own resources, in step with the API server. Readers list, watch and decode on their
// own threads, and wait when the owner falls behind. All methods belong to the one thread that owns the cluster.
class Cache {
 public:
  // Starts to read policies and profiles. `client` must outlive the cache.
  Cache(kube::Client& client, Options options);
  ~Cache();

  // Starts and stops readers so that just these kinds are watched. The objects of a kind that is dropped leave the
  // cluster without events.
  void SetKinds(model::Kinds kinds);

  // Applies what the readers have queued, which is at most some thousand objects of each kind. `wake` follows if there
  // is more.
  void Drain(const Observer& observer = {});

  const model::Cluster& cluster() const { return cluster_; }
  // JSON by name.
  const std::map<std::string, std::string>& custom(kube::CustomKind kind) const;

  // Of every watched kind, our own first.
  std::vector<Health> health() const;
  // A kind that is not watched is not synced.
  Health health(model::Kind kind) const;
  Health health(kube::CustomKind kind) const;
  // Whether all of these kinds are watched and live, and our own too if they are watched. Never evict otherwise.
  bool Live(model::Kinds kinds) const;

  // Whether we have applied all that the server knew `max_age` ago of pods, nodes, namespaces, policies and profiles.
  // A live watch may still be stalled or far behind, so ask before evicting. If the answer is no, or will soon be, this
  // starts a check, and `wake` follows. A check takes one small request for each kind, or a second if that cannot
  // settle it: to lose no time, call this a second before the answer is needed too. `max_age` is at least 2 s.
  bool EnsureFresh(absl::Duration max_age = absl::Seconds(3));

 private:
  class Feed;
  void ForEachFeed(absl::FunctionRef<void(Feed&)> visit) const;

  kube::Client& client_;
  const Options options_;
  model::Cluster cluster_;
  std::map<kube::CustomKind, std::map<std::string, std::string>> custom_;
  std::map<kube::CustomKind, std::unique_ptr<Feed>> custom_feeds_;
  std::map<model::Kind, std::unique_ptr<Feed>> feeds_;
};

}  // namespace evenkeel::cache
