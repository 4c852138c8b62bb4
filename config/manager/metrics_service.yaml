apiVersion: v1
kind: Service
metadata:
  name: evenkeel-metrics
spec:
  selector:
    app.kubernetes.io/name: evenkeel
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
