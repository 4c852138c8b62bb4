# Outgoing traffic stays open: the addresses of the API server, Prometheus and remote plugins differ by cluster.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evenkeel
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {metrics: enabled}}
      ports:
        - {port: metrics, protocol: TCP}
