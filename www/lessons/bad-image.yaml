title: A bad image and the deadline
lesson:
  intro: >-
    The new image's tag has a typo, so it can't be pulled. `progressDeadlineSeconds` is at its default of 600.
  controls: [actions, terminal]
  predict:
    question: What happens when the deadline passes?
    options:
    - text: Kubernetes rolls back
      when: [revision == 3]
    - text: The old pods are stopped too
      when: [available == 0]
    - text: A condition changes, and nothing else
      when: [outcome == stuck, available > 0]
    why: The deadline is a report for you or your pipeline. The controller neither rolls back nor gives up.
  beats:
  - at: pull
    text: >-
      The new pods can't start. They fill the ceiling of {ceiling}, and the old ones hold the floor of {floor}. So
      nothing can move, and the service stays up.
  - at: deadline
    text: >-
      Ten minutes later, Progressing turns False and `kubectl rollout status` exits with an error. If the image
      appeared now, the rollout would still go on.
  challenge:
    task: Get back to a healthy Deployment.
    goals:
    - text: The rollout completes
      when: [outcome == complete]
    - text: All 4 pods are available
      when: [available == replicas, replicas >= 4]
    hints:
    - "`kubectl rollout undo deployment/web`, or the Undo button."
    solution:
      at: 605
      run: |
        kubectl rollout undo deployment/web
    done: >-
      {if image == web:v1}v1 is back.{else}{image} has taken over.{end} Kubernetes would have waited for ever: the
      way out was a change to the template.
  commands: |
    kubectl rollout status deployment/web --timeout=2m || kubectl rollout undo deployment/web
images:
  web:v2x: {fault: image-pull}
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
            image: web:v2x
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
