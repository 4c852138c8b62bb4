# Spreads replicas that share a node, for workloads that have no spread constraints.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: spread-replicas
spec:
  order: 30
  pipeline:
    - removeDuplicates: {}
