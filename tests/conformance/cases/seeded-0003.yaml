title: A seeded mix of updates, faults, scaling and undos for a StatefulSet
nodes: 1
images:
  '*':
    pullSeconds: 5
    bootSeconds: 0
    stopSeconds: 10
  web:slow:
    pullSeconds: 10
  web:bad:
    fault: image-pull
  web:sick:
    fault: never-ready
  web:late:
    fault: unready
    afterSeconds: 10
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: web
    spec:
      replicas: 2
      podManagementPolicy: Parallel
      updateStrategy:
        rollingUpdate:
          partition: 0
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - name: app
            image: web:v1
            readinessProbe:
              httpGet:
                path: /
                port: 80
              periodSeconds: 5
              failureThreshold: 1
script: |
  kubectl apply -f web.yaml
  sleep 5
  kubectl set image statefulset/web app=web:v2
  sleep 5
  kubectl set image statefulset/web app=web:slow
  sleep 10
  kubectl set image statefulset/web app=web:v2
  sleep 15
  kubectl rollout undo statefulset/web
  sleep 5
  kubectl rollout undo statefulset/web
  sleep 5
  kubectl rollout status statefulset/web --watch=false
  kubectl rollout history statefulset/web
