# Cordoning a node only keeps new pods away.
nodes:
  n1: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}
  n2:
workloads:
  web: {placed: {n1: 2}}
profiles:
  main:
    pipeline: [removePodsViolatingNodeTaints: {}]
expect:
  evictions: 0
