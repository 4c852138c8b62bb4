apiVersion: v2
name: evenkeel
description: A Kubernetes descheduler that moves pods to better nodes with the fewest evictions
type: application
# hack/manifests.sh sets both from CMakeLists.txt.
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [descheduler, scheduling, rebalancing]
