# n1 can be emptied onto n2. n3 cannot, since nothing would recreate its bare pod, so its other pod stays too.
scoring: MostAllocated
nodes:
  n1: {cpu: 4, memory: 4Gi}
  n2: {cpu: 4, memory: 4Gi}
  n3: {cpu: 4, memory: 4Gi}
workloads:
  one: {placed: {n1: 1}, requests: {cpu: 300m, memory: 300Mi}}
  two: {placed: {n1: 1}, requests: {cpu: 300m, memory: 300Mi}}
  big: {placed: {n2: 1}, requests: {cpu: 2, memory: 2Gi}}
  bare: {placed: {n3: 1}, requests: {cpu: 100m, memory: 100Mi}, owner: none}
  neighbour: {placed: {n3: 1}, requests: {cpu: 300m, memory: 300Mi}}
allowDowntime: true
policySpec: {scheduler: {scoring: MostAllocated}}
profiles:
  pack:
    pipeline: [highNodeUtilization: {thresholds: {cpu: 20, memory: 20}}]
expect:
  evictions: 2
  untouched: [big, bare, neighbour]
  emptyNodes: [n1]
