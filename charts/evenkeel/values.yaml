image:
  # No image is published: name the one that you built and pushed.
  repository: evenkeel
  # Empty means the chart's appVersion.
  tag: ""
  # Such as sha256:... It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# One replica leads. The others keep a warm cache and take over.
replicas: 2
# text or json.
logFormat: json
# debug, info, warning or error.
logLevel: info
# More arguments for `evenkeel run`, such as --kube-api-qps=100.
extraArgs: []
extraEnv: []
# For remote plugins: a container that shares a Unix socket through a volume, or a volume of TLS files.
extraContainers: []
extraVolumes: []
extraVolumeMounts: []

# Sized for 5,000 nodes.
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 512Mi}

podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
# The replicas prefer to differ in these node labels.
spreadOver: [topology.kubernetes.io/zone, kubernetes.io/hostname]
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

serviceAccount:
  annotations: {}

crds:
  # Installs and upgrades the CRDs with the release. Uninstalling leaves them, and so your policies and profiles.
  enabled: true

podDisruptionBudget:
  enabled: true

# These two need the Prometheus Operator. `labels` are for its serviceMonitorSelector and ruleSelector.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

networkPolicy:
  enabled: false
  # Who may reach the metrics port. Nothing else may reach the pods.
  from:
    - namespaceSelector: {matchLabels: {metrics: enabled}}
