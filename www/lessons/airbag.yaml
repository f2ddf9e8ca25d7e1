title: The minReadySeconds airbag
lesson:
  intro: >-
    v2 has a bug: it passes its readiness probe, and fails {afterSeconds} s after it starts. `minReadySeconds` is
    {minReadySeconds}.
  controls: [minReadySeconds]
  predict:
    question: Does Kubernetes stop the rollout in time?
    options:
    - text: "Yes: the old pods keep serving"
      when: [oldPods > 0]
    - text: "No: every old pod is gone before the bug shows"
      when: [oldPods == 0, seconds < afterSeconds]
    why: A pod counts as soon as it is available, and the rollout never looks back.
  beats:
  - at: shrink
    text: >-
      The new pod was Ready for {if minReadySeconds == 0}a moment{else}{minReadySeconds} s{end}, and that was enough
      to give up a good old one.
  - at: complete
    when: [seconds < afterSeconds]
    text: Complete, in {seconds} s. Every pod is now v2, and not one has reached the age of {afterSeconds} s.
  - at: unready
    when: [seconds < afterSeconds]
    text: Here comes the bug. The rollout is over, so no deadline runs and nothing rolls back.
  challenge:
    task: Make the rollout stop at the first bad pod.
    goals:
    - text: Every v1 pod stays available
      when: [fewestAvailable == replicas, oldPods == replicas]
    - text: It waits no longer than 30 s for each pod
      when: [minReadySeconds <= 30]
    hints:
    - A pod counts only after it has stayed Ready for `minReadySeconds`.
    - It has to outlast the bug, and the three failed probes that reveal it.
    solution:
      set: minReadySeconds=25
    done: >-
      The rollout is stuck, which is what you want: v1 serves on. The price is that every good rollout waits this
      long in each round.
  commands: |
    kubectl patch deployment web -p '{"spec":{"minReadySeconds":25}}'
versions:
  web.yaml: {fault: unready, afterSeconds: 20}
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
  kubectl expose deployment web --port=80
script: |
  kubectl apply -f web.yaml
