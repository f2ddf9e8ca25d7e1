title: A DaemonSet keeps one timer, and misses the second surge pod that becomes available
nodes: 2
images:
  '*':
    pullSeconds: 10
    bootSeconds: 0
    stopSeconds: 0
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: web
    spec:
      minReadySeconds: 15
      updateStrategy:
        rollingUpdate:
          maxSurge: 2
          maxUnavailable: 0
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
script: |
  kubectl apply -f web.yaml
  sleep 50
  kubectl patch daemonset/web -p '{"spec":{"template":{"metadata":{"labels":{"next":"yes"}},"spec":{"containers":[{"name":"app","image":"web:v2"}]}}}}'
  sleep 5
  kubectl delete $(kubectl get pods -l next=yes -o name | head -1) --wait=false
  sleep 100
  kubectl annotate daemonset/web nudged=1
  sleep 10
