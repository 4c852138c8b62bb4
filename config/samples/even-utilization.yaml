# Moves pods from nodes over 70% requested to nodes under 30%.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: even-utilization
spec:
  order: 40
  pipeline:
    - lowNodeUtilization:
        thresholds: {cpu: 30, memory: 30}
        targetThresholds: {cpu: 70, memory: 70}
