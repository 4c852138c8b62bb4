#include "e2e/differential/random_objects.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "e2e/harness/cluster.h"
#include "e2e/harness/objects.h"

namespace evenkeel::e2e {
namespace {

constexpr int kApps = 4;
constexpr int kImages = 3;
constexpr char kRequired[] = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr char kPreferred[] = "preferredDuringSchedulingIgnoredDuringExecution";

template <typename... Values>
Json Fill(absl::string_view yaml, const Values&... values) {
  return Yaml(absl::Substitute(yaml, values...));
}

std::string ImageName(int image) { return absl::StrCat("images.example/app-", image, ":1"); }

}  // namespace

RandomObjects::RandomObjects(uint64_t seed, std::string prefix) : dice_(seed), prefix_(std::move(prefix)) {
  for (int i = dice_.Between(4, 14); i > 0; --i) node_names_.push_back(absl::StrCat(prefix_, "-node-", i));
}

const std::vector<std::string>& RandomObjects::Namespaces() {
  static const std::vector<std::string> names = {"default", "other"};
  return names;
}

std::string RandomObjects::AnyApp() { return absl::StrCat("app", dice_.Below(kApps)); }
std::string RandomObjects::AnyZone() { return dice_.Pick({"a", "b", "c"}); }

std::vector<Json> RandomObjects::Surroundings() {
  std::vector<Json> objects;
  // One app has a ReplicaSet and one a Service, which is what the default spread constraints go by.
  objects.push_back(Fill(R"({apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: $0, namespace: default},
      spec: {selector: {matchLabels: {app: app0}},
             template: {metadata: {labels: {app: app0}}, spec: {containers: [{name: c, image: c}]}}}})",
                         prefix_));
  objects.push_back(Fill(R"({apiVersion: v1, kind: Service, metadata: {name: $0, namespace: default},
      spec: {clusterIP: None, selector: {app: app1}}})",
                         prefix_));
  for (const std::string& node : node_names_) {
    if (!dice_.Chance(70)) continue;
    objects.push_back(Fill(R"({apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: $0},
        spec: {drivers: [{name: disk.example, nodeID: $0, allocatable: {count: $1}}]}})",
                           node, dice_.Between(1, 2)));
  }
  for (const std::string& node : node_names_) objects.push_back(Node(node));
  return objects;
}

Json RandomObjects::Node(const std::string& name) {
  Json description = {{"cpu", dice_.Pick({"2", "3920m", "4", "8"})},
                      {"memory", dice_.Pick({"4Gi", "7900Mi", "16Gi", "30G"})},
                      {"pods", dice_.Pick({4, 110, 110, 110})},
                      {"unschedulable", dice_.Chance(8)}};
  Json& labels =
      description["labels"] = {{"disk", dice_.Pick({"ssd", "hdd"})}, {"generation", absl::StrCat(dice_.Between(1, 5))}};
  if (dice_.Chance(92)) labels[kZoneLabel] = AnyZone();
  if (dice_.Chance(80)) labels["rack"] = absl::StrCat("r", dice_.Below(4));
  for (const char* key : {"team", "spot"}) {
    if (!dice_.Chance(18)) continue;
    description["taints"].push_back(
        Fill("{key: $0, value: x, effect: $1}", key,
             dice_.Pick({"NoSchedule", "NoExecute", "PreferNoSchedule", "PreferNoSchedule"})));
  }
  Json node = NodeObject(name, description);
  node["apiVersion"] = "v1";
  node["kind"] = "Node";
  Json& status = node["status"];
  status["allocatable"]["ephemeral-storage"] = "20Gi";
  if (dice_.Chance(40)) status["allocatable"]["example.com/gpu"] = dice_.Between(1, 2);
  status["capacity"] = status["allocatable"];
  for (int image = 0; image < kImages; ++image) {
    if (!dice_.Chance(50)) continue;
    status["images"].push_back(Fill("{names: ['$0'], sizeBytes: $1}", ImageName(image), (image + 1) * 400'000'000));
  }
  return node;
}

Json RandomObjects::Requests() {
  Json resources = Json::object();
  if (dice_.Chance(80)) resources["requests"]["cpu"] = dice_.Pick({"0", "50m", "100m", "250m", "0.5", "900m"});
  if (dice_.Chance(80)) resources["requests"]["memory"] = dice_.Pick({"0", "64Mi", "300M", "512Mi", "1Gi", "1.5Gi"});
  if (dice_.Chance(5)) resources["requests"]["ephemeral-storage"] = "9Gi";
  if (dice_.Chance(4)) resources["limits"]["example.com/gpu"] = 1;
  return resources;
}

Json RandomObjects::Container(const std::string& name) {
  Json container = {{"name", name}, {"image", ImageName(dice_.Between(0, kImages))}, {"resources", Requests()}};
  if (dice_.Chance(10)) {
    container["ports"].push_back(Fill("{containerPort: 80, hostPort: $0, protocol: $1, hostIP: '$2'}",
                                      8000 + static_cast<int>(name.front()), dice_.Pick({"TCP", "TCP", "UDP"}),
                                      dice_.Pick({"", "0.0.0.0", "10.0.0.1", "10.0.0.2"})));
  }
  return container;
}

void RandomObjects::AddContainers(Json& spec) {
  spec["containers"].push_back(Container("main"));
  if (dice_.Chance(20)) spec["containers"].push_back(Container("helper"));
  for (const char* name : {"early", "late"}) {
    if (!dice_.Chance(15)) continue;
    Json& container = spec["initContainers"].emplace_back(Container(name));
    if (dice_.Chance(50)) container["restartPolicy"] = "Always";
  }
  if (dice_.Chance(8)) spec["runtimeClassName"] = "sandbox";
  // The API server wants these to cover the containers' own.
  if (dice_.Chance(10) && spec["containers"].size() == 1 && !spec.contains("initContainers")) {
    spec["resources"]["requests"] = dice_.Chance(50) ? Yaml("{cpu: '1', memory: 2Gi}") : Yaml("{cpu: 1200m}");
  }
}

Json RandomObjects::NodeTerm() {
  if (dice_.Chance(10)) {
    return Fill("{matchFields: [{key: metadata.name, operator: $0, values: [$1]}]}", dice_.Pick({"In", "NotIn"}),
                node_names_[dice_.Below(node_names_.size())]);
  }
  Json term;
  for (int i = dice_.Pick({1, 1, 2}); i > 0; --i) {
    term["matchExpressions"].push_back(Yaml(dice_.Pick(
        {"{key: disk, operator: In, values: [ssd]}", "{key: rack, operator: NotIn, values: [r0, r1]}",
         "{key: rack, operator: Exists}", "{key: rack, operator: DoesNotExist}",
         "{key: generation, operator: Gt, values: ['2']}", "{key: generation, operator: Lt, values: ['4']}"})));
  }
  return term;
}

void RandomObjects::AddNodeRules(Json& spec) {
  if (dice_.Chance(10)) spec["nodeSelector"]["disk"] = dice_.Pick({"ssd", "hdd"});
  for (int i = dice_.Pick({0, 0, 0, 0, 1, 2}); i > 0; --i) {
    spec["affinity"]["nodeAffinity"][kRequired]["nodeSelectorTerms"].push_back(NodeTerm());
  }
  for (int i = dice_.Pick({0, 0, 0, 1, 2}); i > 0; --i) {
    spec["affinity"]["nodeAffinity"][kPreferred].push_back(
        {{"weight", dice_.Between(1, 100)}, {"preference", NodeTerm()}});
  }
  if (dice_.Chance(30)) {
    spec["tolerations"].push_back(Yaml(dice_.Pick(
        {"{operator: Exists}", "{key: team, value: x}", "{key: team, value: other}", "{key: spot, operator: Exists}",
         "{key: spot, value: x, effect: NoSchedule}", "{key: node.kubernetes.io/unschedulable, operator: Exists}"})));
  }
}

Json RandomObjects::PodTerm() {
  Json term = Fill("{topologyKey: $0, labelSelector: {matchExpressions: [{key: app, operator: In, values: [$1]}]}}",
                   dice_.Pick<const char*>({kHostLabel, kHostLabel, kZoneLabel, "rack"}), AnyApp());
  if (dice_.Chance(10)) term["namespaces"] = Json::array({"other"});
  if (dice_.Chance(15)) term["namespaceSelector"] = Yaml(dice_.Pick({"{}", "{matchLabels: {tier: other}}"}));
  if (dice_.Chance(10)) term[dice_.Pick({"matchLabelKeys", "mismatchLabelKeys"})] = Json::array({"version"});
  return term;
}

Json RandomObjects::SpreadConstraint(const std::string& key, const std::string& app) {
  const bool hard = dice_.Chance(45);
  Json constraint =
      Fill("{topologyKey: $0, maxSkew: $1, whenUnsatisfiable: $2, labelSelector: {matchLabels: {app: $3}}}", key,
           dice_.Pick({1, 1, 2}), hard ? "DoNotSchedule" : "ScheduleAnyway", dice_.Chance(85) ? app : AnyApp());
  if (hard && dice_.Chance(20)) constraint["minDomains"] = dice_.Between(2, 5);
  if (dice_.Chance(20)) constraint["nodeAffinityPolicy"] = "Ignore";
  if (dice_.Chance(30)) constraint["nodeTaintsPolicy"] = "Honor";
  if (dice_.Chance(15)) constraint["matchLabelKeys"] = Json::array({"version"});
  return constraint;
}

void RandomObjects::AddPodRules(Json& spec, const std::string& app) {
  for (const char* kind : {"podAffinity", "podAntiAffinity"}) {
    for (int i = dice_.Chance(8) ? dice_.Pick({1, 1, 2}) : 0; i > 0; --i) {
      spec["affinity"][kind][kRequired].push_back(PodTerm());
    }
    if (dice_.Chance(12)) {
      spec["affinity"][kind][kPreferred].push_back({{"weight", dice_.Between(1, 100)}, {"podAffinityTerm", PodTerm()}});
    }
  }
  for (const char* key : {kZoneLabel, kHostLabel, "rack"}) {
    if (dice_.Chance(18)) spec["topologySpreadConstraints"].push_back(SpreadConstraint(key, app));
  }
}

void RandomObjects::AddVolume(Json& pod, std::vector<Json>& objects) {
  const std::string name = pod["metadata"]["name"];
  const std::string ns = pod["metadata"]["namespace"];
  pod["spec"]["volumes"].push_back(Fill("{name: data, persistentVolumeClaim: {claimName: $0}}", name));
  if (dice_.Chance(8)) return;  // The claim is missing.
  Json volume = Fill(R"({apiVersion: v1, kind: PersistentVolume, metadata: {name: $0},
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example, volumeHandle: $0},
             claimRef: {namespace: $1, name: $0}}})",
                     name, ns);
  if (dice_.Chance(30)) {
    volume["spec"]["nodeAffinity"]["required"] = Fill(
        "{nodeSelectorTerms: [{matchExpressions: [{key: $0, operator: In, values: [$1]}]}]}", kZoneLabel, AnyZone());
  } else if (dice_.Chance(30)) {
    volume["metadata"]["labels"][kZoneLabel] = dice_.Pick({"a", "b__c"});
  }
  objects.push_back(volume);
  objects.push_back(Fill(R"({apiVersion: v1, kind: PersistentVolumeClaim,
      metadata: {name: $0, namespace: $1, annotations: {pv.kubernetes.io/bind-completed: 'yes'}},
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: $0}})",
                         name, ns));
}

Json RandomObjects::Pod(const std::string& ns, const std::string& app) {
  return Fill("{apiVersion: v1, kind: Pod, metadata: {name: $0-$1, namespace: $2, labels: {app: $3, version: v$4}}}",
              prefix_, ++pods_, ns, app, dice_.Between(1, 2));
}

std::vector<Json> RandomObjects::NextPod(const std::string& replica_set_uid) {
  const std::string ns = dice_.Chance(80) ? "default" : "other";
  const std::string app = AnyApp();
  Json pod = Pod(ns, app);
  if (app == "app0" && ns == "default") {
    pod["metadata"]["ownerReferences"].push_back(Fill(
        "{apiVersion: apps/v1, kind: ReplicaSet, name: $0, uid: '$1', controller: true}", prefix_, replica_set_uid));
  }
  AddContainers(pod["spec"]);
  AddNodeRules(pod["spec"]);
  AddPodRules(pod["spec"], app);
  std::vector<Json> objects;
  if (dice_.Chance(14)) AddVolume(pod, objects);
  objects.push_back(pod);
  return objects;
}

Json RandomObjects::PinnedPod(const std::string& node) {
  Json pod = Pod("default", "pinned");
  pod["spec"] = Fill("{containers: [{name: c, image: c}], tolerations: [{operator: Exists}], nodeSelector: {$0: $1}}",
                     kHostLabel, node);
  return pod;
}

}  // namespace evenkeel::e2e
