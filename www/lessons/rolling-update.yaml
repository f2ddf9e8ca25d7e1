title: A rolling update, beat by beat
lesson:
  intro: >-
    {replicas} pods run v1, and you change the image to v2. {if maxSurge == 25%, maxUnavailable == 25%}The strategy
    is the default one: `maxSurge` and `maxUnavailable` are both 25%.{else}`maxSurge` is {maxSurge}, and
    `maxUnavailable` is {maxUnavailable}.{end}
  controls: [maxSurge, maxUnavailable]
  predict:
    question: What does Kubernetes do first?
    options:
    - text: It stops an old pod, to make room
      when: [surge == 0]
    - text: It starts one new pod beside the old ones
      when: [surge == 1]
    - text: It starts several new pods at once
      when: [surge > 1]
    why: >-
      `maxSurge` {if maxSurge == surge}is{else}rounds up, to{end} {surge}. `maxUnavailable` {if maxUnavailable ==
      unavailable}is{else}rounds down, to{end} {unavailable}. {if unavailable == 0}So it must add before it may take
      away.{else}It adds first, and then takes away without waiting.{end}
  beats:
  - at: command
    text: >-
      A pod's image is never swapped. Changing the template makes a new revision, and new pods will replace the
      old ones.
  - at: grow
    when: [surge > 0, surge <= replicas]
    text: >-
      The new ReplicaSet starts with as many pods as the ceiling allows: {replicas} wanted, plus {surge} of surge.
  - at: ready
    text: The new pod passes its readiness probe. Only now does it get requests, and only now does it count.
  - at: shrink
    text: More pods are available than the floor of {floor} requires, so an old one may go.
  - at: grow 2
    text: >-
      That made room under the ceiling of {ceiling}.{if surge == 1, unavailable == 0} From here it repeats: one in,
      wait, one out.{end}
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
    done: >-
      {if surge >= replicas}One round{else}Two rounds{end} instead of three. The price is room for {mostPods} pods
      at once.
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
