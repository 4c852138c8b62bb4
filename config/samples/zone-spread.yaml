# Restores topology spread constraints, hard and soft, as when a zone comes back from an outage.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: zone-spread
spec:
  order: 20
  pipeline:
    - removePodsViolatingTopologySpreadConstraint:
        constraints: [DoNotSchedule, ScheduleAnyway]
