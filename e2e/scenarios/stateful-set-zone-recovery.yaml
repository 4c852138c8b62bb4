# A StatefulSet's replacement has its victim's name, and exists only once the victim is gone.
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}}
  n2: {labels: {topology.kubernetes.io/zone: b}}
  n3: {labels: {topology.kubernetes.io/zone: c}}
recover: [n3]
workloads:
  web:
    owner: StatefulSet
    placed: {n1: 3, n2: 3}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
kubelets: {goneAfter: 1s}
profiles:
  spread:
    pipeline: [removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}]
expect:
  evictions: 2
  spread: [{app: web, key: topology.kubernetes.io/zone, counts: [2, 2, 2]}]
  alwaysReady: {web: 5}
