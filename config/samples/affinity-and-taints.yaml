# Moves pods whose node no longer meets their hard rules, once another node does.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: affinity-and-taints
spec:
  order: 10
  pipeline:
    - removePodsViolatingNodeTaints: {}
    - removePodsViolatingNodeAffinity: {}
    - removePodsViolatingInterPodAntiAffinity: {}
