# Two replicas that must not share a node do. Moving one mends both.
nodes: {n1: , n2: }
workloads:
  db:
    placed: {n1: 2}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
profiles:
  main:
    pipeline: [removePodsViolatingInterPodAntiAffinity: {}]
expect:
  evictions: 1
  spread: [{app: db, key: kubernetes.io/hostname, counts: [1, 1]}]
