# n1 has lost the label that web requires. No node has the one that stranded requires, so it keeps running where it is.
nodes:
  n1:
  n2: {labels: {disk: ssd}}
workloads:
  web:
    placed: {n1: 2}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [matchExpressions: [{key: disk, operator: In, values: [ssd]}]]
  stranded:
    placed: {n1: 2}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [matchExpressions: [{key: disk, operator: In, values: [tape]}]]
profiles:
  main:
    pipeline: [removePodsViolatingNodeAffinity: {}]
expect:
  evictions: 2
  untouched: [stranded]
  blocked: [affinity]
  alwaysReady: {web: 1}
