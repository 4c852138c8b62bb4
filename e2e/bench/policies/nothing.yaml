# Finds nothing to do, so that a run costs what loading the cluster does.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: bench
    pluginConfig:
      - name: RemovePodsHavingTooManyRestarts
        args: {podRestartThreshold: 1000000, namespaces: {include: [nowhere]}}
    plugins:
      deschedule:
        enabled: [RemovePodsHavingTooManyRestarts]
