title: A seeded mix of updates, faults, scaling and undos for a DaemonSet
nodes: 3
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
    kind: DaemonSet
    metadata:
      name: web
    spec:
      revisionHistoryLimit: 1
      updateStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 2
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
  sleep 10
  kubectl set image daemonset/web app=web:late
  sleep 5
  kubectl set image daemonset/web app=web:v2
  sleep 5
  kubectl set image daemonset/web app=web:slow
  sleep 5
  kubectl rollout undo daemonset/web
  sleep 15
  kubectl set image daemonset/web app=web:sick
  sleep 5
  kubectl set image daemonset/web app=web:sick
  sleep 5
  kubectl rollout status daemonset/web --watch=false
  kubectl rollout history daemonset/web
