# Brings pods back to the nodes that they prefer, such as spot nodes, once those have room.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: preferred-nodes
spec:
  order: 25
  pipeline:
    - removePodsViolatingNodeAffinity:
        nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]
