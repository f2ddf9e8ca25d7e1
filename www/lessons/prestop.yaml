title: preStop and the route delay
lesson:
  intro: >-
    This Deployment has a readiness probe and `maxUnavailable: {maxUnavailable}`. The
    routers need {routeDelaySeconds} s to hear
    that a pod has gone.
  controls: [preStop, editor, traffic]
  predict:
    question: Do any requests fail?
    options:
    - text: "No: every pod that gets one is Ready"
      when: [failedRequests == 0]
    - text: Yes, at each new pod
      when: [failedRequests < 0]
    - text: Yes, at each old pod
      when: [failedRequests > 0]
    why: "Deleting a pod starts two things at once: SIGTERM, and telling the routers. SIGTERM wins the race."
  beats:
  - at: shrink
    when: [image == web:v2, failedRequests > 0]
    text: The old pod is deleted. It gets SIGTERM now, and stops listening.
  - at: failure
    when: [image == web:v2]
    text: The routers still send it its share, for {routeDelaySeconds} s more.
  - at: complete
    when: [failedRequests > 0]
    text: The rollout never fell below {fewestAvailable} available, and yet {failedRequests} requests fail.
  challenge:
    task: Get to a rollout that loses nothing.
    goals:
    - text: No request fails
      when: [failedRequests == 0]
    - text: The rollout replaces every pod
      when: [outcome == complete, created >= replicas]
    - text: The routers still need 3 s, and a preStop hook waits for them
      when: [routeDelaySeconds >= 3, preStop > 0]
    hints:
    - Give the pods a preStop sleep that is longer than the route delay.
    - Still failing? The pods that stop are the old ones, which have no hook. Press “Make it running” to see the rollout after this one.
    solution:
      set: preStop=5
      promote: true
    done: >-
      The pod keeps serving while the routers catch up. The rollout that adds the hook is the last one to drop
      requests.
  commands: |
    # In the container:
    lifecycle:
      preStop:
        sleep: {seconds: 5}
traffic: {routeDelaySeconds: 3}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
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
  running.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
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
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl apply -f web.yaml
