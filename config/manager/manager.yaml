apiVersion: apps/v1
kind: Deployment
metadata:
  name: evenkeel
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: evenkeel
  template:
    metadata:
      labels:
        app.kubernetes.io/name: evenkeel
      annotations:
        # The leader must not evict itself in the middle of a wave.
        descheduler.alpha.kubernetes.io/prefer-no-eviction: "true"
    spec:
      serviceAccountName: evenkeel
      nodeSelector:
        kubernetes.io/os: linux
      # The standby should outlive the leader's node and zone.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: evenkeel}}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: evenkeel}}
      # No runAsUser: the image names one, and OpenShift assigns its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: evenkeel:0.1.0
          imagePullPolicy: IfNotPresent
          command: [/usr/bin/evenkeel]
          args:
            - run
            - --leader-elect
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
            - --log-format=json
            - --log-level=info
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
          # Sized for 5,000 nodes. A CPU limit would only delay plans and lease renewals.
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
