title: A seeded mix of updates, faults, scaling and undos for a Deployment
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
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 5
      minReadySeconds: 5
      strategy:
        type: Recreate
      progressDeadlineSeconds: 15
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
  kubectl set image deployment/web app=web:v3
  sleep 10
  kubectl rollout undo deployment/web
  sleep 10
  kubectl rollout resume deployment/web
  sleep 5
  kubectl set image deployment/web app=web:v2
  sleep 10
  kubectl rollout pause deployment/web
  sleep 15
  kubectl rollout status deployment/web --watch=false
  kubectl rollout history deployment/web
