format: 1
title: Seeded updates, faults, scaling and undos of a Deployment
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
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 5
      strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
      minReadySeconds: 0
      progressDeadlineSeconds: 20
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
  sleep 10
  kubectl set image deployment/web app=web:v3
  sleep 5
  kubectl scale deployment/web --replicas=1
  sleep 5
  kubectl set image deployment/web app=web:unwell
  sleep 5
  kubectl set image deployment/web app=web:v2
  sleep 15
  kubectl set image deployment/web app=web:slow
  sleep 10
  kubectl rollout status deployment/web --watch=false
  kubectl rollout history deployment/web
