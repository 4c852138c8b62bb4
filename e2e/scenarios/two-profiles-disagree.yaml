# The pods prefer n1, and are duplicates there. The profile that comes first has its way, and the other leaves it be.
nodes:
  n1: {labels: {disk: ssd}}
  n2:
workloads:
  web:
    placed: {n1: 2, n2: 2}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
profiles:
  preference:
    pipeline: [removePodsViolatingNodeAffinity: {nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}]
  duplicates:
    order: 1
    pipeline: [removeDuplicates: {}]
expect:
  evictions: 2
  emptyNodes: [n2]
  alwaysReady: {web: 3}
