# A set of profiles that suits most clusters, in DryRun. This folder's other files are for particular needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - policy.yaml
  - affinity-and-taints.yaml
  - zone-spread.yaml
  - spread-replicas.yaml
  - even-utilization.yaml
  - clean-up.yaml
