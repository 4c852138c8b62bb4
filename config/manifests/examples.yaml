# What a catalog's console offers as a first policy and profile.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata:
  name: default
spec:
  mode: DryRun
---
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: zone-spread
spec:
  policy: default
  pipeline:
    - removePodsViolatingTopologySpreadConstraint:
        constraints: [DoNotSchedule, ScheduleAnyway]
