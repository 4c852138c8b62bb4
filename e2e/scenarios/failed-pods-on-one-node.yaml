# Clean-up needs no destination, so it works in a cluster of one full node.
nodes: {n1: {cpu: 1}}
workloads:
  web: {placed: {n1: 2}, requests: {cpu: 500m}}
  evicted:
    placed: {n1: 2}
    owner: none
    status: {phase: Failed, reason: Evicted, conditions: [{type: Ready, status: "False"}], containerStatuses: []}
  other-reason:
    placed: {n1: 1}
    owner: none
    status: {phase: Failed, reason: DeadlineExceeded, conditions: [{type: Ready, status: "False"}], containerStatuses: []}
profiles:
  main:
    evictor: {podProtections: {defaultDisabled: [FailedBarePods]}}
    pipeline: [removeFailedPods: {reasons: [Evicted], minPodLifetimeSeconds: 0}]
expect:
  evictions: 2
  untouched: [web, other-reason]
