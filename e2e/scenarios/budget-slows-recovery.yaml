# The PodDisruptionBudget is stricter than the policy's 25%, so pods move one at a time.
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}}
  n2: {labels: {topology.kubernetes.io/zone: b}}
  n3: {labels: {topology.kubernetes.io/zone: c}}
recover: [n3]
objects:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
workloads:
  web:
    owner: Deployment
    placed: {n1: 6, n2: 6}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
profiles:
  spread:
    pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]
expect:
  evictions: 4
  spread: [{app: web, key: topology.kubernetes.io/zone, counts: [4, 4, 4]}]
  alwaysReady: {web: 11}
