# What the operator may do in its own namespace only.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: evenkeel-namespace
rules:
  # Kubernetes cannot limit `create` to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [evenkeel]
    verbs: [get, update]
  # The token that a policy names for Prometheus.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: evenkeel-namespace
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: evenkeel-namespace}
subjects:
  - {kind: ServiceAccount, name: evenkeel}
