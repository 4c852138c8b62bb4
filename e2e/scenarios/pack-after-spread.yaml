# Spreading fills n2 a little, and packing would empty it again. The earlier plugin wins.
scoring: MostAllocated
nodes:
  n1: {labels: {topology.kubernetes.io/zone: a}, cpu: 4, memory: 4Gi}
  n2: {labels: {topology.kubernetes.io/zone: b}, cpu: 4, memory: 4Gi}
workloads:
  fixed: {placed: {n1: 1}, requests: {cpu: 2, memory: 2Gi}, owner: none}
  web:
    placed: {n1: 4}
    requests: {cpu: 100m, memory: 100Mi}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
policySpec: {scheduler: {scoring: MostAllocated}}
profiles:
  main:
    pipeline:
      - removePodsViolatingTopologySpreadConstraint: {constraints: [ScheduleAnyway]}
      - highNodeUtilization: {thresholds: {cpu: 20, memory: 20}}
expect:
  evictions: 2
  spread: [{app: web, key: topology.kubernetes.io/zone, counts: [2, 2]}]
