# The profile asks for cordoned nodes to be drained.
nodes:
  n1: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}
  n2:
workloads:
  web: {placed: {n1: 2}}
profiles:
  main:
    pipeline: [removePodsViolatingNodeTaints: {includeCordoned: true}]
expect:
  evictions: 2
  emptyNodes: [n1]
  alwaysReady: {web: 1}
