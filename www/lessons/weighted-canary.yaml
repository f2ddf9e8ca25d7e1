title: A weighted canary through an Ingress
lesson:
  intro: >-
    With a Service for each version, an Ingress can split requests by weight. `stable` has 3 pods and `canary` has
    2. You add a second Ingress with ingress-nginx's canary annotations, and a weight of 5.
  controls: [traffic, terminal]
  predict:
    question: What share of requests reaches the canary?
    options:
    - text: 40%, by its pods
      when: [canary.sharePercent == 40]
    - text: 5%, by its weight
      when: [canary.sharePercent == 5]
    why: The Ingress picks the Service first, so the number of pods no longer matters.
  beats:
  - at: command
    text: >-
      The canary Ingress names the same host and path as the main one. In {routeDelaySeconds} s the routers follow
      it, and no pod starts or stops.
  challenge:
    task: Send half of the requests to the canary.
    goals:
    - text: The canary gets 50%
      when: [canary.sharePercent == 50]
    - text: stable serves the rest
      when: [stable.sharePercent == 50]
    hints:
    - "`kubectl annotate ingress canary nginx.ingress.kubernetes.io/canary-weight=50 --overwrite`"
    solution:
      at: 10
      run: |
        kubectl annotate ingress canary nginx.ingress.kubernetes.io/canary-weight=50 --overwrite
    done: Setting the weight back to 0 aborts just as quickly.
  commands: |
    kubectl annotate ingress canary nginx.ingress.kubernetes.io/canary-weight=50 --overwrite
files:
  canary-ingress.yaml: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: canary
      annotations:
        nginx.ingress.kubernetes.io/canary: "true"
        nginx.ingress.kubernetes.io/canary-weight: "5"
    spec:
      rules:
      - host: shop.example
        http:
          paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: canary, port: {number: 80}}
  apps.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: stable
    spec:
      replicas: 3
      selector:
        matchLabels: {app: web, track: stable}
      template:
        metadata:
          labels: {app: web, track: stable}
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
      name: stable
    spec:
      selector: {track: stable}
      ports:
      - port: 80
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: canary
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web, track: canary}
      template:
        metadata:
          labels: {app: web, track: canary}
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
      name: canary
    spec:
      selector: {track: canary}
      ports:
      - port: 80
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: web
    spec:
      rules:
      - host: shop.example
        http:
          paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: stable, port: {number: 80}}
setup: |
  kubectl apply -f apps.yaml
script: |
  kubectl apply -f canary-ingress.yaml
  sleep 8
