#include "internal/cache/apply.h"

#include <optional>

namespace evenkeel::cache {
namespace {

// An object's name, and the pod or node that bears it, as they are before a change.
class Before {
 public:
  Before(const model::Cluster& cluster, const model::Object& object) : cluster_(cluster) {
    std::visit([this](const auto& typed) { Identify(typed); }, object);
    if (std::holds_alternative<model::Pod>(object)) {
      if (const model::Pod* pod = cluster.FindPod(ns_, name_)) pod_ = *pod;
    } else if (std::holds_alternative<model::Node>(object)) {
      if (const model::Node* node = FindNode()) node_ = *node;
    }
  }

  // Call it after the change.
  void Report(Event event, const OnChange& on_change) const {
    if (event.changes.empty()) return;
    event.ns = ns_.view();
    event.name = name_.view();
    if (pod_) event.old_pod = &*pod_;
    if (node_) event.old_node = &*node_;
    if (event.kind == model::Kind::kPod) event.pod = cluster_.FindPod(ns_, name_);
    if (event.kind == model::Kind::kNode) event.node = FindNode();
    on_change(event);
  }

 private:
  template <typename T>
  void Identify(const T& object) {
    if constexpr (requires { object.ns; }) ns_ = object.ns;
    name_ = object.name;
  }

  const model::Node* FindNode() const {
    const model::NodeIndex index = cluster_.FindNode(name_);
    return index == model::kNoNode ? nullptr : cluster_.node(index);
  }

  const model::Cluster& cluster_;
  model::Symbol ns_;
  model::Symbol name_;
  std::optional<model::Pod> pod_;
  std::optional<model::Node> node_;
};

}  // namespace

void PutObject(model::Cluster& cluster, model::Object object, Event event, const OnChange& on_change) {
  std::optional<Before> before;
  if (on_change) before.emplace(cluster, object);
  event.changes = cluster.Apply(std::move(object));
  if (before) before->Report(event, on_change);
}

void DeleteObject(model::Cluster& cluster, const model::Object& object, Event event, const OnChange& on_change) {
  const Before before(cluster, object);
  event.changes = cluster.Erase(object);
  if (on_change) before.Report(event, on_change);
}

}  // namespace evenkeel::cache
