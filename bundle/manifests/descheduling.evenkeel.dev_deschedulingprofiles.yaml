# Generated from api/*.proto by the CMake target `generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deschedulingprofiles.descheduling.evenkeel.dev
spec:
  group: descheduling.evenkeel.dev
  names:
    categories:
      - evenkeel
    kind: DeschedulingProfile
    listKind: DeschedulingProfileList
    plural: deschedulingprofiles
    shortNames:
      - dprof
    singular: deschedulingprofile
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.policy
          name: Policy
          type: string
        - jsonPath: .status.mode
          name: Mode
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.totals.evicted
          name: Evicted
          type: integer
        - jsonPath: .status.lastPass.blocked
          name: Blocked
          type: integer
        - jsonPath: .status.lastPass.time
          name: Last-Run
          type: date
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.lastPass.trigger
          name: Trigger
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A DeschedulingProfile says which pods should move, as a pipeline of plugins. Its policy says when, and how many.
          properties:
            apiVersion:
              description: The version of this schema.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              type: object
            spec:
              description: Which pods should move.
              properties:
                evictor:
                  default: {}
                  description: Which pods the pipeline may evict.
                  properties:
                    allowDowntime:
                      default: false
                      description: Let balance plugins evict a workload's last Ready pod. Defaults to false.
                      type: boolean
                    evictDaemonSetPods:
                      description: "Deprecated: list DaemonSetPods in podProtections.defaultDisabled."
                      type: boolean
                    evictFailedBarePods:
                      description: "Deprecated: list FailedBarePods in podProtections.defaultDisabled."
                      type: boolean
                    evictLocalStoragePods:
                      description: "Deprecated: list PodsWithLocalStorage in podProtections.defaultDisabled."
                      type: boolean
                    evictSystemCriticalPods:
                      description: "Deprecated: list SystemCriticalPods in podProtections.defaultDisabled."
                      type: boolean
                    ignorePodsWithoutPDB:
                      description: "Deprecated: list PodsWithoutPDB in podProtections.extraEnabled."
                      type: boolean
                    ignorePvcPods:
                      description: "Deprecated: list PodsWithPVC in podProtections.extraEnabled."
                      type: boolean
                    ignoredVolumes:
                      description: Names of volumes that do not count as local storage, in addition to those that Istio and Linkerd inject.
                      items:
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                        type: string
                      maxItems: 256
                      type: array
                      x-kubernetes-list-type: atomic
                    labelSelector:
                      description: Only pods with these labels are evicted.
                      properties:
                        matchExpressions:
                          description: Requirements that must all hold.
                          items:
                            properties:
                              key:
                                description: The label's key.
                                maxLength: 317
                                minLength: 1
                                pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                type: string
                              operator:
                                description: How the label relates to the values.
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                type: string
                              values:
                                description: The values for In and NotIn.
                                items:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                maxItems: 1024
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                              - key
                              - operator
                            type: object
                            x-kubernetes-validations:
                              - message: In and NotIn need values; Exists and DoesNotExist take none
                                rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            maxLength: 63
                            pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                            type: string
                          description: Labels that must all be present, with these values.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a key such as app or example.com/tier
                              rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                      type: object
                    minPodAge:
                      description: Pods younger than this are not evicted.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                    minReplicas:
                      description: Pods of an owner that has fewer pods than this are not evicted.
                      format: int32
                      minimum: 0
                      type: integer
                    namespaceLabelSelector:
                      description: Only pods in namespaces with these labels are evicted.
                      properties:
                        matchExpressions:
                          description: Requirements that must all hold.
                          items:
                            properties:
                              key:
                                description: The label's key.
                                maxLength: 317
                                minLength: 1
                                pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                type: string
                              operator:
                                description: How the label relates to the values.
                                enum:
                                  - In
                                  - NotIn
                                  - Exists
                                  - DoesNotExist
                                type: string
                              values:
                                description: The values for In and NotIn.
                                items:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                maxItems: 1024
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                              - key
                              - operator
                            type: object
                            x-kubernetes-validations:
                              - message: In and NotIn need values; Exists and DoesNotExist take none
                                rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: atomic
                        matchLabels:
                          additionalProperties:
                            maxLength: 63
                            pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                            type: string
                          description: Labels that must all be present, with these values.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a key such as app or example.com/tier
                              rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                      type: object
                    noEvictionPolicy:
                      default: Mandatory
                      description: "What a pod's opt-out annotation means: with Mandatory it is never evicted, with Preferred it is the last choice. Defaults to Mandatory."
                      enum:
                        - Mandatory
                        - Preferred
                      type: string
                    nodeFit:
                      default: true
                      description: Evict a pod only if its replacement has a place now. With false, one replacement per workload may go Pending, so that an autoscaler adds a node. A plugin's own nodeFit overrides this. Defaults to true.
                      type: boolean
                    nodeSelector:
                      description: Only nodes that match this selector, such as "pool=general,tier!=spot", count as places for a replacement.
                      maxLength: 4096
                      pattern: ^(( *(! *([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?( *(==?|!=) *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *| +(in|notin) *\( *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *(, *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *)*\))?) *(, *(! *([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?( *(==?|!=) *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *| +(in|notin) *\( *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *(, *([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)? *)*\))?) *)*)?)$
                      type: string
                    ownerKinds:
                      description: Further kinds of owner whose pods balance plugins may move, such as Job or an operator's own kind. Deployments, ReplicaSets, StatefulSets and ReplicationControllers need no listing.
                      items:
                        maxLength: 63
                        pattern: ^([A-Z][A-Za-z0-9]*)$
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    podProtections:
                      description: Kinds of pod that are never evicted.
                      properties:
                        config:
                          description: Settings of single protections.
                          properties:
                            PodsWithPVC:
                              description: Narrows the PodsWithPVC protection.
                              properties:
                                protectedStorageClasses:
                                  description: Only pods with a claim of one of these storage classes are protected. With none, any claim protects its pod.
                                  items:
                                    properties:
                                      name:
                                        description: The StorageClass's name.
                                        maxLength: 253
                                        minLength: 1
                                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                                        type: string
                                    required:
                                      - name
                                    type: object
                                  maxItems: 256
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                          type: object
                        defaultDisabled:
                          description: Protections to lift. All four hold by default.
                          items:
                            enum:
                              - PodsWithLocalStorage
                              - DaemonSetPods
                              - SystemCriticalPods
                              - FailedBarePods
                            type: string
                          maxItems: 8
                          type: array
                          x-kubernetes-list-type: atomic
                        extraEnabled:
                          description: Protections to add.
                          items:
                            enum:
                              - PodsWithPVC
                              - PodsWithoutPDB
                              - PodsWithResourceClaims
                            type: string
                          maxItems: 8
                          type: array
                          x-kubernetes-list-type: atomic
                      type: object
                    priorityThreshold:
                      description: Only pods with a priority below this are evicted. Unset means that of system-cluster-critical.
                      properties:
                        name:
                          description: The name of a PriorityClass.
                          maxLength: 253
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                          type: string
                        value:
                          description: A priority.
                          format: int32
                          type: integer
                      type: object
                      x-kubernetes-validations:
                        - message: set only one of value and name
                          rule: "[has(self.value), has(self.name) && size(self.name) > 0].filter(set, set).size() <= 1"
                  type: object
                mode:
                  description: "Holds this profile back: the stricter of this mode and the policy's wins. Unset means the policy's."
                  enum:
                    - DryRun
                    - Enforce
                    - Suspended
                  type: string
                order:
                  default: 0
                  description: Profiles plan by order and then by name, across all policies. A later one never undoes an earlier one's work. Defaults to 0.
                  format: int32
                  type: integer
                pipeline:
                  description: The plugins, in order of precedence. Each entry names exactly one, and a plugin may appear twice.
                  items:
                    properties:
                      highNodeUtilization:
                        description: "Balance: empties underused nodes so that an autoscaler can remove them. It needs a scheduler that packs."
                        properties:
                          evictableNamespaces:
                            description: Narrows the namespaces further. Pods of every namespace count toward a node's usage.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          evictionModes:
                            description: With OnlyThresholdingResources, only pods that request a resource named in thresholds are evicted.
                            items:
                              enum:
                                - OnlyThresholdingResources
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          metricsUtilization:
                            description: Judge nodes by their measured load. Unset means by their pods' requests.
                            properties:
                              prometheus:
                                description: What to ask Prometheus.
                                properties:
                                  query:
                                    description: A query that gives one sample per node, from 0 to 1, with the node's name in the label instance.
                                    maxLength: 8192
                                    minLength: 1
                                    type: string
                                required:
                                  - query
                                type: object
                              source:
                                description: One of the policy's metricsProviders.
                                enum:
                                  - KubernetesMetrics
                                  - Prometheus
                                type: string
                            required:
                              - source
                            type: object
                            x-kubernetes-validations:
                              - message: prometheus must be set when source is Prometheus, and only then
                                rule: (self.source == 'Prometheus') == has(self.prometheus)
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          numberOfNodes:
                            description: Act only while more than this many nodes are underused.
                            format: int32
                            minimum: 0
                            type: integer
                          thresholds:
                            additionalProperties:
                              format: double
                              maximum: 100
                              minimum: 0
                              type: number
                            description: A node is underused when it is below all of these percentages of its allocatable resources. The keys are cpu, memory, pods and extended resources; with Prometheus the one key is MetricResource.
                            maxProperties: 32
                            minProperties: 1
                            type: object
                            x-kubernetes-validations:
                              - message: each key must be a resource such as cpu, memory, pods or example.com/gpu
                                rule: self.all(key, key.matches(r'^(cpu|memory|pods|ephemeral-storage|MetricResource|(hugepages|attachable-volumes)-[-A-Za-z0-9]+|[-a-z0-9.]+/[-A-Za-z0-9_.]+)$'))
                        required:
                          - thresholds
                        type: object
                        x-kubernetes-validations:
                          - message: with Prometheus the only resource is MetricResource, and MetricResource needs Prometheus
                            rule: self.thresholds.all(r, (r == 'MetricResource') == (has(self.metricsUtilization) && self.metricsUtilization.source == 'Prometheus'))
                      lowNodeUtilization:
                        description: "Balance: moves pods from overused nodes to underused ones."
                        properties:
                          evictableNamespaces:
                            description: Narrows the namespaces further. Pods of every namespace count toward a node's usage.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          evictionLimits:
                            description: This plugin's own limits.
                            properties:
                              node:
                                description: The most evictions from one node in the policy's limits.period.
                                format: int32
                                minimum: 0
                                type: integer
                            type: object
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          metricsUtilization:
                            description: Judge nodes by their measured load. Unset means by their pods' requests.
                            properties:
                              prometheus:
                                description: What to ask Prometheus.
                                properties:
                                  query:
                                    description: A query that gives one sample per node, from 0 to 1, with the node's name in the label instance.
                                    maxLength: 8192
                                    minLength: 1
                                    type: string
                                required:
                                  - query
                                type: object
                              source:
                                description: One of the policy's metricsProviders.
                                enum:
                                  - KubernetesMetrics
                                  - Prometheus
                                type: string
                            required:
                              - source
                            type: object
                            x-kubernetes-validations:
                              - message: prometheus must be set when source is Prometheus, and only then
                                rule: (self.source == 'Prometheus') == has(self.prometheus)
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          numberOfNodes:
                            description: Act only while more than this many nodes are underused.
                            format: int32
                            minimum: 0
                            type: integer
                          targetThresholds:
                            additionalProperties:
                              format: double
                              maximum: 100
                              minimum: 0
                              type: number
                            description: A node is overused when it is above any of these percentages.
                            maxProperties: 32
                            minProperties: 1
                            type: object
                            x-kubernetes-validations:
                              - message: each key must be a resource such as cpu, memory, pods or example.com/gpu
                                rule: self.all(key, key.matches(r'^(cpu|memory|pods|ephemeral-storage|MetricResource|(hugepages|attachable-volumes)-[-A-Za-z0-9]+|[-a-z0-9.]+/[-A-Za-z0-9_.]+)$'))
                          thresholds:
                            additionalProperties:
                              format: double
                              maximum: 100
                              minimum: 0
                              type: number
                            description: A node is underused when it is below all of these percentages of its allocatable resources. The keys are cpu, memory, pods and extended resources; with Prometheus the one key is MetricResource.
                            maxProperties: 32
                            minProperties: 1
                            type: object
                            x-kubernetes-validations:
                              - message: each key must be a resource such as cpu, memory, pods or example.com/gpu
                                rule: self.all(key, key.matches(r'^(cpu|memory|pods|ephemeral-storage|MetricResource|(hugepages|attachable-volumes)-[-A-Za-z0-9]+|[-a-z0-9.]+/[-A-Za-z0-9_.]+)$'))
                          useDeviationThresholds:
                            description: Read thresholds as percentage points below the nodes' mean, and targetThresholds as points above it.
                            type: boolean
                        required:
                          - thresholds
                          - targetThresholds
                        type: object
                        x-kubernetes-validations:
                          - message: thresholds and targetThresholds must name the same resources
                            rule: size(self.thresholds) == size(self.targetThresholds) && self.thresholds.all(r, r in self.targetThresholds)
                          - message: thresholds must not be above targetThresholds
                            rule: (has(self.useDeviationThresholds) && self.useDeviationThresholds) || self.thresholds.all(r, !(r in self.targetThresholds) || self.thresholds[r] <= self.targetThresholds[r])
                          - message: with Prometheus the only resource is MetricResource, and MetricResource needs Prometheus
                            rule: self.thresholds.all(r, (r == 'MetricResource') == (has(self.metricsUtilization) && self.metricsUtilization.source == 'Prometheus'))
                      podLifeTime:
                        description: "Restart: evicts pods by their age, state, conditions or exit codes."
                        properties:
                          conditions:
                            description: Evict only pods with a condition that matches one of these.
                            items:
                              properties:
                                minTimeSinceLastTransitionSeconds:
                                  description: The condition must have been unchanged for this long.
                                  format: int64
                                  minimum: 0
                                  type: integer
                                reason:
                                  description: The condition's reason, such as PodCompleted.
                                  maxLength: 1024
                                  type: string
                                status:
                                  description: The condition's status.
                                  enum:
                                    - "True"
                                    - "False"
                                    - Unknown
                                  type: string
                                type:
                                  description: The condition's type, such as Ready.
                                  maxLength: 1024
                                  type: string
                              type: object
                              x-kubernetes-validations:
                                - message: set at least one of type, status, reason, minTimeSinceLastTransitionSeconds
                                  rule: true in [has(self.type) && size(self.type) > 0, has(self.status) && size(self.status) > 0, has(self.reason) && size(self.reason) > 0, has(self.minTimeSinceLastTransitionSeconds)]
                            maxItems: 32
                            type: array
                            x-kubernetes-list-type: atomic
                          exitCodes:
                            description: Evict only pods with a container that ended with one of these codes.
                            items:
                              format: int32
                              type: integer
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          includingEphemeralContainers:
                            description: Match states and exit codes against ephemeral containers too.
                            type: boolean
                          includingInitContainers:
                            description: Match states and exit codes against init containers too.
                            type: boolean
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          maxPodLifeTimeSeconds:
                            description: Evict only pods older than this. A pod must meet every criterion that is set.
                            format: int64
                            minimum: 0
                            type: integer
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          ownerKinds:
                            description: Evict only pods with, or without, an owner of certain kinds.
                            properties:
                              exclude:
                                description: Pods with an owner of one of these kinds are not evicted.
                                items:
                                  maxLength: 63
                                  pattern: ^([A-Z][A-Za-z0-9]*)$
                                  type: string
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods with an owner of one of these kinds are evicted.
                                items:
                                  maxLength: 63
                                  pattern: ^([A-Z][A-Za-z0-9]*)$
                                  type: string
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          states:
                            description: Evict only pods whose phase or status reason, or a container's waiting or terminated reason, is one of these.
                            items:
                              enum:
                                - Running
                                - Pending
                                - Succeeded
                                - Failed
                                - Unknown
                                - NodeAffinity
                                - NodeLost
                                - Shutdown
                                - UnexpectedAdmissionError
                                - PodInitializing
                                - ContainerCreating
                                - ImagePullBackOff
                                - CrashLoopBackOff
                                - CreateContainerConfigError
                                - ErrImagePull
                                - CreateContainerError
                                - InvalidImageName
                                - OOMKilled
                                - Error
                                - Completed
                                - DeadlineExceeded
                                - Evicted
                                - ContainerCannotRun
                                - StartError
                              type: string
                            maxItems: 32
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                        x-kubernetes-validations:
                          - message: set at least one of maxPodLifeTimeSeconds, states, conditions, exitCodes
                            rule: true in [has(self.maxPodLifeTimeSeconds), has(self.states) && size(self.states) > 0, has(self.conditions) && size(self.conditions) > 0, has(self.exitCodes) && size(self.exitCodes) > 0]
                      remote:
                        description: Asks a gRPC service of your own to veto moves, or to propose pods to move.
                        properties:
                          address:
                            description: "Where the service listens: host:port, or unix:/path for a socket."
                            maxLength: 512
                            minLength: 1
                            pattern: ^(unix:/.+|([-A-Za-z0-9_.]+|\[[0-9A-Fa-f:.]+\]):[0-9]{1,5})$
                            type: string
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          name:
                            description: What to call this plugin in status, Events and metrics.
                            maxLength: 63
                            minLength: 1
                            pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                            type: string
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          parameters:
                            additionalProperties:
                              maxLength: 4096
                              type: string
                            description: Passed to the service with each call.
                            maxProperties: 64
                            type: object
                          roles:
                            description: With Veto the service may refuse any of the profile's moves, and while it is down the profile evicts nothing. With Propose it names pods to move, which pass the same placement model, protections and budgets as any other.
                            items:
                              enum:
                                - Veto
                                - Propose
                              type: string
                            maxItems: 2
                            minItems: 1
                            type: array
                            x-kubernetes-list-type: atomic
                          timeout:
                            description: The deadline of each call. Defaults to 5s.
                            maxLength: 64
                            pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                            type: string
                            x-kubernetes-validations:
                              - message: must be at least 1ms
                                rule: duration(self) >= duration('1ms')
                          tls:
                            description: How to secure a connection to host:port, which always uses TLS.
                            properties:
                              caFile:
                                description: The path, in the operator's container, of the certificate authorities to trust. Unset means the system's.
                                maxLength: 1024
                                type: string
                              certFile:
                                description: The path of a client certificate to present.
                                maxLength: 1024
                                type: string
                              keyFile:
                                description: The path of that certificate's key.
                                maxLength: 1024
                                type: string
                              serverName:
                                description: The name to expect in the service's certificate. Unset means the address's host.
                                maxLength: 1024
                                type: string
                            type: object
                            x-kubernetes-validations:
                              - message: certFile and keyFile go together
                                rule: has(self.certFile) == has(self.keyFile)
                        required:
                          - name
                          - address
                          - roles
                        type: object
                      removeDuplicates:
                        description: "Balance: spreads a workload's replicas that share a node."
                        properties:
                          excludeOwnerKinds:
                            description: Pods with an owner of one of these kinds are left alone.
                            items:
                              maxLength: 63
                              pattern: ^([A-Z][A-Za-z0-9]*)$
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                        type: object
                      removeFailedPods:
                        description: "Clean-up: removes pods in the Failed phase."
                        properties:
                          excludeOwnerKinds:
                            description: Pods with an owner of one of these kinds are left alone.
                            items:
                              maxLength: 63
                              pattern: ^([A-Z][A-Za-z0-9]*)$
                              type: string
                            maxItems: 64
                            type: array
                            x-kubernetes-list-type: atomic
                          exitCodes:
                            description: Remove only pods with a container that ended with one of these codes.
                            items:
                              format: int32
                              type: integer
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          includingInitContainers:
                            description: Match reasons and exit codes against init containers too.
                            type: boolean
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          minPodLifetimeSeconds:
                            description: Remove only pods older than this. Defaults to 3600.
                            format: int64
                            minimum: 0
                            type: integer
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          reasons:
                            description: Remove only pods whose status reason, or a container's waiting or terminated reason, is one of these.
                            items:
                              maxLength: 1024
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      removePodsHavingTooManyRestarts:
                        description: "Restart: evicts pods whose containers keep restarting."
                        properties:
                          includingInitContainers:
                            description: Count the restarts of init containers too.
                            type: boolean
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          podRestartThreshold:
                            description: Evict a pod once its containers have restarted this many times in all.
                            format: int32
                            minimum: 1
                            type: integer
                          states:
                            description: Evict only pods in one of these states. Unset means any.
                            items:
                              enum:
                                - Running
                                - CrashLoopBackOff
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                          - podRestartThreshold
                        type: object
                      removePodsViolatingInterPodAntiAffinity:
                        description: "Violation: moves pods whose affinity or anti-affinity to other pods is not met."
                        properties:
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                          podAffinityType:
                            description: The kinds of term to act on. Defaults to ["requiredAntiAffinity"].
                            items:
                              enum:
                                - requiredAntiAffinity
                                - preferredAntiAffinity
                                - requiredAffinity
                                - preferredAffinity
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      removePodsViolatingNodeAffinity:
                        description: "Violation: moves pods whose node affinity is not met."
                        properties:
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeAffinityType:
                            description: The kinds of affinity to act on. For a preference, a pod moves only to a node that scores higher and has room. Defaults to ["requiredDuringSchedulingIgnoredDuringExecution"].
                            items:
                              enum:
                                - requiredDuringSchedulingIgnoredDuringExecution
                                - preferredDuringSchedulingIgnoredDuringExecution
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                        type: object
                      removePodsViolatingNodeTaints:
                        description: "Violation: moves pods off nodes with taints that they do not tolerate."
                        properties:
                          excludedTaints:
                            description: Taints to ignore, each as key or key=value.
                            items:
                              maxLength: 381
                              pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?)$
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          includeCordoned:
                            description: Drain cordoned nodes. Otherwise the taint node.kubernetes.io/unschedulable counts only if includedTaints names it.
                            type: boolean
                          includePreferNoSchedule:
                            description: Act on PreferNoSchedule taints as well as NoSchedule ones.
                            type: boolean
                          includedTaints:
                            description: The only taints to act on, each as key or key=value. Those that mark a node as down, starting or on its way out count only if they are listed here.
                            items:
                              maxLength: 381
                              pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?)$
                              type: string
                            maxItems: 256
                            type: array
                            x-kubernetes-list-type: atomic
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                        type: object
                        x-kubernetes-validations:
                          - message: set only one of includedTaints and excludedTaints
                            rule: "[has(self.includedTaints) && size(self.includedTaints) > 0, has(self.excludedTaints) && size(self.excludedTaints) > 0].filter(set, set).size() <= 1"
                      removePodsViolatingTopologySpreadConstraint:
                        description: "Balance: moves pods until their topology spread constraints hold, solving all of a workload's together."
                        properties:
                          constraints:
                            description: The constraints to act on, by their whenUnsatisfiable. Defaults to ["DoNotSchedule"].
                            items:
                              enum:
                                - DoNotSchedule
                                - ScheduleAnyway
                              type: string
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          labelSelector:
                            description: This plugin evicts only pods with these labels.
                            properties:
                              matchExpressions:
                                description: Requirements that must all hold.
                                items:
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      minLength: 1
                                      pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                      type: string
                                    operator:
                                      description: How the label relates to the values.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: The values for In and NotIn.
                                      items:
                                        maxLength: 63
                                        pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                        type: string
                                      maxItems: 1024
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: In and NotIn need values; Exists and DoesNotExist take none
                                      rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                maxItems: 64
                                type: array
                                x-kubernetes-list-type: atomic
                              matchLabels:
                                additionalProperties:
                                  maxLength: 63
                                  pattern: ^(([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)$
                                  type: string
                                description: Labels that must all be present, with these values.
                                maxProperties: 64
                                type: object
                                x-kubernetes-validations:
                                  - message: each key must be a key such as app or example.com/tier
                                    rule: self.all(key, key.matches(r'^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))
                            type: object
                          namespaces:
                            description: The namespaces that this plugin evicts from. Unset means all.
                            properties:
                              exclude:
                                description: Pods in these namespaces are not evicted. A trailing * matches any ending, as in openshift-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                              include:
                                description: Only pods in these namespaces are evicted. A trailing * matches any ending, as in team-*.
                                items:
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?|[a-z0-9][-a-z0-9]*\*)$
                                  type: string
                                maxItems: 4096
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of include and exclude
                                rule: "[has(self.include) && size(self.include) > 0, has(self.exclude) && size(self.exclude) > 0].filter(set, set).size() <= 1"
                          nodeFit:
                            description: Overrides the profile's evictor.nodeFit for this plugin.
                            type: boolean
                        type: object
                    type: object
                    x-kubernetes-validations:
                      - message: each entry names exactly one plugin; give one without arguments the value {}
                        rule: "[has(self.removePodsViolatingTopologySpreadConstraint), has(self.removeDuplicates), has(self.lowNodeUtilization), has(self.highNodeUtilization), has(self.removePodsViolatingInterPodAntiAffinity), has(self.removePodsViolatingNodeAffinity), has(self.removePodsViolatingNodeTaints), has(self.removePodsHavingTooManyRestarts), has(self.podLifeTime), has(self.removeFailedPods), has(self.remote)].exists_one(set, set)"
                  maxItems: 32
                  minItems: 1
                  type: array
                  x-kubernetes-list-type: atomic
                policy:
                  default: default
                  description: The DeschedulingPolicy whose mode, triggers and limits apply. While it is missing, nothing is evicted. Defaults to default.
                  maxLength: 253
                  pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                  type: string
              required:
                - pipeline
              type: object
            status:
              description: What the profile has planned and done, and what holds it back.
              properties:
                blocked:
                  description: Workloads that should move and cannot.
                  items:
                    properties:
                      cause:
                        description: What holds it, in plain words.
                        maxLength: 4096
                        type: string
                      plugin:
                        description: The plugin that wants them moved.
                        maxLength: 1024
                        type: string
                      pods:
                        description: How many of its pods should move.
                        format: int32
                        type: integer
                      reason:
                        description: The cause, as one word.
                        maxLength: 1024
                        type: string
                      workload:
                        description: The workload.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 100
                  type: array
                  x-kubernetes-list-type: atomic
                conditions:
                  description: Ready means that the pipeline is live, and Converged that nothing is left to move.
                  items:
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        maxLength: 64
                        type: string
                      message:
                        description: The cause, in plain words.
                        maxLength: 32768
                        type: string
                      observedGeneration:
                        description: The generation of the spec that this condition describes.
                        format: int64
                        type: integer
                      reason:
                        description: The cause, as one CamelCase word.
                        maxLength: 1024
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: What the condition is about.
                        maxLength: 1024
                        minLength: 1
                        type: string
                    required:
                      - type
                      - status
                    type: object
                  maxItems: 16
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                lastPass:
                  description: The latest pass.
                  properties:
                    blocked:
                      description: The pods that should move and cannot.
                      format: int32
                      type: integer
                    evicted:
                      description: The pods evicted since that change.
                      format: int32
                      type: integer
                    planned:
                      description: The moves that it planned, in all waves.
                      format: int32
                      type: integer
                    time:
                      description: When the pass ran.
                      format: date-time
                      maxLength: 64
                      type: string
                    trigger:
                      description: The change that led to it. The passes that carry out one plan all show the change that began it.
                      maxLength: 1024
                      type: string
                  type: object
                mode:
                  description: "The mode in force: the stricter of the profile's and its policy's."
                  maxLength: 1024
                  type: string
                observedGeneration:
                  description: The generation of the spec that is in force.
                  format: int64
                  type: integer
                plan:
                  description: The first moves of the latest plan. In DryRun, these are what Enforce would do.
                  items:
                    properties:
                      from:
                        description: The node that it is on.
                        maxLength: 1024
                        type: string
                      plugin:
                        description: The plugin that asks for the move.
                        maxLength: 1024
                        type: string
                      pod:
                        description: The pod, as namespace/name.
                        maxLength: 1024
                        type: string
                      predicted:
                        description: Where its replacement is expected to land.
                        maxLength: 1024
                        type: string
                      reason:
                        description: What is wrong with where the pod is.
                        maxLength: 1024
                        type: string
                      wave:
                        description: The wave that the move belongs to, from 1.
                        format: int32
                        type: integer
                      workload:
                        description: Its workload.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 100
                  type: array
                  x-kubernetes-list-type: atomic
                recentEvictions:
                  description: The latest evictions.
                  items:
                    properties:
                      from:
                        description: The node that it was on.
                        maxLength: 1024
                        type: string
                      landed:
                        description: The node that its replacement landed on.
                        maxLength: 1024
                        type: string
                      outcome:
                        description: How the move ended. Unset while it is open.
                        enum:
                          - Moved
                          - Returned
                          - Pending
                          - Removed
                          - Failed
                        type: string
                      plugin:
                        description: The plugin that asked for the move.
                        maxLength: 1024
                        type: string
                      pod:
                        description: The pod, as namespace/name.
                        maxLength: 1024
                        type: string
                      predicted:
                        description: Where its replacement was expected to land.
                        maxLength: 1024
                        type: string
                      reason:
                        description: What was wrong with where the pod was.
                        maxLength: 1024
                        type: string
                      time:
                        description: When the pod was evicted.
                        format: date-time
                        maxLength: 64
                        type: string
                      workload:
                        description: Its workload.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 100
                  type: array
                  x-kubernetes-list-type: atomic
                totals:
                  description: Evictions since the profile was created, and how they ended.
                  properties:
                    evicted:
                      description: Evictions that the API server accepted.
                      format: int64
                      type: integer
                    failed:
                      description: Moves that went wrong in any other way, such as a replacement that never became Ready.
                      format: int64
                      type: integer
                    moved:
                      description: Replacements that landed somewhere better.
                      format: int64
                      type: integer
                    pending:
                      description: Replacements that found no node.
                      format: int64
                      type: integer
                    removed:
                      description: Pods that needed no replacement.
                      format: int64
                      type: integer
                    returned:
                      description: Replacements that landed no better.
                      format: int64
                      type: integer
                  type: object
              type: object
          required:
            - metadata
            - spec
          type: object
      served: true
      storage: true
      subresources:
        status: {}
