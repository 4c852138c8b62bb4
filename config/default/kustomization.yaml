apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: evenkeel-system
resources:
  # These two hold users' data. They lack the label app.kubernetes.io/name, by which `make undeploy` deletes.
  - namespace.yaml
  - ../crd

  - ../rbac
  - ../manager
  # A ServiceMonitor and alert rules, for the Prometheus Operator:
  # - ../prometheus
  # Lets only namespaces labelled metrics=enabled reach the operator:
  # - ../network-policy
