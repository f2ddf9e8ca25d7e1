format: 1
title: Seeded updates, faults, scaling and undos of a DaemonSet
nodes: 3
images:
  '*':
    pullSeconds: 5
    bootSeconds: 0
    stopSeconds: 5
  web:fading:
    fault: unready
    afterSeconds: 10
  web:missing:
    fault: image-pull
  web:slow:
    pullSeconds: 10
    stopSeconds: 10
  web:unwell:
    fault: never-ready
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: web}
    spec:
      updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            readinessProbe: {httpGet: {port: 80}, periodSeconds: 5, failureThreshold: 2}
script: |
  kubectl apply -f web.yaml
  sleep 15
  kubectl set image daemonset/web app=web:slow
  sleep 5
  kubectl rollout undo daemonset/web
  sleep 5
  kubectl set image daemonset/web app=web:missing
  sleep 5
  kubectl rollout undo daemonset/web
  sleep 10
  kubectl rollout undo daemonset/web
  sleep 10
  kubectl rollout status daemonset/web --watch=false
  kubectl rollout history daemonset/web
