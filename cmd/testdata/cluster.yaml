# A cluster whose zone c is down. web has 8 and 7 pods in zones a and b, and a budget pins db's three in zone a.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
  - {apiVersion: v1, kind: Service, metadata: {name: kubernetes, namespace: default}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
  - apiVersion: v1
    kind: Node
    metadata: {name: n1, labels: {kubernetes.io/hostname: n1, topology.kubernetes.io/zone: a}}
    status:
      allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
      conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  - apiVersion: v1
    kind: Node
    metadata: {name: n2, labels: {kubernetes.io/hostname: n2, topology.kubernetes.io/zone: b}}
    status:
      allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
      conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  - apiVersion: v1
    kind: Node
    metadata: {name: n3, labels: {kubernetes.io/hostname: n3, topology.kubernetes.io/zone: c}}
    spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoSchedule}]}
    status:
      allocatable: {cpu: "8", memory: 32Gi, pods: "110"}
      conditions: [{type: Ready, status: "Unknown", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: web, namespace: shop, uid: web}
    spec:
      replicas: 15
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: &web-spec
          containers: [{name: main, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
          topologySpreadConstraints:
            - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway,
               labelSelector: {matchLabels: {app: web}}}
  - &pod
    apiVersion: v1
    kind: Pod
    status:
      phase: Running
      conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]
    metadata: &web
      name: web-0
      uid: web-0
      namespace: shop
      labels: {app: web}
      creationTimestamp: "2026-01-01T00:00:00Z"
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
    spec: {<<: *web-spec, nodeName: n1}
  - {<<: *pod, metadata: {<<: *web, name: web-1, uid: web-1}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-2, uid: web-2}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-3, uid: web-3}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-4, uid: web-4}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-5, uid: web-5}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-6, uid: web-6}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-7, uid: web-7}, spec: {<<: *web-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *web, name: web-8, uid: web-8}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-9, uid: web-9}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-10, uid: web-10}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-11, uid: web-11}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-12, uid: web-12}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-13, uid: web-13}, spec: {<<: *web-spec, nodeName: n2}}
  - {<<: *pod, metadata: {<<: *web, name: web-14, uid: web-14}, spec: {<<: *web-spec, nodeName: n2}}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {name: db, namespace: shop, uid: db}
    spec:
      replicas: 3
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: &db-spec
          containers: [{name: main, image: db, resources: {requests: {cpu: 500m, memory: 1Gi}}}]
          topologySpreadConstraints:
            - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway,
               labelSelector: {matchLabels: {app: db}}}
  - <<: *pod
    metadata: &db
      name: db-0
      uid: db-0
      namespace: shop
      labels: {app: db}
      creationTimestamp: "2026-01-01T00:00:00Z"
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: db, uid: db, controller: true}]
    spec: {<<: *db-spec, nodeName: n1}
  - {<<: *pod, metadata: {<<: *db, name: db-1, uid: db-1}, spec: {<<: *db-spec, nodeName: n1}}
  - {<<: *pod, metadata: {<<: *db, name: db-2, uid: db-2}, spec: {<<: *db-spec, nodeName: n1}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: db, namespace: shop, generation: 1}
    spec: {maxUnavailable: 0, selector: {matchLabels: {app: db}}}
    status: {observedGeneration: 1, currentHealthy: 3, desiredHealthy: 3, disruptionsAllowed: 0, expectedPods: 3}
