format: 1
title: Seeded updates, faults, scaling and undos of a StatefulSet
nodes: 1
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
    kind: StatefulSet
    metadata: {name: web}
    spec:
      replicas: 6
      podManagementPolicy: Parallel
      updateStrategy: {rollingUpdate: {partition: 1}}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            readinessProbe: {httpGet: {port: 80}, periodSeconds: 5, failureThreshold: 1}
script: |
  kubectl apply -f web.yaml
  sleep 15
  kubectl set image statefulset/web app=web:v2
  sleep 5
  kubectl set image statefulset/web app=web:slow
  sleep 5
  kubectl scale statefulset/web --replicas=7
  sleep 5
  kubectl rollout restart statefulset/web
  sleep 15
  kubectl scale statefulset/web --replicas=7
  sleep 15
  kubectl rollout status statefulset/web --watch=false
  kubectl rollout history statefulset/web
