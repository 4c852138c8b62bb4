apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . dict) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "evenkeel.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "evenkeel.labels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- $stay := dict "descheduler.alpha.kubernetes.io/prefer-no-eviction" "true" }}
      annotations: {{- merge $stay (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: evenkeel
      {{- $given := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- $_ := set $given "securityContext" .Values.podSecurityContext }}
      {{- $_ := set $given "volumes" .Values.extraVolumes }}
      {{- include "evenkeel.given" $given | trim | nindent 6 }}
      topologySpreadConstraints:
        {{- range .Values.spreadOver }}
        - maxSkew: 1
          topologyKey: {{ quote . }}
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "evenkeel.selector" $ | nindent 14 }}
        {{- end }}
      containers:
        - name: manager
          image: {{ include "evenkeel.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/usr/bin/evenkeel]
          args:
            - run
            - --leader-elect
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            - --log-format={{ .Values.logFormat }}
            - --log-level={{ .Values.logLevel }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- $given := pick .Values "resources" "securityContext" }}
          {{- $_ := set $given "env" .Values.extraEnv }}
          {{- $_ := set $given "volumeMounts" .Values.extraVolumeMounts }}
          {{- include "evenkeel.given" $given | trim | nindent 10 }}
          terminationMessagePolicy: FallbackToLogsOnError
        {{- with .Values.extraContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: evenkeel
  {{- include "evenkeel.metadata" (list . dict) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "evenkeel.selector" . | nindent 6 }}
{{- end }}
