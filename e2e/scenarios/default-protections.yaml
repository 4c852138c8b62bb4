# Every pod should leave n1, but only the last two workloads may be evicted.
nodes:
  n1: {taints: [{key: retiring, effect: NoSchedule}]}
  n2:
workloads:
  bare: {placed: {n1: 1}, owner: none}
  critical: {placed: {n1: 1}, spec: {priorityClassName: system-cluster-critical}}
  local-storage: {placed: {n1: 1}, spec: {volumes: [{name: data, emptyDir: {}}]}}
  no-eviction: {placed: {n1: 1}, annotations: {descheduler.alpha.kubernetes.io/prefer-no-eviction: "true"}}
  not-safe: {placed: {n1: 1}, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}
  do-not-disrupt: {placed: {n1: 1}, annotations: {karpenter.sh/do-not-disrupt: "true"}}
  meshed: {placed: {n1: 1}, spec: {volumes: [{name: istio-envoy, emptyDir: {medium: Memory}}]}}
  plain: {placed: {n1: 1}}
profiles:
  main:
    pipeline: [removePodsViolatingNodeTaints: {}]
expect:
  evictions: 2
  untouched: [bare, critical, local-storage, no-eviction, not-safe, do-not-disrupt]
