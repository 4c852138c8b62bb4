# For `promtool test rules`. promtool reads plain rule files, so this names the one generated from rules.yaml.
rule_files: [../../charts/evenkeel/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy pair is quiet, through a change of leader and passing troubles
    interval: 1m
    input_series:
      - {series: 'evenkeel_leader{pod="a"}', values: 1x9 0x400}
      - {series: 'evenkeel_leader{pod="b"}', values: 0x11 1x400}
      - {series: 'evenkeel_cache_live{pod="a",resource="pods"}', values: 1x5 0x3 1x400}
      - {series: 'evenkeel_profile_ready{profile="spread"}', values: 0x3 1x400}
      - {series: 'evenkeel_policy_condition{policy="default",condition="WindowClosed"}', values: 1x400}
      - {series: 'evenkeel_policy_condition{policy="default",condition="ReplacementBrake"}', values: 0x400}
      - {series: 'evenkeel_policy_condition{policy="default",condition="Contested"}', values: 0x400}
      - {series: 'evenkeel_eviction_errors_total{profile="spread",reason="Forbidden"}', values: 0x5 3x400}
      - {series: 'evenkeel_blocked_pods{profile="spread",cause="NoRoom"}', values: 4x60 0x340}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[7h])', eval_time: 400m, exp_samples: []}

  - name: the replicas vanish
    interval: 1m
    input_series:
      - {series: 'evenkeel_leader{pod="a"}', values: 1x4 stale}
    alert_rule_test:
      - {eval_time: 14m, alertname: EvenkeelDown}
      - eval_time: 15m
        alertname: EvenkeelDown
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No replica of Evenkeel is being scraped.}

  - name: nobody leads, and then both do
    interval: 1m
    input_series:
      - {series: 'evenkeel_leader{pod="a"}', values: 0x9 1x20}
      - {series: 'evenkeel_leader{pod="b"}', values: 0x9 1x20}
    alert_rule_test:
      - eval_time: 5m
        alertname: EvenkeelNoLeader
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No replica of Evenkeel holds the lease, so nothing is moved."}
      - {eval_time: 19m, alertname: EvenkeelSeveralLeaders}
      - eval_time: 20m
        alertname: EvenkeelSeveralLeaders
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Several copies of Evenkeel lead at once, and together they can exceed its limits."}

  - name: one replica loses one watch
    interval: 1m
    input_series:
      - {series: 'evenkeel_cache_live{pod="a",resource="pods"}', values: 0x20}
      - {series: 'evenkeel_cache_live{pod="b",resource="pods"}', values: 1x20}
      - {series: 'evenkeel_cache_live{pod="a",resource="nodes"}', values: 1x20}
    alert_rule_test:
      - eval_time: 10m
        alertname: EvenkeelCacheStale
        exp_alerts:
          - exp_labels: {severity: warning, resource: pods}
            exp_annotations: {summary: A replica of Evenkeel cannot watch pods.}

  - name: a profile stays broken through a change of leader
    interval: 1m
    input_series:
      - {series: 'evenkeel_profile_ready{pod="a",profile="pack"}', values: 0x7 stale}
      - {series: 'evenkeel_profile_ready{pod="b",profile="pack"}', values: _x8 0x20}
      - {series: 'evenkeel_profile_ready{pod="b",profile="spread"}', values: 1x30}
    alert_rule_test:
      - eval_time: 15m
        alertname: EvenkeelProfileNotReady
        exp_alerts:
          - exp_labels: {severity: warning, profile: pack}
            exp_annotations: {summary: The profile pack cannot run.}

  - name: moves go wrong
    interval: 1m
    input_series:
      - {series: 'evenkeel_policy_condition{policy="default",condition="ReplacementBrake"}', values: 1x20}
      - {series: 'evenkeel_policy_condition{policy="default",condition="SchedulerMismatch"}', values: 1x20}
      - {series: 'evenkeel_policy_condition{policy="batch",condition="Contested"}', values: 1x20}
    alert_rule_test:
      - eval_time: 5m
        alertname: EvenkeelReplacementsFailing
        exp_alerts:
          - exp_labels: {severity: critical, policy: default}
            exp_annotations:
              summary: Replacements of evicted pods do not become Ready, so the policy default has stopped.
      - eval_time: 15m
        alertname: EvenkeelMovesMissing
        exp_alerts:
          - exp_labels: {severity: warning, policy: default, condition: SchedulerMismatch}
            exp_annotations:
              summary: Pods that the policy default moves do not end up where it expects (SchedulerMismatch).
          - exp_labels: {severity: warning, policy: batch, condition: Contested}
            exp_annotations:
              summary: Pods that the policy batch moves do not end up where it expects (Contested).

  - name: evictions are refused again and again, and pods stay blocked
    interval: 1m
    input_series:
      - {series: 'evenkeel_eviction_errors_total{profile="spread",reason="Forbidden"}', values: 0+1x60}
      - {series: 'evenkeel_blocked_pods{profile="spread",cause="NoRoom"}', values: 4x400}
    alert_rule_test:
      - eval_time: 35m
        alertname: EvenkeelEvictionsFailing
        exp_alerts:
          - exp_labels: {severity: warning, profile: spread, reason: Forbidden}
            exp_annotations: {summary: The API server keeps refusing evictions of the profile spread (Forbidden).}
      - eval_time: 6h
        alertname: EvenkeelPodsBlocked
        exp_alerts:
          - exp_labels: {severity: info, profile: spread, cause: NoRoom}
            exp_annotations: {summary: The profile spread has had pods that it cannot move for six hours (NoRoom).}
