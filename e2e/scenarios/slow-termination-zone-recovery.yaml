# Victims linger, as real ones do. They hold their room, and no longer count toward the spread.
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}}
  n2: {labels: {topology.kubernetes.io/zone: b}}
  n3: {labels: {topology.kubernetes.io/zone: c}}
recover: [n3]
workloads:
  web:
    owner: Deployment
    placed: {n1: 8, n2: 7}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
kubelets: {goneAfter: 3s}
profiles:
  spread:
    pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]
expect:
  evictions: 5
  spread: [{app: web, key: topology.kubernetes.io/zone, counts: [5, 5, 5]}]
  alwaysReady: {web: 12}
