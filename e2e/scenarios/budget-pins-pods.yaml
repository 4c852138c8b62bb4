# The PodDisruptionBudget allows nothing, and the status says so.
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}}
  n2: {labels: {topology.kubernetes.io/zone: b}}
  n3: {labels: {topology.kubernetes.io/zone: c}}
objects:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {minAvailable: 6, selector: {matchLabels: {app: web}}}
workloads:
  web:
    placed: {n1: 3, n2: 3}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
profiles:
  spread:
    pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]
expect:
  evictions: 0
  blocked: [PodDisruptionBudget]
