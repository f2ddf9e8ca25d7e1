title: Pausing, and scaling in mid-rollout
lesson:
  intro: You pause a rollout of 4 pods half-way. Then traffic rises, and you scale to {replicas}.
  controls: [actions, terminal]
  predict:
    question: Which version gets the extra pods?
    options:
    - text: "Neither: a paused Deployment can't scale"
      when: [pods <= 5]
    - text: Only the new one
      when: [oldPods <= 3, pods > 5]
    - text: Both, in proportion to their sizes
      when: [oldPods > 3, updated > 2]
    why: >-
      Scaling must not push a rollout ahead or back, so the mix is kept. That means new pods of the old version.
  beats:
  - at: command 2
    text: Paused. Pods that were starting carry on, but the controller takes no further step.
  - at: command 3
    text: Pausing stops the rollout, not scaling.
  - at: wait last
    text: >-
      Now {oldPods} pods run v1 and {updated} run v2: {replicas} wanted, plus {surge} of surge. While it is paused,
      `kubectl rollout undo` fails, too.
  challenge:
    task: Finish the rollout.
    goals:
    - text: Every pod runs v2
      when: [image == web:v2, outcome == complete, oldPods == 0]
    - text: There are still 10 of them
      when: [available >= 10]
    hints:
    - Resume rollout, or `kubectl rollout resume deployment/web`.
    solution:
      at: 30
      run: |
        kubectl rollout resume deployment/web
    done: Pausing is also the way to make several changes and roll them out as one revision.
  commands: |
    kubectl rollout pause deployment/web
    kubectl rollout resume deployment/web
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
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
      replicas: 4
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
  sleep 2
  kubectl rollout pause deployment/web
  sleep 10
  kubectl scale deployment/web --replicas=10
