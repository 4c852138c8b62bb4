apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evenkeel
spec:
  maxUnavailable: 1
  # A broken operator must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
