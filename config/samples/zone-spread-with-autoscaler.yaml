# In place of zone-spread, where an autoscaler adds nodes. A soft constraint moves a pod only into free room. A hard
# one may leave one replacement per workload Pending, so that the autoscaler adds a node in the zone that lacks one.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: zone-spread-with-autoscaler
spec:
  order: 20
  pipeline:
    - removePodsViolatingTopologySpreadConstraint:
        constraints: [DoNotSchedule]
        nodeFit: false
    - removePodsViolatingTopologySpreadConstraint:
        constraints: [ScheduleAnyway]
