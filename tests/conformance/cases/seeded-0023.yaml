title: A seeded mix of updates, faults, scaling and undos for a StatefulSet
nodes: 1
images:
  '*':
    pullSeconds: 5
    bootSeconds: 0
    stopSeconds: 5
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
      replicas: 3
      podManagementPolicy: OrderedReady
      updateStrategy:
        type: RollingUpdate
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
  sleep 15
  kubectl scale statefulset/web --replicas=5
  sleep 10
  kubectl rollout undo statefulset/web
  sleep 5
  kubectl set image statefulset/web app=web:sick
  sleep 5
  kubectl delete pod web-1 --wait=false
  sleep 15
  kubectl set image statefulset/web app=web:slow
  sleep 5
  kubectl rollout status statefulset/web --watch=false
  kubectl rollout history statefulset/web
