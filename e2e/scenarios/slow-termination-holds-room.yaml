# second fits only on n2, in the room that first leaves. It must not be evicted until first is gone.
nodes:
  n1: {cpu: 2, taints: [{key: retiring, effect: NoSchedule}], labels: {pool: a}}
  n2: {cpu: 2, taints: [{key: reserved, effect: NoSchedule}], labels: {pool: a}}
  n3: {cpu: 2}
workloads:
  first: {placed: {n2: 1}, requests: {cpu: 1500m}}
  second:
    placed: {n1: 1}
    requests: {cpu: 1500m}
    spec: {nodeSelector: {pool: a}, tolerations: [{key: reserved, operator: Exists}]}
kubelets: {goneAfter: 2s}
profiles:
  main:
    pipeline: [removePodsViolatingNodeTaints: {}]
expect:
  evictions: 2
  emptyNodes: [n1]
  neverUnschedulable: true
