title: Incident 2, the endless restarts
lesson:
  incident: true
  intro: >-
    v2 loads a larger model at start-up. It works on the developer's laptop. In the cluster, its pod restarts
    again and again.
  controls: [terminal]
  challenge:
    task: Find the cause with kubectl, and fix it.
    goals:
    - text: v2 is rolled out to all 3 pods
      when: [image == web:v2, outcome == complete, replicas >= 3]
    hints:
    - "`kubectl describe pods`, and read the events. Who ends the container?"
    - "`kubectl logs POD --previous` never gets as far as listening."
    - "The boot takes 40 s. Use `kubectl edit deployment/web` to give the liveness probe `initialDelaySeconds: 60`, or add a startup probe."
    solution:
      at: 610
      run: |
        kubectl patch deployment web -p '{"spec":{"template":{"spec":{"containers":[{"name":"app","startupProbe":{"httpGet":{"port":80},"failureThreshold":12}}]}}}}'
    done: >-
      The liveness probe gave up after three tries, before the boot was over. A startup probe holds it off until
      then, and so does a longer `initialDelaySeconds`.
  commands: |
    kubectl describe pod NAME
    kubectl logs NAME --previous
images:
  web:v2: {bootSeconds: 40}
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
            livenessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 5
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
            livenessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 5
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl apply -f web.yaml
