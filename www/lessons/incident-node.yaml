title: Incident 5, the update that never began
lesson:
  incident: true
  intro: A security patch for the node agent was applied a while ago. Not one node runs it yet.
  controls: [terminal]
  challenge:
    task: Find the cause with kubectl, and fix it.
    goals:
    - text: Every working node runs v2
      when: [image == agent:v2, outcome == complete, available >= workingNodes]
    hints:
    - "`kubectl get daemonset agent`, then `kubectl get pods -o wide`."
    - "`kubectl get nodes`. How many nodes may lack an available pod?"
    - "The machine is not coming back: `kubectl delete node node-2`"
    solution:
      at: 120
      run: |
        kubectl delete node node-2
    done: "The dead node's pod could never become available, and so it used up the whole of `maxUnavailable: 1`."
  commands: |
    kubectl get nodes
    kubectl get pods -o wide
    kubectl delete node NAME
nodes: 4
files:
  agent.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      selector:
        matchLabels: {app: agent}
      template:
        metadata:
          labels: {app: agent}
        spec:
          containers:
          - name: app
            image: agent:v2
            readinessProbe:
              httpGet: {path: /, port: 80}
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
      selector:
        matchLabels: {app: agent}
      template:
        metadata:
          labels: {app: agent}
        spec:
          containers:
          - name: app
            image: agent:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
script: |
  sim lose-node node-2
  sleep 90
  kubectl apply -f agent.yaml
