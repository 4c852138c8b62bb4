# In place of even-utilization and spread-replicas: empties nodes under 30% requested, so that an autoscaler can remove
# them. kube-scheduler must itself score with MostAllocated; say so in your other policies too.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata:
  name: packing
spec:
  mode: DryRun
  scheduler:
    scoring: MostAllocated
---
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: pack-nodes
spec:
  policy: packing
  order: 40
  pipeline:
    - highNodeUtilization:
        thresholds: {cpu: 30, memory: 30}
        namespaces:
          exclude: [kube-system]
