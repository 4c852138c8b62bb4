#include "e2e/harness/cluster.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "e2e/harness/objects.h"

namespace evenkeel::e2e {
namespace {

std::string ControllersPath(const std::string& kind) {
  return absl::StrCat("/apis/apps/v1/namespaces/default/", absl::AsciiStrToLower(kind), "s");
}

std::string NodePath(const std::string& node) { return absl::StrCat(kNodesPath, "/", node); }

}  // namespace

Json OperatorRules() {
  Json rules = Json::array();
  for (const char* file : {"config/rbac/role.yaml", "config/rbac/namespace_role.yaml"}) {
    for (const Json& rule : At(Yaml(ReadFile(SourcePath(file))), "/rules")) rules.push_back(rule);
  }
  return rules;
}

void InstallEvenkeel(ControlPlane& plane) {
  plane.Grant({{"kind", "Group"}, {"name", kOperatorGroup}}, OperatorRules());
  std::string manifests;
  for (const auto& file : std::filesystem::directory_iterator(SourcePath("crds"))) {
    if (file.path().extension() == ".yaml") absl::StrAppend(&manifests, "\n---\n", ReadFile(file));
  }
  plane.Kubectl({"apply", "--server-side", "-f", "-"}, manifests);
  WaitFor("the CRDs to be served", [&api = plane.api()] {
    const Reply discovery = api.Send("GET", "/apis/descheduling.evenkeel.dev/v1alpha1");
    return discovery.ok() && api.Send("GET", kPoliciesPath).ok() && api.Send("GET", kProfilesPath).ok();
  });
}

Cluster::Cluster(ControlPlaneOptions options) : ControlPlane(std::move(options)), kubelets_(Kubeconfig(kKubeletUser)) {}

void Cluster::InstallEvenkeel() {
  if (!std::exchange(installed_, true)) e2e::InstallEvenkeel(*this);
}

void Cluster::Reset() {
  kubelets_.Reset();
  for (const char* path : {kProfilesPath, kPoliciesPath}) api().Delete(path);
  for (const char* kind : {"Deployment", "StatefulSet", "DaemonSet", "ControllerRevision", "ReplicaSet"}) {
    api().Delete(ControllersPath(kind));
  }
  for (const char* path :
       {"/apis/policy/v1/namespaces/default/poddisruptionbudgets",
        "/apis/coordination.k8s.io/v1/namespaces/default/leases", "/api/v1/namespaces/default/services",
        "/api/v1/namespaces/default/persistentvolumeclaims", "/api/v1/persistentvolumes", kNodesPath}) {
    api().Delete(path);
  }
  api().Patch("/api/v1/namespaces/default", {{"metadata", {{"annotations", nullptr}}}});
  // A controller may replace a pod or a ReplicaSet before it learns that its own object is gone.
  WaitFor("the pods to go", [&] {
    api().Delete(ControllersPath("ReplicaSet"));
    api().Delete(kPodsPath);
    absl::SleepFor(absl::Milliseconds(50));
    return api().List(kPodsPath).empty() &&
           std::ranges::none_of(kubelets_.Pods(), [](const PodState& pod) { return pod.ns == "default"; });
  });
  api().Delete("/api/v1/namespaces/default/events");
  audit().Clear();
}

void Cluster::Build(const Json& scenario) {
  for (const auto& [name, description] : scenario.at("nodes").items()) AddNode(name, description);
  ApplyObjects(scenario.value("objects", Json::array()));
  const Json workloads = scenario.value("workloads", Json::object());
  // Where selectors overlap, the workload with more labels must adopt its pods before the other exists.
  std::multimap<size_t, std::string, std::greater<>> order;
  for (const auto& [name, description] : workloads.items()) order.emplace(At(description, "/labels").size(), name);
  for (const auto& [labels, name] : order) AddWorkload(name, workloads.at(name));

  WaitFor("claims to be bound and budgets to be counted", [&] {
    const auto bound = [](const Json& claim) {
      return !claim.at("spec").contains("volumeName") || At(claim, "/status/phase") == "Bound";
    };
    const auto counted = [](const Json& budget) { return At(budget, "/status/observedGeneration").is_number(); };
    return std::ranges::all_of(api().List("/api/v1/persistentvolumeclaims"), bound) &&
           std::ranges::all_of(api().List("/apis/policy/v1/poddisruptionbudgets"), counted);
  });
  kubelets_.StartRecording();
  audit().Clear();
}

void Cluster::AddNode(const std::string& name, const Json& description) {
  api().Create(kNodesPath, NodeObject(name, description));
  if (!options().node_lifecycle) return;
  kubelets_.StartHeartbeats(name);
  WaitFor(name + " to lose the taint of a new node",
          [&] { return At(api().Get(NodePath(name)), "/spec/taints").size() == At(description, "/taints").size(); });
}

// The pods come first, already on their nodes, and their controller then adopts them.
void Cluster::AddWorkload(const std::string& name, const Json& description) {
  const std::string owner = description.value("owner", "ReplicaSet");
  int replicas = 0;
  for (const Json& count : description.at("placed")) replicas += count.get<int>();

  Json pod = PodTemplate(name, description);
  Json controller = ControllerObject(owner, name, pod, replicas);
  controller["spec"].merge_patch(description.value("ownerSpec", Json::object()));
  if (owner == "Deployment") pod["metadata"]["labels"]["pod-template-hash"] = "first";
  const Json replica_set = ControllerObject("ReplicaSet", name + "-first", pod, replicas);
  if (owner == "StatefulSet") pod["metadata"]["labels"]["controller-revision-hash"] = StatefulSetRevision(controller);
  pod["metadata"]["annotations"][kStatusAnnotation] = description.value("status", Json::object()).dump();

  int ordinal = 0;
  for (const auto& [node, count] : description.at("placed").items()) {
    for (int i = 0; i < count.get<int>(); ++i) {
      pod["metadata"]["name"] = absl::StrCat(name, "-", ordinal++);
      pod["spec"]["nodeName"] = node;
      api().Create(kPodsPath, pod);
    }
  }
  WaitFor("the pods of " + name + " to start", [&] {
    return std::ranges::count(kubelets_.Pods(), name, &PodState::workload) == replicas && kubelets_.Idle(name);
  });
  if (owner == "none") return;

  const auto create = [&](const Json& object) {
    const std::string collection = ControllersPath(object.at("kind"));
    const std::string path =
        collection + "/" + At(api().Create(collection, object), "/metadata/name").get<std::string>();
    WaitFor(path + " to adopt its pods", [&] { return At(api().Get(path), "/status/replicas") == replicas; });
  };
  if (owner == "Deployment") create(replica_set);
  create(controller);
}

// The label that keeps the StatefulSet controller from replacing adopted pods. Only that controller can compute it.
std::string Cluster::StatefulSetRevision(Json stateful_set) {
  stateful_set["spec"]["replicas"] = 0;
  const Json created = api().Create(ControllersPath("StatefulSet"), stateful_set);
  const std::string path = ControllersPath("StatefulSet") + "/" + created.at("metadata").value("name", "");
  std::string revision;
  WaitFor("the revision of " + path, [&] {
    revision = api().Get(path).value("/status/updateRevision"_json_pointer, "");
    return !revision.empty();
  });
  api().Delete(path);
  api().Delete(ControllersPath("ControllerRevision") + "/" + revision);
  return revision;
}

void Cluster::FailNodes(const Args& nodes) {
  for (const std::string& node : nodes) {
    kubelets_.SetDown(node, true);
    if (options().node_lifecycle) continue;
    api().Patch(NodePath(node) + "/status", {{"status", NodeReadiness("Unknown")}});
    SetUnreachableTaints(node, true);
  }
}

void Cluster::RecoverNodes(const Args& nodes) {
  for (const std::string& node : nodes) {
    kubelets_.SetDown(node, false);
    api().Patch(NodePath(node) + "/status", {{"status", NodeReadiness("True")}});
  }
  if (options().node_lifecycle) return;
  for (const std::string& node : nodes) SetUnreachableTaints(node, false);
}

void Cluster::SetUnreachableTaints(const std::string& node, bool present) {
  const std::string key = "node.kubernetes.io/unreachable";
  Json taints = Json::array();
  for (const Json& taint : At(api().Get(NodePath(node)), "/spec/taints")) {
    if (taint.at("key") != key) taints.push_back(taint);
  }
  if (present) {
    for (const char* effect : {"NoSchedule", "NoExecute"}) taints.push_back({{"key", key}, {"effect", effect}});
  }
  api().Patch(NodePath(node), {{"spec", {{"taints", taints}}}});
}

std::map<std::string, int> Cluster::PodsPerDomain(const std::string& app, const std::string& key) {
  std::map<std::string, std::string> domain_of;
  std::map<std::string, int> counts;
  for (const Json& node : api().List(kNodesPath)) {
    const std::string domain = At(node, "/metadata/labels").value(key, "");
    domain_of[node.at("metadata").value("name", "")] = domain;
    counts[domain] = 0;
  }
  for (const PodState& pod : kubelets_.Pods()) {
    if (pod.app == app && !pod.node.empty() && !pod.terminating) ++counts[domain_of[pod.node]];
  }
  return counts;
}

std::vector<int> Cluster::Spread(const std::string& app, const std::string& key) {
  std::vector<int> counts;
  for (const auto& [domain, count] : PodsPerDomain(app, key)) {
    if (count > 0) counts.push_back(count);
  }
  std::ranges::sort(counts, std::greater<>());
  return counts;
}

int Cluster::PendingPods() {
  return std::ranges::count_if(kubelets_.Pods(), [](const PodState& pod) { return pod.node.empty(); });
}

void Cluster::Create(const Json& resource) {
  const std::string collection = resource.at("kind") == "DeschedulingPolicy" ? kPoliciesPath : kProfilesPath;
  api().Create(collection + "?fieldValidation=Strict", resource);
}

Json Cluster::Policy(const std::string& name) { return api().Get(absl::StrCat(kPoliciesPath, "/", name)); }

Json Cluster::Profile(const std::string& name) { return api().Get(absl::StrCat(kProfilesPath, "/", name)); }

void Cluster::EditPolicy(const std::string& patch, const std::string& name) {
  api().Patch(absl::StrCat(kPoliciesPath, "/", name, "?fieldValidation=Strict"), Yaml(patch));
}

void Cluster::EditProfile(const std::string& name, const std::string& patch) {
  api().Patch(absl::StrCat(kProfilesPath, "/", name, "?fieldValidation=Strict"), Yaml(patch));
}

void Cluster::WaitUntilProfilesReady() {
  WaitFor("the profiles to be Ready", [&] {
    return std::ranges::all_of(api().List(kProfilesPath), [](const Json& profile) {
      return Condition(profile, "Ready").value("status", "") == "True" &&
             At(profile, "/status/observedGeneration") == At(profile, "/metadata/generation");
    });
  });
}

void Cluster::WaitUntilProfilesPlanned() {
  WaitFor("the profiles' first pass", [&] {
    return std::ranges::all_of(api().List(kProfilesPath),
                               [](const Json& profile) { return At(profile, "/status/lastPass/time").is_string(); });
  });
}

int Cluster::EvictedByStatus() {
  int evicted = 0;
  for (const Json& profile : api().List(kProfilesPath))
    evicted += profile.value("/status/totals/evicted"_json_pointer, 0);
  return evicted;
}

absl::Time Cluster::WaitUntilQuiet(absl::Duration period) {
  absl::Time busy = absl::Now();
  WaitFor("the cluster to be quiet", [&] {
    const absl::Time now = absl::Now();
    const std::vector<AuditEntry> writes = audit().OperatorWrites();
    if (!writes.empty()) busy = std::max(busy, writes.back().time);
    if (!kubelets_.Idle()) busy = now;
    return now - busy >= period;
  });
  return busy;
}

std::string Cluster::Dump(const std::string& format) const {
  std::string path = dir() / ("dump." + format);
  WriteFile(path, Kubectl({"get", "--all-namespaces", "-o", format,
                           "nodes,pods,namespaces,services,replicasets,deployments,statefulsets,daemonsets,jobs,"
                           "replicationcontrollers,poddisruptionbudgets,persistentvolumes,persistentvolumeclaims,"
                           "storageclasses,csinodes,priorityclasses"}));
  return path;
}

}  // namespace evenkeel::e2e
