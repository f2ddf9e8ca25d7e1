title: Blue/green
lesson:
  intro: >-
    `blue` serves v1. You bring up `green` with v2 at full size, wait until it is Ready, and then point the
    Service at it.
  controls: [traffic, terminal]
  predict:
    question: For how long do both versions serve together?
    options:
    - text: Not at all
      when: [mixedSeconds == 0]
    - text: While green starts
      when: [mixedSeconds > 0]
    why: >-
      The selector names one track at a time. The price is double the pods. On a real cluster, open connections
      stay on blue until they close.
  beats:
  - at: ready
    text: "Green is Ready, but gets nothing: the Service selects `track: blue`. This is the time to test it."
  - at: routed
    text: One patch has moved all requests. Blue keeps running.
  challenge:
    task: v2 has a problem. Go back, without starting or stopping a pod.
    goals:
    - text: blue gets every request
      when: [blue.sharePercent == 100, blue.image == web:v1]
    - text: No pod is deleted, and none starts after green's
      when: [deleted == 0, created <= 3]
    hints:
    - "Patch the selector again: `kubectl patch service web -p '{\"spec\":{\"selector\":{\"track\":\"blue\"}}}'`"
    solution:
      at: 25
      run: |
        kubectl patch service web -p '{"spec":{"selector":{"track":"blue"}}}'
    done: The way back takes only the route delay. That is what the idle pods buy.
  commands: |
    kubectl patch service web -p '{"spec":{"selector":{"track":"green"}}}'
files:
  green.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: green
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, track: green}
      template:
        metadata:
          labels: {app: web, track: green}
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
  blue.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: blue
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, track: blue}
      template:
        metadata:
          labels: {app: web, track: blue}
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
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: web
    spec:
      selector: {app: web, track: blue}
      ports:
      - port: 80
setup: |
  kubectl apply -f blue.yaml
script: |
  kubectl apply -f green.yaml
  sleep 12
  kubectl patch service web -p '{"spec":{"selector":{"track":"green"}}}'
  sleep 8
