# Topology spread alone: here the fewest moves that reach a balance can be counted.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: bench
    pluginConfig:
      - name: DefaultEvictor
        args: {nodeFit: true}
      - name: RemovePodsViolatingTopologySpreadConstraint
        args: {constraints: [DoNotSchedule, ScheduleAnyway]}
    plugins:
      balance:
        enabled: [RemovePodsViolatingTopologySpreadConstraint]
