# Each alert has a section in docs/runbooks.md and cases in rules_test.yaml.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: evenkeel
spec:
  groups:
    - name: evenkeel
      rules:
        - alert: EvenkeelDown
          expr: absent(evenkeel_leader)
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: No replica of Evenkeel is being scraped.
        - alert: EvenkeelNoLeader
          expr: sum(evenkeel_leader) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: No replica of Evenkeel holds the lease, so nothing is moved.
        - alert: EvenkeelSeveralLeaders
          expr: sum(evenkeel_leader) > 1
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: Several copies of Evenkeel lead at once, and together they can exceed its limits.
        - alert: EvenkeelCacheStale
          expr: min by (resource) (evenkeel_cache_live) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A replica of Evenkeel cannot watch {{ $labels.resource }}.
        - alert: EvenkeelProfileNotReady
          expr: max by (profile) (evenkeel_profile_ready) == 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: The profile {{ $labels.profile }} cannot run.
        - alert: EvenkeelReplacementsFailing
          expr: max by (policy) (evenkeel_policy_condition{condition="ReplacementBrake"}) == 1
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: Replacements of evicted pods do not become Ready, so the policy {{ $labels.policy }} has stopped.
        - alert: EvenkeelMovesMissing
          expr: max by (policy, condition) (evenkeel_policy_condition{condition=~"SchedulerMismatch|Contested"}) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Pods that the policy {{ $labels.policy }} moves do not end up where it expects ({{ $labels.condition }}).
        - alert: EvenkeelEvictionsFailing
          expr: sum by (profile, reason) (increase(evenkeel_eviction_errors_total[15m])) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: The API server keeps refusing evictions of the profile {{ $labels.profile }} ({{ $labels.reason }}).
        - alert: EvenkeelPodsBlocked
          expr: sum by (profile, cause) (evenkeel_blocked_pods) > 0
          for: 6h
          labels: {severity: info}
          annotations:
            summary: The profile {{ $labels.profile }} has had pods that it cannot move for six hours ({{ $labels.cause }}).
