title: No room to surge
lesson:
  intro: >-
    Two nodes have 2 CPUs each, and {replicas} pods request 1 each. {if maxUnavailable == 0}To be safe, someone
    chose `maxUnavailable: 0`.{else}`maxUnavailable` is now {maxUnavailable}.{end}

    Switch the stage to By node to see how full they are.
  controls: [maxSurge, maxUnavailable, terminal]
  predict:
    question: How does the update go?
    options:
    - text: One pod at a time, to the end
      when: [outcome == complete]
    - text: It hangs on the first pod
      when: [outcome == stuck, oldPods == replicas]
    - text: An old pod is evicted to make room
      when: [deleted >= 1, outcome == stuck]
    why: The new pod needs an old one to go, and no old one may go until the new one is available.
  beats:
  - at: pending
    when: [outcome == stuck]
    text: >-
      The surge pod exists, but no node has a CPU for it. A full ResourceQuota blocks a rollout in the same way,
      except that then no pod exists at all: look for the condition ReplicaFailure.
  - at: deadline
    text: Ten minutes on, nothing has changed.
  challenge:
    task: Finish the update on these two nodes.
    goals:
    - text: All 4 pods run v2
      when: [image == web:v2, outcome == complete, replicas >= 4]
    - text: At least 3 pods stay available
      when: [fewestAvailable >= 3]
    - text: No node is added
      when: [workingNodes <= 2]
    hints:
    - Something has to go before something can come.
    solution:
      set: maxSurge=0 maxUnavailable=1
    done: >-
      {if fewestAvailable < replicas}Without spare room, you pay with capacity.{else}You made room, so it cost no
      capacity. Without room, an old pod has to go first.{end}
  commands: |
    # Look for “FailedScheduling”:
    kubectl describe pod NAME
    # Look for “ReplicaFailure”:
    kubectl describe deployment web
nodes:
- {count: 2, cpu: 2}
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
            resources:
              requests: {cpu: 1}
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
            resources:
              requests: {cpu: 1}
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
