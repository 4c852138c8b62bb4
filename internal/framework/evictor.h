#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "internal/budget/refusal.h"
#include "internal/model/cluster.h"

namespace evenkeel::api {
class Evictor;
class Namespaces;
}  // namespace evenkeel::api

namespace evenkeel::framework {

// A plugin's own `namespaces` and `labelSelector`. Pods outside it are none of its business, and are not reported.
class PodFilter {
 public:
  void Narrow(const api::Namespaces& namespaces);
  void Narrow(const model::Selector& labels) { labels_ = labels_.And(labels); }
  bool Covers(const model::Pod& pod) const;

 private:
  struct NameList {
    bool include = false;
    absl::flat_hash_set<model::Symbol> names;
    std::vector<std::string> prefixes;
  };
  std::vector<NameList> namespaces_;
  model::Selector labels_;
};

// A profile's spec.evictor: which pods are protected.
class Evictor {
 public:
  static absl::StatusOr<Evictor> Create(const api::Evictor& config);

  // Whether the label selectors take in the pod. No annotation widens them.
  bool Covers(const model::Cluster& cluster, const model::Pod& pod) const;
  // The protection that holds the pod, if any.
  std::optional<budget::Refusal> Protection(const model::Cluster& cluster, const model::Pod& pod, absl::Time now) const;
  // Whether the pod asks not to be evicted. With noEvictionPolicy Preferred that only makes it the last choice.
  static std::optional<budget::Refusal> OptOut(const model::Pod& pod, absl::Time now);

  bool ListsOwnerKind(const model::Symbol& kind) const { return owner_kinds_.contains(kind); }
  bool allow_downtime() const { return allow_downtime_; }
  // The nodes that count as places for a replacement.
  const model::Selector& landing_nodes() const { return landing_nodes_; }
  // The kinds that the protections read, beyond pods and their owners.
  model::Kinds kinds() const;

 private:
  std::optional<std::string> PriorityProtection(const model::Cluster& cluster, const model::Pod& pod) const;
  std::optional<std::string> StorageProtection(const model::Cluster& cluster, const model::Pod& pod) const;
  std::optional<std::string> OwnerProtection(const model::Cluster& cluster, const model::Pod& pod) const;

  model::Selector labels_;
  model::Selector namespace_labels_;
  model::Selector landing_nodes_;
  absl::flat_hash_set<model::Symbol> owner_kinds_;
  absl::flat_hash_set<model::Symbol> ignored_volumes_;
  absl::flat_hash_set<model::Symbol> protected_storage_classes_;
  std::optional<int32_t> priority_threshold_;
  model::Symbol priority_class_;
  int32_t min_replicas_ = 0;
  absl::Duration min_pod_age_;
  bool allow_downtime_ = false;
  bool opt_outs_bind_ = true;
  bool protect_local_storage_ = true;
  bool protect_daemon_sets_ = true;
  bool protect_critical_ = true;
  bool protect_failed_bare_ = true;
  bool protect_claims_ = false;
  bool protect_without_budget_ = false;
  bool protect_resource_claims_ = false;
};

}  // namespace evenkeel::framework
