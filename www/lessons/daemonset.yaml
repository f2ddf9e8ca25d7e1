title: DaemonSet maxUnavailable and maxSurge
lesson:
  intro: >-
    A DaemonSet runs one pod on each node, such as a log collector. This one has{if maxUnavailable == 1, maxSurge ==
    0} the default strategy:{end} `maxUnavailable: {maxUnavailable}` and `maxSurge: {maxSurge}`.
  controls: [maxSurge, maxUnavailable, nodes]
  predict:
    question: Is a node ever without a working pod?
    options:
    - text: Yes, each in its turn
      when: [fewestAvailable < replicas]
    - text: "No: the new pod starts first"
      when: [fewestAvailable == replicas]
    why: >-
      Unlike a Deployment, a DaemonSet stops first by default. Its pods often hold something that a node has only
      one of.
  beats:
  - at: delete
    when: [surge == 0]
    text: The old pod goes first. This node has no agent now.
  - at: create
    when: [surge == 0]
    text: The new pod comes only once the old one is gone.
  - at: complete
    text: >-
      {seconds} s{if surge == 0, unavailable == 1}, one node at a time{end}. Percentages here are of the nodes, and
      both round up.
  challenge:
    task: Leave no node without a pod, and be quicker too.
    goals:
    - text: Every node always has an available pod
      when: [fewestAvailable == replicas]
    - text: It finishes within 15 s, on 4 nodes or more
      when: [seconds <= 15, nodes >= 4]
    hints:
    - Raise `maxSurge`. Only one of the two may be above 0.
    solution:
      set: maxUnavailable=0 maxSurge=2
    done: Two pods share a node for a while. With a `hostPort` they can't, and the update would hang.
  commands: |
    kubectl rollout status daemonset/agent
    kubectl get pods -o wide
nodes: 4
files:
  agent.yaml: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      updateStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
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
      updateStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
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
  kubectl apply -f agent.yaml
