title: A rolling update, beat by beat
lesson:
  intro: >-
    {replicas} pods run v1, and you change the image to v2. The strategy is the default one: `maxSurge` and
    `maxUnavailable` are both 25%.
  controls: [maxSurge, maxUnavailable]
  predict:
    question: What does Kubernetes do first?
    options:
    - text: It stops an old pod, to make room
      when: [fewestAvailable < replicas]
    - text: It starts one new pod beside the old ones
      when: [surge == 1, fewestAvailable == replicas]
    - text: It starts several new pods at once
      when: [surge > 1]
    why: >-
      `maxSurge` rounds up, to {surge}. `maxUnavailable` rounds down, to {unavailable}. So it must add before it
      may take away.
  beats:
  - at: command
    text: >-
      A pod's image is never swapped. Changing the template makes a new revision, and new pods will replace the
      old ones.
  - at: grow
    text: >-
      The new ReplicaSet starts with as many pods as the ceiling allows: {replicas} wanted, plus {surge} of surge.
  - at: ready
    text: The new pod passes its readiness probe. Only now does it get requests, and only now does it count.
  - at: shrink
    text: More pods are available than the floor of {floor} requires, so an old one may go.
  - at: grow 2
    text: "That made room under the ceiling of {ceiling}. From here it repeats: one in, wait, one out."
  - at: complete
    text: >-
      Done in {seconds} s, with never fewer than {fewestAvailable} available. The empty ReplicaSet stays, for
      `kubectl rollout undo`.
  challenge:
    task: Make it quicker, without losing capacity.
    goals:
    - text: It finishes within 6 s
      when: [seconds <= 6]
    - text: All pods stay available
      when: [fewestAvailable == replicas]
    hints:
    - Each round waits for new pods. Use fewer rounds.
    - Raise `maxSurge`.
    solution:
      set: maxSurge=100%
    done: One round instead of three. The price is room for {mostPods} pods at once.
  commands: |
    kubectl set image deployment/web app=web:v2
    kubectl rollout status deployment/web
    kubectl get rs
files:
  web.yaml: |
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
            image: web:v2
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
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
script: |
  kubectl apply -f web.yaml
