title: Probes
lesson:
  intro: >-
    The app needs {bootSeconds} s to boot. Its manifest {if readinessProbes == 0}has no readiness probe, but it does
    have{else}now has a readiness probe, and{end} `maxUnavailable: {maxUnavailable}`.
  controls: [editor, traffic]
  predict:
    question: Do any requests fail?
    options:
    - text: "No: maxUnavailable is 0"
      when: [failedRequests == 0]
    - text: "Yes"
      when: [failedRequests > 0]
    why: "{failedRequests} failed. Without a readiness probe, Ready means only that the container has started."
  beats:
  - at: ready
    when: [readinessProbes == 0]
    text: Kubernetes calls this pod Ready, although its app is still booting. An old pod is given up for it.
  - at: failure
    when: [readinessProbes == 0]
    text: Requests reach a port that nothing listens on yet.
  - at: complete
    when: [seconds < bootSeconds]
    text: Complete in {seconds} s, which is quicker than a single boot.
  challenge:
    task: Add a readiness probe to web.yaml.
    goals:
    - text: No request fails
      when: [failedRequests == 0]
    - text: The new version is rolled out, with a readiness probe
      when: [image != web:v1, outcome == complete, readinessProbes >= 1]
    hints:
    - "Under `image`, at the same depth, add `readinessProbe: {httpGet: {path: /, port: 80}}`."
    - "A liveness probe won't do: it restarts a container, and holds back no request."
    solution:
      fields:
        spec.template.spec.containers[0].readinessProbe: {httpGet: {path: /, port: 80}}
    done: >-
      Slower, and honest. Readiness decides who gets requests; liveness decides who is restarted; a startup probe
      holds both off during the boot.
  commands: |
    kubectl get endpointslices
    # Look for “Readiness probe failed”:
    kubectl describe pod NAME
images:
  '*': {bootSeconds: 15}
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
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl apply -f web.yaml
