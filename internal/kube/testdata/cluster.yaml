# One object of each kind, with every field that the model reads. A real API server admits them all.
apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    name: shop
    labels: {team: retail}
    annotations: {descheduling.evenkeel.dev/paused: "true"}
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: {name: high}
  value: 1000
- apiVersion: v1
  kind: Node
  metadata:
    name: n1
    labels: {topology.kubernetes.io/zone: a}
  spec:
    unschedulable: true
    taints: [{key: dedicated, value: db, effect: NoExecute}]
  status:
    allocatable: {cpu: 3500m, memory: 8Gi, pods: 110, example.com/gpu: "2"}
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2025-01-01T00:00:00Z"}]
    images: [{names: ["web:1"], sizeBytes: 5000000000}]
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-1
    namespace: shop
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d1, controller: true}]
  spec:
    replicas: 3
    selector: &selector
      matchLabels: &labels {app: web, rev: "1"}
    template: &template
      metadata: {labels: *labels}
      spec:
        nodeName: n1
        containers: [{name: web, image: "web:1", resources: {limits: {cpu: 0.5}}}]
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop}
  spec:
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate}
    selector: *selector
    template: *template
  status: {replicas: 1, observedGeneration: 1, currentRevision: db-1, updateRevision: db-2}
- apiVersion: v1
  kind: ReplicationController
  metadata: {name: old, namespace: shop}
  spec: {replicas: 2, selector: *labels, template: *template}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: report, namespace: shop}
  spec:
    parallelism: 4
    podReplacementPolicy: Failed
    manualSelector: true
    selector: *selector
    template:
      metadata: {labels: *labels}
      spec: {restartPolicy: Never, containers: [{name: job, image: job}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-1-a
    namespace: shop
    labels: *labels
    annotations: {controller.kubernetes.io/pod-deletion-cost: "-5"}
    ownerReferences:
    - {apiVersion: v1, kind: ConfigMap, name: other, uid: c1}
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: r1, controller: true}
  spec:
    nodeName: n1
    schedulerName: batch
    priorityClassName: high
    priority: 1000
    nodeSelector: {disk: ssd}
    tolerations: [{operator: Exists, effect: NoExecute}, {key: dedicated, value: db}]
    resourceClaims: [{name: gpu, resourceClaimName: gpu}]
    initContainers:
    - {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m}}}
    - {name: setup, image: setup, resources: {requests: {memory: 2Gi}}}
    containers:
    - name: web
      image: "web:1"
      env: [{name: PASSWORD, value: never-kept}]
      ports: [{containerPort: 80, hostPort: 8080, hostIP: 127.0.0.1, protocol: UDP}, {containerPort: 81}]
      resources: {requests: {cpu: 200m}, limits: {cpu: 1, memory: 1Gi}}
    volumes:
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: scratch, emptyDir: {}}
    - {name: logs, hostPath: {path: /var/log}}
    - name: fresh
      ephemeral:
        volumeClaimTemplate:
          spec: {accessModes: [ReadWriteOnce], resources: &storage {requests: {storage: 1Gi}}}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - &zone
            matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a, b]}]
          - matchFields: [{key: metadata.name, operator: In, values: [n9]}]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 7, preference: *zone}]
      podAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 9
          podAffinityTerm: {topologyKey: rack, labelSelector: {}, namespaces: [db], namespaceSelector: {}}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {}, matchLabelKeys: [app], mismatchLabelKeys: [rev]}
    topologySpreadConstraints:
    - topologyKey: topology.kubernetes.io/zone
      maxSkew: 2
      minDomains: 3
      whenUnsatisfiable: DoNotSchedule
      nodeAffinityPolicy: Ignore
      nodeTaintsPolicy: Honor
      labelSelector: {matchLabels: {app: web}}
      matchLabelKeys: [rev]
    - {topologyKey: rack, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  status:
    phase: Running
    reason: Testing
    qosClass: Burstable
    startTime: "2025-01-01T00:00:01Z"
    conditions: [{type: Ready, status: "True", reason: Up, lastTransitionTime: "2025-01-01T01:00:02+01:00"}]
    initContainerStatuses:
    - {name: setup, image: setup, restartCount: 1, state: {terminated: {exitCode: 3, reason: Error}}}
    containerStatuses:
    - name: web
      image: "web:1"
      restartCount: 4
      state: {waiting: {reason: CrashLoopBackOff}}
      allocatedResources: {cpu: 300m}
      resources: {requests: {cpu: 250m}}
- apiVersion: v1
  kind: Pod
  metadata: {name: waiting, namespace: shop}
  spec:
    hostNetwork: true
    schedulingGates: [{name: quota}]
    resources: {requests: {cpu: 2}}
    containers: [{name: app, image: app, ports: [{containerPort: 53}]}]
  status:
    qosClass: Burstable
    nominatedNodeName: n1
    conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: web, namespace: shop}
  spec: {minAvailable: 50%, selector: {}, unhealthyPodEvictionPolicy: AlwaysAllow}
  status:
    observedGeneration: 1
    disruptionsAllowed: 1
    currentHealthy: 3
    desiredHealthy: 2
    disruptedPods: {web-1-z: "2025-01-01T00:00:00Z"}
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: shop}
  spec: {clusterIP: None, selector: {app: web}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: shop}
  spec: {accessModes: [ReadWriteOncePod], volumeName: pv1, storageClassName: fast, resources: *storage}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv1, labels: {tier: gold}}
  spec:
    accessModes: [ReadWriteOncePod]
    capacity: {storage: 1Gi}
    csi: {driver: disk.example.com, volumeHandle: h1}
    nodeAffinity: {required: {nodeSelectorTerms: [*zone]}}
- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: n1}
  spec:
    drivers: [{name: disk.example.com, nodeID: n1, allocatable: {count: 8}}, {name: nfs.example.com, nodeID: n1}]
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: a1}
  spec: {attacher: disk.example.com, nodeName: n1, source: {persistentVolumeName: pv1}}
kind: List
