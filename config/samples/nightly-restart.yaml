# Restarts labelled pods once they are a week old, on weekday nights only.
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingPolicy
metadata:
  name: nightly
spec:
  mode: DryRun
  windows:
    - schedule: "0 1 * * 1-5"
      duration: 4h
      timeZone: Europe/Berlin
---
apiVersion: descheduling.evenkeel.dev/v1alpha1
kind: DeschedulingProfile
metadata:
  name: nightly-restart
spec:
  policy: nightly
  order: 60
  pipeline:
    - podLifeTime:
        maxPodLifeTimeSeconds: 604800
        labelSelector:
          matchLabels:
            restart: weekly
