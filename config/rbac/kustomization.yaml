apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
labels:
  - pairs: {app.kubernetes.io/name: evenkeel}
resources:
  - service_account.yaml
  - role.yaml
  - namespace_role.yaml
  - user_roles.yaml
