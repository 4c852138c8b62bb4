# Installs the operator from the CatalogSource `evenkeel`, in a namespace of its own.
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata:
  name: evenkeel
  namespace: evenkeel-system
spec: {}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: evenkeel
  namespace: evenkeel-system
spec:
  name: evenkeel
  channel: candidate
  source: evenkeel
  sourceNamespace: evenkeel-system
