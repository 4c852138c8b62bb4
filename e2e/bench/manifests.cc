#include "e2e/bench/manifests.h"

#include <fstream>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "e2e/harness/support.h"

// Text templates, because building a gigabyte of JSON values would take longer than anything that is measured.
namespace evenkeel::bench {
namespace {

constexpr char kNamespace[] = R"({"apiVersion": "v1", "kind": "Namespace",
  "metadata": {"name": "$NS", "uid": "$UID", "labels": {"kubernetes.io/metadata.name": "$NS"}},
  "spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}})";

constexpr char kNode[] = R"({"apiVersion": "v1", "kind": "Node",
  "metadata": {"name": "$NODE", "uid": "$UID", "creationTimestamp": "$TIME",
    "labels": {"kubernetes.io/hostname": "$NODE", "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64",
      "topology.kubernetes.io/region": "region-1", "topology.kubernetes.io/zone": "$ZONE", "disk": "$DISK"},
    "annotations": {"node.alpha.kubernetes.io/ttl": "0"}},
  "spec": {"providerID": "example://$ZONE/$UID", "taints": [$TAINTS]},
  "status": {"capacity": $SIZE, "allocatable": $SIZE, "images": [$IMAGES],
    "conditions": [{"type": "Ready", "status": "True", "reason": "KubeletReady", "lastTransitionTime": "$TIME"},
      {"type": "MemoryPressure", "status": "False", "lastTransitionTime": "$TIME"},
      {"type": "DiskPressure", "status": "False", "lastTransitionTime": "$TIME"}],
    "nodeInfo": {"machineID": "$UID", "bootID": "$UID", "kubeletVersion": "v1.34.3", "operatingSystem": "linux"}}})";

constexpr char kReplicaSet[] = R"({"apiVersion": "apps/v1", "kind": "ReplicaSet",
  "metadata": {"name": "$SET", "namespace": "$NS", "uid": "$OWNER", "generation": 1, "creationTimestamp": "$TIME",
    "labels": $LABELS, "annotations": {"deployment.kubernetes.io/revision": "1"},
    "ownerReferences": [{"apiVersion": "apps/v1", "kind": "Deployment", "name": "$APP", "uid": "$UID",
      "controller": true}]},
  "spec": {"replicas": $COUNT, "selector": {"matchLabels": {"app": "$APP", "pod-template-hash": "7d4b9c6f5"}},
    "template": {"metadata": {"labels": $LABELS}, "spec": {$SPEC}}},
  "status": {"replicas": $COUNT, "fullyLabeledReplicas": $COUNT, "readyReplicas": $COUNT, "availableReplicas": $COUNT,
    "observedGeneration": 1}})";

constexpr char kService[] = R"({"apiVersion": "v1", "kind": "Service",
  "metadata": {"name": "$APP", "namespace": "$NS", "uid": "$UID"},
  "spec": {"clusterIP": "None", "clusterIPs": ["None"], "selector": {"app": "$APP"}, "ports": [{"port": 8080}]}})";

constexpr char kBudget[] = R"({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
  "metadata": {"name": "$APP", "namespace": "$NS", "uid": "$UID", "generation": 1},
  "spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": "$APP"}}},
  "status": {"observedGeneration": 1, "disruptionsAllowed": 1, "currentHealthy": $COUNT, "desiredHealthy": $NEEDED,
    "expectedPods": $COUNT}})";

constexpr char kPod[] = R"({"apiVersion": "v1", "kind": "Pod",
  "metadata": {"name": "$POD", "generateName": "$SET-", "namespace": "$NS", "uid": "$UID", "generation": 1,
    "creationTimestamp": "$TIME", "labels": $LABELS, $MANAGED
    "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "$SET", "uid": "$OWNER",
      "controller": true, "blockOwnerDeletion": true}]},
  "spec": {$SPEC, "nodeName": "$NODE", "priority": 0, $TOKEN
    "tolerations": [
      {"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300},
      {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}]},
  "status": {"phase": "$PHASE", "qosClass": "Burstable", "startTime": "$TIME",
    "conditions": [{"type": "Initialized", "status": "True", "lastTransitionTime": "$TIME"},
      {"type": "Ready", "status": "$READY", "lastTransitionTime": "$TIME"},
      {"type": "ContainersReady", "status": "$READY", "lastTransitionTime": "$TIME"},
      {"type": "PodScheduled", "status": "True", "lastTransitionTime": "$TIME"}],
    "containerStatuses": [{"name": "main", "ready": true, "started": true, "restartCount": $RESTARTS,
      "image": "$IMAGE", "containerID": "containerd://$UID$UID", "state": {"running": {"startedAt": "$TIME"}}}]}})";

constexpr char kLabels[] = R"({"app": "$APP", "pod-template-hash": "7d4b9c6f5", "app.kubernetes.io/part-of": "$NS"})";

constexpr char kContainerDetail[] = R"(
  "ports": [{"name": "http", "containerPort": 8080, "protocol": "TCP"}],
  "env": [{"name": "SERVICE_NAME", "value": "$APP"}, {"name": "LOG_LEVEL", "value": "info"},
    {"name": "POD_NAME", "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.name"}}}],
  "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080, "scheme": "HTTP"}, "timeoutSeconds": 1,
    "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3},
  "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
  "imagePullPolicy": "IfNotPresent",)";

constexpr char kToken[] = R"(
  "restartPolicy": "Always", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler",
  "serviceAccountName": "default",
  "volumes": [{"name": "kube-api-access-$SUFFIX", "projected": {"defaultMode": 420, "sources": [
    {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
    {"configMap": {"name": "kube-root-ca.crt", "items": [{"key": "ca.crt", "path": "ca.crt"}]}}]}}],)";

constexpr char kManagedFields[] = R"("managedFields": [
  {"manager": "kube-controller-manager", "operation": "Update", "apiVersion": "v1", "time": "$TIME",
    "fieldsType": "FieldsV1", "fieldsV1": {
    "f:metadata": {"f:generateName": {}, "f:labels": {".": {}, "f:app": {}, "f:pod-template-hash": {}},
      "f:ownerReferences": {".": {}, "k:{\"uid\":\"$OWNER\"}": {}}},
    "f:spec": {"f:containers": {"k:{\"name\":\"main\"}": {".": {},
      "f:env": {".": {}, "k:{\"name\":\"LOG_LEVEL\"}": {".": {}, "f:name": {}, "f:value": {}},
        "k:{\"name\":\"POD_NAME\"}": {".": {}, "f:name": {}, "f:valueFrom": {".": {}, "f:fieldRef": {}}},
        "k:{\"name\":\"SERVICE_NAME\"}": {".": {}, "f:name": {}, "f:value": {}}},
      "f:image": {}, "f:imagePullPolicy": {}, "f:name": {},
      "f:ports": {".": {}, "k:{\"containerPort\":8080,\"protocol\":\"TCP\"}": {".": {}, "f:containerPort": {}}},
      "f:readinessProbe": {".": {}, "f:failureThreshold": {}, "f:httpGet": {".": {}, "f:path": {}, "f:port": {}}},
      "f:resources": {".": {}, "f:limits": {".": {}, "f:memory": {}},
        "f:requests": {".": {}, "f:cpu": {}, "f:memory": {}}},
      "f:terminationMessagePath": {}, "f:terminationMessagePolicy": {}}},
      "f:dnsPolicy": {}, "f:restartPolicy": {}, "f:schedulerName": {}}}},
  {"manager": "kubelet", "operation": "Update", "apiVersion": "v1", "time": "$TIME", "subresource": "status",
    "fieldsType": "FieldsV1", "fieldsV1": {"f:status": {"f:conditions": {
      "k:{\"type\":\"ContainersReady\"}": {".": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}},
      "k:{\"type\":\"Initialized\"}": {".": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}},
      "k:{\"type\":\"Ready\"}": {".": {}, "f:lastTransitionTime": {}, "f:status": {}, "f:type": {}}},
      "f:containerStatuses": {}, "f:phase": {}, "f:startTime": {}}}}],)";

constexpr char kSidecarImage[] = "registry.example/mesh/proxy:1.22.0";

using Values = std::vector<std::pair<absl::string_view, std::string>>;

// No value in a template holds a blank.
std::string Compact(absl::string_view text) { return absl::StrReplaceAll(text, {{" ", ""}, {"\n", ""}}); }

std::string TimeAgo(int hours) { return e2e::Timestamp(kEpoch - absl::Hours(hours)); }

std::string ImageOf(const WorkloadPlan& workload) {
  return absl::StrCat("registry.example/", workload.ns, "/", workload.name, ":1.0.0");
}

std::string AntiAffinityTerm(const std::string& app) {
  return absl::StrFormat(R"({"topologyKey":"kubernetes.io/hostname","labelSelector":{"matchLabels":{"app":"%s"}}})",
                         app);
}

std::string Affinity(const WorkloadPlan& workload) {
  std::vector<std::string> parts;
  if (workload.needs_fast_disk) {
    parts.emplace_back(R"("nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":)"
                       R"([{"matchExpressions":[{"key":"disk","operator":"In","values":["fast"]}]}]}})");
  }
  if (workload.anti_affinity) {
    parts.push_back(absl::StrCat(R"("podAntiAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":[)",
                                 AntiAffinityTerm(workload.name),
                                 workload.rival.empty() ? "" : "," + AntiAffinityTerm(workload.rival), "]}"));
  }
  return parts.empty() ? "" : absl::StrCat(R"(,"affinity":{)", absl::StrJoin(parts, ","), "}");
}

std::string Spread(const WorkloadPlan& workload) {
  if (!workload.zone_spread) return "";
  const auto constraint = [&](const char* key) {
    return absl::StrFormat(R"({"maxSkew":1,"topologyKey":"%s","whenUnsatisfiable":"ScheduleAnyway",)"
                           R"("labelSelector":{"matchLabels":{"app":"%s"}}})",
                           key, workload.name);
  };
  return absl::StrCat(R"(,"topologySpreadConstraints":[)", constraint("topology.kubernetes.io/zone"),
                      workload.host_spread ? "," + constraint("kubernetes.io/hostname") : "", "]");
}

std::string Container(const char* name, const std::string& image, Amount requests, const std::string& detail) {
  return absl::StrFormat(R"({"name":"%s","image":"%s",%s"resources":{"limits":{"memory":"%dMi"},)"
                         R"("requests":{"cpu":"%dm","memory":"%dMi"}}})",
                         name, image, detail, 2 * requests.mebibytes, requests.millicores, requests.mebibytes);
}

class Printer {
 public:
  using Visitor = absl::FunctionRef<void(const std::string&, const std::string&)>;

  Printer(const Blueprint& blueprint, Detail detail, Visitor visit)
      : blueprint_(blueprint), full_(detail == Detail::kFull), visit_(visit) {}

  void Print() {
    PrintNodes();
    std::set<std::string> namespaces;
    for (const WorkloadPlan& workload : blueprint_.workloads) {
      if (namespaces.insert(workload.ns).second) Emit("namespaces", workload.ns, namespace_, {{"$NS", workload.ns}});
      PrintWorkload(workload);
    }
  }

 private:
  std::string NextUid() {
    const uint64_t scattered = ++uids_ * 0x9e3779b97f4a7c15;
    return absl::StrFormat("%08x-%04x-4000-8000-%012x", scattered >> 32, scattered & 0xffff, uids_);
  }

  void Emit(absl::string_view resource, absl::string_view name, const std::string& text, Values values) {
    values.emplace_back("$UID", NextUid());
    visit_(absl::StrCat("/registry/", resource, "/", name), absl::StrReplaceAll(text, values));
  }

  // A kubelet reports the images of its pods.
  void PrintNodes() {
    constexpr size_t kMostImages = 50;
    std::vector<std::set<std::string>> images(blueprint_.nodes.size());
    for (const WorkloadPlan& workload : blueprint_.workloads) {
      const auto entry = [](const std::string& name, int64_t mebibytes) {
        return absl::StrFormat(R"({"names":["%s"],"sizeBytes":%d})", name, mebibytes << 20);
      };
      for (const int node : workload.nodes) {
        if (workload.sidecar) images[node].insert(entry(kSidecarImage, 90));
        if (images[node].size() < kMostImages) images[node].insert(entry(ImageOf(workload), workload.image_mebibytes));
      }
    }
    const std::string text = Compact(kNode);
    for (size_t i = 0; i < images.size(); ++i) {
      const NodePlan& node = blueprint_.nodes[i];
      Emit("minions", node.name, text,
           {{"$NODE", node.name},
            {"$TIME", TimeAgo(40 * 24)},
            {"$ZONE", absl::StrCat("zone-", std::string(1, static_cast<char>('a' + node.zone)))},
            {"$DISK", node.fast_disk ? "fast" : "slow"},
            {"$TAINTS", node.tainted ? R"({"key":"maintenance","effect":"NoSchedule"})" : ""},
            {"$SIZE", absl::StrFormat(R"({"cpu":"%dm","memory":"%dMi","pods":"%d"})", node.size.millicores,
                                      node.size.mebibytes, kPodSlots)},
            {"$IMAGES", absl::StrJoin(images[i], ",")}});
    }
  }

  void PrintWorkload(const WorkloadPlan& workload) {
    Values values = {{"$NS", workload.ns},
                     {"$APP", workload.name},
                     {"$SET", workload.ReplicaSetName()},
                     {"$OWNER", NextUid()},
                     {"$TIME", TimeAgo(workload.age_hours)},
                     {"$IMAGE", ImageOf(workload)},
                     {"$COUNT", absl::StrCat(workload.nodes.size())},
                     {"$NEEDED", absl::StrCat(std::max<size_t>(workload.nodes.size(), 1) - 1)}};
    const std::string spec = absl::StrCat(
        R"("containers":[)",
        Container("main", ImageOf(workload), workload.requests, absl::StrReplaceAll(container_detail_, values)),
        workload.sidecar ? "," + Container("proxy", kSidecarImage, kSidecarRequests, "") : "", "]", Affinity(workload),
        Spread(workload));
    values.emplace_back("$LABELS", absl::StrReplaceAll(labels_, values));
    values.emplace_back("$SPEC", spec);

    const std::string key = absl::StrCat(workload.ns, "/", workload.name);
    Emit("replicasets", absl::StrCat(workload.ns, "/", workload.ReplicaSetName()), replica_set_, values);
    if (workload.service) Emit("services/specs", key, service_, values);
    if (blueprint_.shape.one_namespace) Emit("poddisruptionbudgets", key, budget_, values);

    const std::string text = absl::StrReplaceAll(pod_, values);
    for (size_t pod = 0; pod < workload.nodes.size() + (workload.left_failed_pod ? 1 : 0); ++pod) {
      const bool failed = pod == workload.nodes.size();
      Emit("pods", absl::StrCat(workload.ns, "/", workload.PodName(pod)), text,
           {{"$POD", workload.PodName(pod)},
            {"$SUFFIX", absl::StrFormat("%05x", uids_)},
            {"$NODE", blueprint_.nodes[workload.nodes[failed ? 0 : pod]].name},
            {"$PHASE", failed ? "Failed" : "Running"},
            {"$READY", failed ? "False" : "True"},
            {"$RESTARTS", absl::StrCat(pod == 0 ? workload.restarts : 0)}});
    }
  }

  const Blueprint& blueprint_;
  const bool full_;
  const Visitor visit_;
  uint64_t uids_ = 0;

  const std::string namespace_ = Compact(kNamespace);
  const std::string replica_set_ = Compact(kReplicaSet);
  const std::string service_ = Compact(kService);
  const std::string budget_ = Compact(kBudget);
  const std::string labels_ = Compact(kLabels);
  const std::string container_detail_ = full_ ? Compact(kContainerDetail) : "";
  const std::string pod_ =
      Compact(absl::StrReplaceAll(kPod, {{"$MANAGED", full_ ? kManagedFields : ""}, {"$TOKEN", full_ ? kToken : ""}}));
};

}  // namespace

void ForEachManifest(const Blueprint& blueprint, Detail detail, Printer::Visitor visit) {
  Printer(blueprint, detail, visit).Print();
}

void WriteDump(const Blueprint& blueprint, const std::string& path) {
  std::ofstream out(path);
  out << R"({"apiVersion":"v1","kind":"List","items":[)";
  const char* separator = "\n";
  ForEachManifest(blueprint, Detail::kFull,
                  [&](const std::string&, const std::string& json) { out << std::exchange(separator, ",\n") << json; });
  if (!(out << "]}\n" << std::flush)) throw e2e::HarnessError("cannot write " + path);
}

}  // namespace evenkeel::bench
