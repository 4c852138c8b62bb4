apiVersion: v1
kind: ServiceAccount
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . dict) | nindent 2 }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- range (.Files.Get "files/rbac.yaml" | fromYaml).objects }}
{{- $_ := set .metadata "labels" (include "evenkeel.labels" $ | fromYaml) }}
{{- if .metadata.namespace }}
{{- $_ := set .metadata "namespace" $.Release.Namespace }}
{{- end }}
{{- range .subjects }}
{{- $_ := set . "namespace" $.Release.Namespace }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
