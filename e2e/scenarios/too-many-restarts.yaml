# Only the pod at the threshold is restarted. Its replacement may land on the same node.
nodes: {n1: }
workloads:
  crashing:
    placed: {n1: 1}
    status:
      conditions: [{type: Ready, status: "False"}]
      containerStatuses: [{name: main, restartCount: 10, state: {waiting: {reason: CrashLoopBackOff}}}]
  recovered:
    placed: {n1: 2}
    status:
      containerStatuses: [{name: main, ready: true, restartCount: 9, state: {running: {}}}]
profiles:
  main:
    pipeline: [removePodsHavingTooManyRestarts: {podRestartThreshold: 10}]
expect:
  evictions: 1
  untouched: [recovered]
