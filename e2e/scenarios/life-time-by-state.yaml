# Only the pods that cannot pull their image are restarted.
nodes: {n1: , n2: }
workloads:
  stuck:
    placed: {n1: 2}
    status:
      phase: Pending
      conditions: [{type: Ready, status: "False"}]
      containerStatuses: [{name: main, state: {waiting: {reason: ImagePullBackOff}}}]
  web: {placed: {n1: 2}}
profiles:
  main:
    pipeline: [podLifeTime: {states: [ImagePullBackOff]}]
expect:
  evictions: 2
  untouched: [web]
