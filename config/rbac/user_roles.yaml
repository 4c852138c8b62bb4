# Roles to bind to people. Neither is aggregated into `view` or `edit`: a status names pods of every namespace, and
# whoever edits a policy can have them evicted.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: evenkeel-viewer
rules:
  - apiGroups: [descheduling.evenkeel.dev]
    resources: [deschedulingpolicies, deschedulingprofiles]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: evenkeel-editor
rules:
  - apiGroups: [descheduling.evenkeel.dev]
    resources: [deschedulingpolicies, deschedulingprofiles]
    verbs: [get, list, watch, create, update, patch, delete]
