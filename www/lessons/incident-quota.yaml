title: Incident 1, the missing pod
lesson:
  incident: true
  intro: >-
    The pipeline applied v2 ten minutes ago, and has timed out. `kubectl get pods` shows only healthy pods, all of
    them old.
  controls: [terminal]
  challenge:
    task: Find the cause with kubectl, and fix it.
    goals:
    - text: v2 is rolled out to all 3 pods
      when: [image == web:v2, outcome == complete, replicas >= 3]
    hints:
    - Is there a new ReplicaSet? `kubectl get rs`
    - "`kubectl describe rs` shows why it makes no pod."
    - "Raise the quota, or let an old pod go first: `kubectl patch deployment web -p '{\"spec\":{\"strategy\":{\"rollingUpdate\":{\"maxSurge\":0,\"maxUnavailable\":1}}}}'`"
    solution:
      at: 610
      run: |
        kubectl patch quota team -p '{"spec":{"hard":{"pods":"8"}}}'
    done: >-
      The quota allowed exactly `replicas` pods, so the surge pod was refused, and there was no Pending pod to
      find. Freed quota wakes nobody: the ReplicaSet's next retry does the work.
  commands: |
    kubectl describe deployment web
    kubectl get events
    kubectl describe quota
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
  kubectl create quota team --hard=pods=3
script: |
  kubectl apply -f web.yaml
