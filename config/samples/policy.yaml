# The policy that the sample profiles name. In DryRun they plan and report, and evict nothing:
#   kubectl get deschedulingprofiles
#   kubectl patch deschedulingpolicy default --type merge -p '{"spec": {"mode": "Enforce"}}'
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata:
  name: default
spec:
  mode: DryRun
  namespaceSelector:
    matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values: [kube-system]
