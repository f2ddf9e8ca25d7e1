title: Shadowing
lesson:
  intro: >-
    A shadow gets a copy of real requests, and its answers are thrown away. You add a mirror filter to an
    HTTPRoute. v2 answers 30% of its requests with errors.
  controls: [traffic, editor]
  predict:
    question: How many requests fail for users?
    options:
    - text: None
      when: [live.failedRequests == 0, shadow.failedRequests == 0]
    - text: 30% of them
      when: [shadow.failedRequests > 0]
    why: The shadow failed {shadowFailures} times, and only you could see it.
  beats:
  - at: shadow
    text: >-
      The copies fail, and every user still gets v1's answer. A shadow does act on what it gets, so keep it away
      from real payments and mail.
  challenge:
    task: The shadow has few pods. Mirror only a quarter of the requests.
    goals:
    - text: The shadow gets 25%
      when: [shadow.mirroredPercent == 25]
    - text: v1 still serves everyone
      when: [live.sharePercent == 100]
    hints:
    - In route.yaml, change `percent`.
    solution:
      replace: {file: route.yaml, old: 'percent: 100', new: 'percent: 25'}
    done: With ingress-nginx, the annotation `mirror-target` mirrors everything.
  commands: |
    kubectl apply -f route.yaml
    kubectl logs deployment/shadow
images:
  web:v2: {errorPercent: 30}
files:
  route.yaml: |
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata:
      name: web
    spec:
      parentRefs:
      - name: gateway
      rules:
      - backendRefs:
        - {name: live, port: 80}
        filters:
        - type: RequestMirror
          requestMirror:
            backendRef: {name: shadow, port: 80}
            percent: 100
  apps.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: live
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, track: live}
      template:
        metadata:
          labels: {app: web, track: live}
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
      name: live
    spec:
      selector: {track: live}
      ports:
      - port: 80
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shadow
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web, track: shadow}
      template:
        metadata:
          labels: {app: web, track: shadow}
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
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: shadow
    spec:
      selector: {track: shadow}
      ports:
      - port: 80
    ---
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata:
      name: web
    spec:
      parentRefs:
      - name: gateway
      rules:
      - backendRefs:
        - {name: live, port: 80}
setup: |
  kubectl apply -f apps.yaml
script: |
  kubectl apply -f route.yaml
  sleep 10
