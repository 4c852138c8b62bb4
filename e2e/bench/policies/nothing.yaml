# Finds nothing to do, so that a run costs what loading the cluster does.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: bench
    pluginConfig:
      - name: DefaultEvictor
        args: {nodeFit: true}
      - name: RemovePodsHavingTooManyRestarts
        args: {podRestartThreshold: 1000000}
    plugins:
      deschedule:
        enabled: [RemovePodsHavingTooManyRestarts]
