# Generated from api/*.proto by the CMake target `generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deschedulingpolicies.descheduling.evenkeel.dev
spec:
  group: descheduling.evenkeel.dev
  names:
    categories:
      - evenkeel
    kind: DeschedulingPolicy
    listKind: DeschedulingPolicyList
    plural: deschedulingpolicies
    shortNames:
      - dpol
    singular: deschedulingpolicy
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.mode
          name: Mode
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A DeschedulingPolicy says when pods may be evicted, and how many. Its profiles say which.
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
              default: {}
              description: When pods may be evicted, and how many. Every field is optional.
              properties:
                gracePeriodSeconds:
                  description: The seconds that an evicted pod gets to stop, in place of its own terminationGracePeriodSeconds.
                  format: int64
                  minimum: 0
                  type: integer
                limits:
                  default: {}
                  description: How much may be disrupted. PodDisruptionBudgets always apply as well.
                  properties:
                    maxInFlight:
                      anyOf:
                        - type: integer
                        - type: string
                      default: 1%
                      description: How many moves may be open at once. A percentage is of the cluster's pods, and gives at least 20. Defaults to 1%.
                      maximum: 999999999
                      minimum: 1
                      pattern: ^((100|[1-9][0-9]?)%|[1-9][0-9]{0,8})$
                      x-kubernetes-int-or-string: true
                    maxPending:
                      default: 3
                      description: How many replacements may knowingly be left Pending at once, where nodeFit is false. Defaults to 3.
                      format: int32
                      minimum: 0
                      type: integer
                    maxUnavailablePerWorkload:
                      anyOf:
                        - type: integer
                        - type: string
                      default: 25%
                      description: How many of a workload's replicas may be down at once, for any reason. A percentage is rounded down, to at least 1. Defaults to 25%.
                      maximum: 999999999
                      minimum: 1
                      pattern: ^((100|[1-9][0-9]?)%|[1-9][0-9]{0,8})$
                      x-kubernetes-int-or-string: true
                    minReadyTime:
                      default: 30s
                      description: A move is open until its replacement has been Ready this long. Defaults to 30s.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                    moveTimeout:
                      default: 10m
                      description: A move that is still open after this long has missed, and its workload backs off. Defaults to 10m.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                      x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: duration(self) >= duration('1s')
                    perNamespace:
                      description: The most evictions from one namespace in a period. Unset means no limit, and 0 means none.
                      format: int32
                      minimum: 0
                      type: integer
                    perNode:
                      description: The most evictions from one node in a period. Unset means no limit, and 0 means none.
                      format: int32
                      minimum: 0
                      type: integer
                    period:
                      default: 5m
                      description: The sliding period over which perNode, perNamespace and total count. Defaults to 5m.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                      x-kubernetes-validations:
                        - message: must be at least 1s
                          rule: duration(self) >= duration('1s')
                    total:
                      description: The most evictions in a period. Unset means no limit, and 0 means none.
                      format: int32
                      minimum: 0
                      type: integer
                  type: object
                metricsProviders:
                  description: Sources of measured load for the utilization plugins, at most one of each kind.
                  items:
                    properties:
                      interval:
                        default: 30s
                        description: How often to take a sample. Defaults to 30s.
                        maxLength: 64
                        pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                        type: string
                        x-kubernetes-validations:
                          - message: must be at least 100ms
                            rule: duration(self) >= duration('100ms')
                      prometheus:
                        description: The Prometheus server to query.
                        properties:
                          authToken:
                            description: The bearer token to send. Unset means none.
                            properties:
                              secretReference:
                                description: A Secret in the operator's own namespace that holds the token under the key prometheusAuthToken.
                                properties:
                                  name:
                                    description: The Secret's name.
                                    maxLength: 253
                                    minLength: 1
                                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                                    type: string
                                required:
                                  - name
                                type: object
                              serviceAccount:
                                description: Send the operator's own service account token. Whoever runs the server can then act as the operator.
                                type: boolean
                            type: object
                            x-kubernetes-validations:
                              - message: set only one of secretReference and serviceAccount
                                rule: "[has(self.secretReference), has(self.serviceAccount)].filter(set, set).size() <= 1"
                          url:
                            description: The server's base URL, such as https://prometheus.monitoring.svc:9090.
                            maxLength: 2048
                            minLength: 1
                            pattern: ^(https?://[^\s/?#@]+(/[^\s?#]*)?)$
                            type: string
                        required:
                          - url
                        type: object
                      source:
                        description: KubernetesMetrics is the metrics.k8s.io API.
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
                  maxItems: 2
                  type: array
                  x-kubernetes-list-map-keys:
                    - source
                  x-kubernetes-list-type: map
                mode:
                  default: DryRun
                  description: DryRun plans and reports, and evicts nothing. Enforce evicts. Suspended does neither. Defaults to DryRun.
                  enum:
                    - DryRun
                    - Enforce
                    - Suspended
                  type: string
                namespaceSelector:
                  description: Pods are evicted only from namespaces with these labels. No profile or annotation can widen this.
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
                nodeSelector:
                  description: Pods are evicted only from nodes with these labels. No profile or annotation can widen this.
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
                scheduler:
                  default: {}
                  description: How your kube-scheduler is configured, so that Evenkeel can predict where a replacement lands.
                  properties:
                    defaultConstraints:
                      description: The scheduler's spread constraints for pods that have none of their own. Unset means its built-in ones.
                      items:
                        properties:
                          maxSkew:
                            description: The largest allowed difference between two domains' pod counts.
                            format: int32
                            minimum: 1
                            type: integer
                          topologyKey:
                            description: The node label whose values are the domains.
                            maxLength: 317
                            minLength: 1
                            pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                            type: string
                          whenUnsatisfiable:
                            description: Whether the constraint is a rule or a preference.
                            enum:
                              - DoNotSchedule
                              - ScheduleAnyway
                            type: string
                        required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    ignoredResources:
                      description: Extended resources that the scheduler leaves out when it checks whether a pod fits.
                      items:
                        maxLength: 317
                        pattern: ^(([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: atomic
                    schedulerNames:
                      default:
                        - default-scheduler
                      description: The schedulers that behave as described here. Pods of any other are reported as blocked. Defaults to ["default-scheduler"].
                      items:
                        maxLength: 253
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*)$
                        type: string
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    scoring:
                      default: LeastAllocated
                      description: The scoring strategy of the scheduler's NodeResourcesFit plugin. Defaults to LeastAllocated.
                      enum:
                        - LeastAllocated
                        - MostAllocated
                      type: string
                  type: object
                triggers:
                  default: {}
                  description: "How long to wait after the cluster changes. There is no interval: a pass follows each change that can matter."
                  properties:
                    maxDelay:
                      default: 5m
                      description: The longest that balancing waits for the nodes to become quiet. Defaults to 5m.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                    outageGrace:
                      default: 15m
                      description: The longest that balancing waits while over a tenth of a workload's eligible nodes are down. Defaults to 15m.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                    settleTime:
                      default: 30s
                      description: Balancing waits until nodes' readiness, taints, labels and membership have been quiet this long. Defaults to 30s.
                      maxLength: 64
                      pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                      type: string
                  type: object
                windows:
                  description: "When evictions are allowed: while any of these windows is open. With none, always."
                  items:
                    properties:
                      duration:
                        description: How long it stays open.
                        maxLength: 64
                        minLength: 1
                        pattern: ^(0|([0-9]{1,9}(\.[0-9]{1,9})?(ns|us|ms|s|m)|[0-9]{1,5}(\.[0-9]{1,9})?h){1,6})$
                        type: string
                        x-kubernetes-validations:
                          - message: must be at least 1s
                            rule: duration(self) >= duration('1s')
                      schedule:
                        description: When the window opens, as a cron schedule of five fields, such as "0 22 * * 1-5".
                        maxLength: 256
                        minLength: 1
                        pattern: ^(@[a-z]+|[-0-9A-Za-z*?/,]+( +[-0-9A-Za-z*?/,]+){4})$
                        type: string
                      timeZone:
                        default: UTC
                        description: The schedule's IANA time zone, such as Europe/Berlin. Defaults to UTC.
                        maxLength: 64
                        type: string
                    required:
                      - schedule
                      - duration
                    type: object
                  maxItems: 32
                  type: array
                  x-kubernetes-list-type: atomic
              type: object
            status:
              description: What the operator has seen, and what the next leader needs to carry on.
              properties:
                backoffs:
                  description: Workloads that are, or lately were, left alone after a miss or a refused eviction.
                  items:
                    properties:
                      cause:
                        description: Why it last backed off, in plain words.
                        maxLength: 1024
                        type: string
                      misses:
                        description: How often it has backed off. Each time doubles the wait.
                        format: int32
                        type: integer
                      plugin:
                        description: The plugin that asked for its latest move.
                        maxLength: 1024
                        type: string
                      reason:
                        description: The same, as one word.
                        enum:
                          - Returned
                          - Pending
                          - Failed
                          - Contested
                          - Refused
                        type: string
                      refusals:
                        description: How many of its evictions in a row were refused.
                        format: int32
                        type: integer
                      uid:
                        description: The workload's UID.
                        maxLength: 1024
                        type: string
                      until:
                        description: When it may be moved again.
                        format: date-time
                        maxLength: 64
                        type: string
                      workload:
                        description: The workload, as namespace/kind/name.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 1000
                  type: array
                  x-kubernetes-list-type: atomic
                conditions:
                  description: Whether the policy is in force, and anything that holds evictions back.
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
                landings:
                  description: How the latest replacements landed, which is what SchedulerMismatch goes by.
                  properties:
                    better:
                      description: How many landed better than the evicted pod.
                      format: int32
                      type: integer
                    noBetter:
                      description: How many did not.
                      format: int32
                      type: integer
                    time:
                      description: When the last one landed.
                      format: date-time
                      maxLength: 64
                      type: string
                  type: object
                leader:
                  description: The process that wrote this status.
                  maxLength: 1024
                  type: string
                observedGeneration:
                  description: The generation of the spec that is in force.
                  format: int64
                  type: integer
                openMoves:
                  description: Evictions whose replacements are not yet Ready. Each is recorded before it is sent.
                  items:
                    properties:
                      entry:
                        description: The plugin's index in the pipeline.
                        format: int32
                        type: integer
                      evicted:
                        description: Whether the API server is known to have accepted the eviction.
                        type: boolean
                      expect:
                        description: What should become of the replacement. Unset means that it lands somewhere better.
                        enum:
                          - AnyNode
                          - Pending
                          - Nothing
                        type: string
                      from:
                        description: The node that the pod was on.
                        maxLength: 1024
                        type: string
                      missed:
                        description: Whether the workload has already backed off for this move.
                        type: boolean
                      ownerUid:
                        description: The UID of the pod's direct owner, if that is not the workload.
                        maxLength: 1024
                        type: string
                      plugin:
                        description: The plugin that asked for it.
                        maxLength: 1024
                        type: string
                      pod:
                        description: The evicted pod, as namespace/name.
                        maxLength: 1024
                        type: string
                      profile:
                        description: The profile that planned the move.
                        maxLength: 1024
                        type: string
                      replacement:
                        description: The replacement's name, once it exists.
                        maxLength: 1024
                        type: string
                      time:
                        description: When the move was planned.
                        format: date-time
                        maxLength: 64
                        type: string
                      to:
                        description: Where the replacement is expected to land.
                        maxLength: 1024
                        type: string
                      uid:
                        description: The evicted pod's UID.
                        maxLength: 1024
                        type: string
                      workload:
                        description: Its workload, as namespace/kind/name.
                        maxLength: 1024
                        type: string
                      workloadUid:
                        description: The workload's UID.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 2000
                  type: array
                  x-kubernetes-list-type: atomic
                recentEvictions:
                  description: The evictions that count toward perNode, perNamespace and total.
                  items:
                    properties:
                      count:
                        description: How many they are.
                        format: int32
                        type: integer
                      namespace:
                        description: The pods' namespace.
                        maxLength: 1024
                        type: string
                      node:
                        description: The node that the pods were on.
                        maxLength: 1024
                        type: string
                      plugin:
                        description: The plugin that asked for them.
                        maxLength: 1024
                        type: string
                      time:
                        description: When the latest of these evictions was accepted.
                        format: date-time
                        maxLength: 64
                        type: string
                    type: object
                  maxItems: 2000
                  type: array
                  x-kubernetes-list-type: atomic
                rests:
                  description: Plugins that are held back because their replacements keep landing no better.
                  items:
                    properties:
                      plugin:
                        description: The plugin.
                        maxLength: 1024
                        type: string
                      rests:
                        description: How often it has rested. Each time doubles the rest.
                        format: int32
                        type: integer
                      until:
                        description: When it may try one move again.
                        format: date-time
                        maxLength: 64
                        type: string
                    type: object
                  maxItems: 32
                  type: array
                  x-kubernetes-list-type: atomic
                stragglers:
                  description: Replacements that are still Pending or not Ready, though their moves have closed.
                  items:
                    properties:
                      pod:
                        description: The replacement, as namespace/name.
                        maxLength: 1024
                        type: string
                      uid:
                        description: Its UID.
                        maxLength: 1024
                        type: string
                      until:
                        description: Until when it counts toward the ReplacementBrake. Unset for a pod that was knowingly left Pending.
                        format: date-time
                        maxLength: 64
                        type: string
                    type: object
                  maxItems: 200
                  type: array
                  x-kubernetes-list-type: atomic
                tallies:
                  description: The profiles' totals. They are written together with openMoves, so that a restart counts each eviction once.
                  items:
                    properties:
                      profile:
                        description: The profile's name.
                        maxLength: 1024
                        type: string
                      totals:
                        description: Its totals.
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
                      uid:
                        description: The profile's UID.
                        maxLength: 1024
                        type: string
                    type: object
                  maxItems: 256
                  type: array
                  x-kubernetes-list-type: atomic
              type: object
          required:
            - metadata
          type: object
      served: true
      storage: true
      subresources:
        status: {}
