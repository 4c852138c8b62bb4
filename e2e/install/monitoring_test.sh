#!/usr/bin/env bash
# Tests the alert rules with promtool, and that each has a runbook, and that the dashboard's queries parse.
set -euo pipefail
cd "$(dirname "$0")/../.."

rules=charts/evenkeel/files/alerts.yaml
promtool check rules $rules
promtool test rules config/prometheus/rules_test.yaml

alerts=$(sed -n 's/.* alert: //p' $rules | sort)
echo "Alerts (<) against runbooks (>):"
diff <(echo "$alerts") <(sed -n 's/^## //p' docs/runbooks.md | sort)
echo "Alerts (<) against those that fire in a test (>):"
diff <(echo "$alerts") <(sed -n 's/.* alertname: \(\w*\)$/\1/p' config/prometheus/rules_test.yaml | sort -u)

queries=$(mktemp)
trap 'rm -f "$queries"' EXIT
jq '[.. | .expr? // empty | gsub("\\$__(rate_interval|interval|range)"; "5m")]
  | {groups: [{name: "dashboard", rules: [to_entries[] | {record: "query_\(.key)", expr: .value}]}]}' \
  config/grafana/dashboard.json >"$queries"
promtool check rules "$queries"
