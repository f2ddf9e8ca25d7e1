title: Recreate
lesson:
  intro: Sometimes two versions must never run together. Recreate stops every old pod before it starts a new one.
  controls: [strategy, replicas, traffic]
  predict:
    question: What do users see?
    options:
    - text: "Nothing: old pods serve until new ones are Ready"
      when: [failedRequests == 0]
    - text: An outage, while old pods stop and new ones start
      when: [outageSeconds > 0]
    why: >-
      For {outageSeconds} s nothing served, and {failedRequests} requests failed. In return, two versions served
      together for {mixedSeconds} s.
  beats:
  - at: shrink
    when: [strategy == Recreate, outageSeconds > 0]
    text: All the old pods are deleted at once. The new ReplicaSet does not even exist yet.
  - at: grow
    when: [strategy == Recreate, outageSeconds > 0]
    text: Only when the last old pod is gone do the new ones start, all together.
  - at: complete
    when: [strategy == Recreate, outageSeconds > 0]
    text: >-
      The outage lasted as long as a stop plus a start. Had v2 been broken, it would have lasted until you rolled
      back.
  challenge:
    task: Suppose that v1 and v2 can run side by side after all.
    goals:
    - text: No request fails
      when: [failedRequests == 0]
    - text: The rollout completes
      when: [outcome == complete]
    hints:
    - Use the Strategy switch.
    solution:
      set: RollingUpdate
    done: No outage, but two versions served together for {mixedSeconds} s. Your app has to allow that.
  commands: |
    kubectl patch deployment web -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      strategy:
        type: Recreate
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
      strategy:
        type: Recreate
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
