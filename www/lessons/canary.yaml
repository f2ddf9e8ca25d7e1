title: A canary with two Deployments
lesson:
  intro: >-
    Two Deployments, one Service. The Service selects only `app: web`, which both have. `stable` has 9 pods, and
    you add a `canary` with {canary.replicas}.
  controls: [traffic, terminal]
  predict:
    question: What share of requests reaches the canary?
    options:
    - text: "Half: there are two Deployments"
      when: [canary.sharePercent == 50]
    - text: "A tenth: there are ten pods"
      when: [canary.sharePercent == 10]
    - text: None
      when: [canary.sharePercent == 0]
    why: A Service knows pods, not Deployments. The only way to tune the share is the number of pods.
  beats:
  - at: ready
    text: The canary is Ready, and joins the Service's endpoints. To abort, you would delete its Deployment.
  - at: routed
    text: It takes {canary.sharePercent}% of the requests, for as long as you like.
  challenge:
    task: The canary looks good. Promote it.
    goals:
    - text: stable's 9 pods run v2
      when: [stable.image == web:v2, stable.outcome == complete, stable.replicas >= 9]
    - text: The canary is gone
      when: [canary.pods == 0]
    - text: No request fails
      when: [stable.failedRequests == 0, canary.failedRequests == 0]
    hints:
    - "`kubectl set image deployment/stable app=web:v2`"
    - "`kubectl delete deployment canary`"
    solution:
      at: 15
      run: |
        kubectl set image deployment/stable app=web:v2
        kubectl delete deployment canary
    done: Promotion is an ordinary rolling update of the stable Deployment.
  commands: |
    kubectl apply -f canary.yaml
    # To abort:
    kubectl delete deployment canary
files:
  canary.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: canary
    spec:
      replicas: 1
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
  stable.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: stable
    spec:
      replicas: 9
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
      name: web
    spec:
      selector: {app: web}
      ports:
      - port: 80
setup: |
  kubectl apply -f stable.yaml
script: |
  kubectl apply -f canary.yaml
