title: A DaemonSet update
nodes: 4
files:
  agent.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      minReadySeconds: 5
      updateStrategy:
        rollingUpdate:
          maxSurge: 0 # only one of these two may be above 0
          maxUnavailable: 1
      selector:
        matchLabels:
          app: agent
      template:
        metadata:
          labels:
            app: agent
        spec:
          containers:
          - name: agent
            image: agent:v2
            readinessProbe:
              httpGet: {path: /, port: 9100}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
  running.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      minReadySeconds: 5
      updateStrategy:
        rollingUpdate:
          maxSurge: 0 # only one of these two may be above 0
          maxUnavailable: 1
      selector:
        matchLabels:
          app: agent
      template:
        metadata:
          labels:
            app: agent
        spec:
          containers:
          - name: agent
            image: agent:v1
            readinessProbe:
              httpGet: {path: /, port: 9100}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  sleep 1h # or raising minReadySeconds would find the running pods too young
script: |
  kubectl apply -f agent.yaml
