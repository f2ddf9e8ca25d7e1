title: A canary by pausing
lesson:
  intro: >-
    A canary is a few pods of the new version, on real traffic, while you watch. The simplest way is to start a
    rollout and pause it at once.

    v2 answers a fifth of its requests with errors, and stays Ready.
  controls: [actions, traffic, terminal]
  predict:
    question: What share of requests reaches v2 during the pause?
    options:
    - text: "None: it is paused"
      when: [sharePercent == 0]
    - text: One pod's share
      when: [sharePercent > 0, sharePercent < 50]
    - text: Half
      when: [sharePercent >= 50]
    why: >-
      A Service spreads requests over all Ready pods, so v2 gets {sharePercent}%. A long `minReadySeconds` makes
      the same pause by itself.
  beats:
  - at: command 2
    text: One surge pod was requested before the pause. It carries on starting.
  - at: failure
    text: The errors show, on a small share of requests. No probe would have caught them.
  challenge:
    task: Abort the release.
    goals:
    - text: All 4 pods run v1
      when: [image == web:v1, outcome == complete, replicas >= 4]
    - text: Fewer than 300 requests fail
      when: [failedRequests < 300]
    hints:
    - Undo fails while a Deployment is paused.
    - "Resuming would roll on. Put the old image back first: `kubectl set image deployment/web app=web:v1`, then resume."
    solution:
      at: 15
      run: |
        kubectl set image deployment/web app=web:v1
        kubectl rollout resume deployment/web
    done: To promote instead, you would just resume.
  commands: |
    kubectl set image deployment/web app=web:v2
    kubectl rollout pause deployment/web
images:
  web:v2: {errorPercent: 20}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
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
      strategy:
        rollingUpdate:
          maxSurge: 1
          maxUnavailable: 0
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
  kubectl rollout pause deployment/web
  sleep 15
