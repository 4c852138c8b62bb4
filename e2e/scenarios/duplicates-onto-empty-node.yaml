# Six replicas share two nodes while a third is empty.
nodes: {n1: , n2: , n3: }
workloads:
  web: {placed: {n1: 3, n2: 3}, owner: Deployment}
profiles:
  main:
    pipeline: [removeDuplicates: {}]
expect:
  evictions: 2
  spread: [{app: web, key: kubernetes.io/hostname, counts: [2, 2, 2]}]
  alwaysReady: {web: 5}
