title: maxSurge and maxUnavailable
lesson:
  intro: >-
    Two budgets pace a rollout. `maxSurge` spends spare room, and `maxUnavailable` spends capacity. They can't both be 0.

    Here {replicas} pods have {maxSurge} and {maxUnavailable}, and each takes a while to shut down.
  controls: [maxSurge, maxUnavailable]
  predict:
    question: How many pods exist at the busiest moment?
    options:
    - text: No more than replicas
      when: [mostPods <= replicas]
    - text: replicas + maxSurge
      when: [mostPods == ceiling]
    - text: More than replicas + maxSurge
      when: [mostPods > ceiling]
    why: >-
      The ceiling of {ceiling} limits the pods that are requested. Terminating pods are extra, and here the total
      reached {mostPods}.
  beats:
  - at: grow
    when: [surge > 0]
    text: >-
      {if maxSurge == surge}`maxSurge` allows {surge} more than the {replicas} that are wanted.{else}A percentage
      for `maxSurge` rounds up: here to {surge}.{end}
  - at: shrink
    text: >-
      {if maxUnavailable != unavailable, surge > 0}A percentage for `maxUnavailable` rounds down: here to
      {unavailable}.{else}`maxUnavailable` allows {unavailable} to be missing.{end} {if unavailable > 0}This shrink
      needs no new pod to be ready first.{else}So this shrink had to wait for a new pod.{end}
  - at: grow 2
    text: The old pods are still stopping, but they no longer count. So the new ReplicaSet grows again at once.
  - at: complete
    text: Done in {seconds} s, with at least {fewestAvailable} available. Try 0 and 1, 1 and 0, then 1 and 1.
  challenge:
    task: The cluster is tight and the service is busy. Find two budgets that suit both.
    goals:
    - text: It finishes within 30 s
      when: [seconds <= 30]
    - text: At least 9 pods stay available
      when: [fewestAvailable >= 9]
    - text: At most 11 are requested
      when: [ceiling <= 11]
    hints:
    - Each budget is a lane. Two lanes halve the time.
    - Type 1 into both boxes.
    solution:
      set: maxSurge=1 maxUnavailable=1
    done: The sum of the two budgets is the batch size. How you split it decides what you pay with.
  commands: |
    kubectl patch deployment web -p '{"spec":{"strategy":{"rollingUpdate":{"maxSurge":1,"maxUnavailable":1}}}}'
images:
  '*': {stopSeconds: 8}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 10
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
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
      replicas: 10
      strategy:
        rollingUpdate:
          maxSurge: 25%
          maxUnavailable: 25%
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
