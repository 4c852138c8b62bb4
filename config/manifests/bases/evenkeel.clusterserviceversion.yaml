# What people read in a catalog. hack/manifests.sh adds the version, the icon, the examples, the rights and the
# Deployment, and writes the result to bundle/.
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: evenkeel
  annotations:
    capabilities: Basic Install
    categories: OpenShift Optional
    description: Moves pods to better nodes with the fewest evictions.
    operatorframework.io/suggested-namespace: evenkeel-system
  labels:
    operatorframework.io/os.linux: supported
spec:
  displayName: Evenkeel
  description: |
    Evenkeel is a descheduler. It evicts a pod only when a model of kube-scheduler says that the replacement lands
    somewhere better, and it stays inside PodDisruptionBudgets and limits of its own.

    A **DeschedulingPolicy** says when pods may be evicted, and how many. Its **DeschedulingProfiles** say which.
    A policy starts in `DryRun`: read the plan in each profile's status, then set `mode: Enforce`.

    Install it in a namespace of its own, because it may read the Secrets there.
  keywords: [descheduler, scheduling, rebalancing, topology spread]
  maturity: alpha
  minKubeVersion: 1.30.0
  provider: {name: Evenkeel}
  installModes:
    - {type: OwnNamespace, supported: false}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
  customresourcedefinitions:
    owned:
      - name: deschedulingpolicies.descheduling.evenkeel.dev
        kind: DeschedulingPolicy
        version: v1alpha1
        displayName: Descheduling Policy
        description: When pods may be evicted, and how many.
        specDescriptors:
          - path: mode
            displayName: Mode
            x-descriptors:
              - urn:alm:descriptor:com.tectonic.ui:select:DryRun
              - urn:alm:descriptor:com.tectonic.ui:select:Enforce
              - urn:alm:descriptor:com.tectonic.ui:select:Suspended
          - {path: nodeSelector, displayName: Nodes}
          - {path: namespaceSelector, displayName: Namespaces}
          - {path: triggers, displayName: Triggers}
          - {path: limits, displayName: Limits}
          - {path: windows, displayName: Eviction windows}
          - {path: scheduler, displayName: Scheduler, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:advanced"]}
        statusDescriptors:
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
      - name: deschedulingprofiles.descheduling.evenkeel.dev
        kind: DeschedulingProfile
        version: v1alpha1
        displayName: Descheduling Profile
        description: Which pods should move, as a pipeline of plugins.
        specDescriptors:
          - {path: policy, displayName: Policy}
          - {path: pipeline, displayName: Pipeline}
          - {path: evictor, displayName: Protections}
          - {path: order, displayName: Order, x-descriptors: ["urn:alm:descriptor:com.tectonic.ui:number"]}
        statusDescriptors:
          - {path: conditions, displayName: Conditions, x-descriptors: ["urn:alm:descriptor:io.kubernetes.conditions"]}
          - {path: mode, displayName: Mode}
          - {path: lastPass.trigger, displayName: Last trigger}
          - {path: totals.evicted, displayName: Evicted}
