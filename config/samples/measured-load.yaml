# In place of even-utilization: evens out the CPU that nodes really use, as metrics-server reports it.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata:
  name: measured
spec:
  mode: DryRun
  limits:
    perNode: 2
  metricsProviders:
    - source: KubernetesMetrics
---
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: measured-load
spec:
  policy: measured
  order: 40
  pipeline:
    - lowNodeUtilization:
        useDeviationThresholds: true
        thresholds: {cpu: 15}
        targetThresholds: {cpu: 15}
        metricsUtilization:
          source: KubernetesMetrics
        namespaces:
          exclude: [kube-system]
