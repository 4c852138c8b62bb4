# Removes pods that failed and are over an hour old, and restarts those that are stuck crashing.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: clean-up
spec:
  order: 50
  pipeline:
    - removeFailedPods:
        minPodLifetimeSeconds: 3600
        excludeOwnerKinds: [Job]
    - removePodsHavingTooManyRestarts:
        podRestartThreshold: 100
        states: [CrashLoopBackOff]
