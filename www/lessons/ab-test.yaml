title: A/B testing
lesson:
  intro: >-
    In an A/B test, chosen users always get the new version, and the rest never do. Staff and beta users send an
    `x-group` header. You add a rule to a Gateway API HTTPRoute that matches
    `{if variant.groups == beta}beta{else}staff{end}`.
  controls: [traffic, editor]
  predict:
    question: The new rule stands below the one that matches everything. Who gets v2?
    options:
    - text: "Nobody: the first rule wins"
      when: [variant.sharePercent == 0]
    - text: The staff
      when: [variant.sharePercent == 5]
    - text: Everyone
      when: [variant.sharePercent == 100]
    why: Of the rules that match, the one with the most header matches wins, wherever it stands.
  beats:
  - at: routed
    text: >-
      The line above the route shows where each group goes. Unlike a weight, a header keeps each user on one
      version.
  challenge:
    task: Edit route.yaml so that the beta users get v2 instead.
    goals:
    - text: v2 gets the beta users' 20%, and nobody else
      when: [variant.sharePercent == 20, variant.groups == beta]
    hints:
    - Change the header's value from `staff` to `beta`.
    solution:
      replace: {file: route.yaml, old: 'value: staff', new: 'value: beta'}
    done: ingress-nginx does the same with its `canary-by-header` and `canary-by-cookie` annotations.
  commands: |
    kubectl apply -f route.yaml
    curl -H 'x-group: beta' https://shop.example/
traffic:
  groups:
  - {name: staff, percent: 5, headers: {x-group: staff}}
  - {name: beta, percent: 20, headers: {x-group: beta}}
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
        - {name: control, port: 80}
      - matches:
        - headers:
          - {name: x-group, value: staff}
        backendRefs:
        - {name: variant, port: 80}
  apps.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: control
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, track: control}
      template:
        metadata:
          labels: {app: web, track: control}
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
      name: control
    spec:
      selector: {track: control}
      ports:
      - port: 80
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: variant
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web, track: variant}
      template:
        metadata:
          labels: {app: web, track: variant}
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
      name: variant
    spec:
      selector: {track: variant}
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
        - {name: control, port: 80}
setup: |
  kubectl apply -f apps.yaml
script: |
  kubectl apply -f route.yaml
  sleep 8
