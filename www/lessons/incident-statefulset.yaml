title: Incident 4, the undo that did nothing
lesson:
  incident: true
  intro: >-
    A database update went wrong, and the person on call ran `kubectl rollout undo`. It said “rolled back”. The
    database is still one member short.
  controls: [terminal]
  challenge:
    task: Find the cause with kubectl, and fix it.
    goals:
    - text: All 3 pods run v1 and are available
      when: [image == db:v1, outcome == complete, available >= 3]
    - text: At least 2 stay available
      when: [fewestAvailable >= 2]
    hints:
    - Compare `kubectl get statefulset db -o wide` with `kubectl describe pod db-2`.
    - The template is right, but the pod is not. What is the controller waiting for?
    - "`kubectl delete pod db-2`"
    solution:
      at: 70
      run: |
        kubectl delete pod db-2 --wait=false
    done: >-
      With OrderedReady, the controller replaces nothing until every pod is available, and that includes the
      broken pod itself. Only deleting it by hand helps.
  commands: |
    kubectl rollout history statefulset/db
    kubectl delete pod db-2
images:
  db:v2: {fault: image-pull}
files:
  db.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 3
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          containers:
          - name: app
            image: db:v2
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
      volumeClaimTemplates:
      - metadata: {name: data}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
  running.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 3
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          containers:
          - name: app
            image: db:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
      volumeClaimTemplates:
      - metadata: {name: data}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
setup: |
  kubectl apply -f running.yaml
script: |
  kubectl apply -f db.yaml
  sleep 60
  kubectl rollout undo statefulset/db
