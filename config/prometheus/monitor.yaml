apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: evenkeel
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
  endpoints:
    - port: metrics
      interval: 30s
      # The label `namespace` is the evicted pod's, and must not be replaced with the operator's.
      honorLabels: true
