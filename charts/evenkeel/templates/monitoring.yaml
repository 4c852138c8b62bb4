apiVersion: v1
kind: Service
metadata:
  name: evenkeel-metrics
  {{- include "evenkeel.metadata" (list . dict) | nindent 2 }}
spec:
  selector: {{- include "evenkeel.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "evenkeel.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      honorLabels: true
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . .Values.prometheusRule.labels) | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "evenkeel.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{- required "networkPolicy.from must name who may scrape" .Values.networkPolicy.from | toYaml | nindent 8 }}
      ports:
        - {port: metrics, protocol: TCP}
{{- end }}
