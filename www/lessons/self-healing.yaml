title: Self-healing and scaling
lesson:
  intro: >-
    A ReplicaSet has one job: to keep the number of its pods at `replicas`.

    Here you delete one pod, and later another one's app crashes.
  controls: [actions, terminal]
  predict:
    question: After one deletion and one crash, how many new pods are created?
    options:
    - text: None
      when: [created == 0]
    - text: One
      when: [created == 1]
    - text: Two
      when: [created == 2]
    why: >-
      A deleted pod stops counting, so it is replaced. A crashed one still counts: the kubelet restarts its
      container in place.
  beats:
  - at: create
    text: >-
      The deleted pod is still shutting down, but it no longer counts. The ReplicaSet is one short, and makes a
      new pod with a new name.
  - at: command 2
    text: >-
      This pod's app has crashed. The pod still exists, so the ReplicaSet's count is right, and it does nothing.
  - at: restart
    text: >-
      The kubelet has restarted the container inside the same pod. A pod that crashes for ever is never replaced.
  challenge:
    task: Scale down to 2, and read in the narration which pod goes first, and why.
    goals:
    - text: 2 pods are left
      when: [replicas == 2, pods == 2, available == 2]
    hints:
    - Use the Scale button, or `kubectl scale deployment/web --replicas=2`.
    solution:
      at: 30
      run: |
        kubectl scale deployment/web --replicas=2
    done: >-
      The least useful go first: those with no node, then those not started, not Ready, on a crowded node, or
      Ready for the shortest time.
  commands: |
    kubectl get pods -w
    kubectl delete pod NAME
    kubectl scale deployment/web --replicas=2
files:
  running.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 4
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
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl delete pod $(sim pod deployment/web 1 2) --wait=false
  sleep 12
  sim crash $(sim pod deployment/web 1 1)
