# Two profiles want the same pods moved. Together they evict no more, and no faster, than one would.
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}}
  n2: {labels: {topology.kubernetes.io/zone: b}}
  n3: {labels: {topology.kubernetes.io/zone: c}}
recover: [n3]
workloads:
  web:
    placed: {n1: 8, n2: 7}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
profiles:
  spread:
    pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]
  duplicates:
    pipeline: [removeDuplicates: {}]
expect:
  evictions: 5
  spread: [{app: web, key: topology.kubernetes.io/zone, counts: [5, 5, 5]}]
  alwaysReady: {web: 12}
