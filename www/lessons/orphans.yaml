title: Isolating a pod, orphans and adoption
lesson:
  intro: >-
    Labels alone tie a pod to its ReplicaSet and to its Service. Change the label, and both let go.

    Here you relabel one of {replicas} pods to `app=debug`.
  controls: [terminal, traffic]
  predict:
    question: What becomes of the relabelled pod?
    options:
    - text: It is deleted
      when: [deleted >= 1]
    - text: It runs on, and a new pod takes its place
      when: [orphans == 1, created == 1]
    - text: It runs on, and the Deployment stays one short
      when: [created == 0]
    why: >-
      The ReplicaSet released it and made up the count. This is how you keep a misbehaving pod for study without
      serving from it.
  beats:
  - at: release
    text: >-
      The pod no longer matches the selector, so the ReplicaSet lets it go. It has no owner now, and it gets no
      requests.
  - at: ready
    text: The replacement is Ready. The isolated pod is untouched, and nothing will ever clean it up but you.
  challenge:
    task: Have the ReplicaSet adopt the isolated pod again.
    goals:
    - text: The pod is adopted
      when: [orphans == 0, adopted >= 1]
    - text: The Deployment still has all its pods
      when: [replicas == 3, available == 3]
    hints:
    - Find it with `kubectl get pods --show-labels`.
    - "`kubectl label pods -l app=debug app=web --overwrite`"
    solution:
      at: 15
      run: |
        kubectl label pods -l app=debug app=web --overwrite
    done: >-
      Adoption made one pod too many, so the ReplicaSet deleted one. `kubectl delete --cascade=orphan` sets pods
      free in the same way.
  commands: |
    kubectl label pod NAME app=debug --overwrite
    kubectl delete deployment web --cascade=orphan
files:
  running.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: web:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl label pod $(sim pod deployment/web 1 2) app=debug --overwrite
