title: Deployment, ReplicaSet, Pod
lesson:
  intro: >-
    You have met pods. You rarely create one yourself: you write a Deployment, which makes a ReplicaSet, which
    makes the pods.

    Here an empty cluster gets a Deployment that asks for {replicas}.
  controls: [replicas, editor, terminal]
  predict:
    question: How many ReplicaSets does the Deployment make?
    options:
    - text: "None: it makes the pods itself"
      when: [replicaSets == 0]
    - text: One for all the pods
      when: [replicaSets == 1]
    - text: One for each pod
      when: [replicaSets == replicas, replicas > 1]
    why: A ReplicaSet stands for one version of the pod template, however many pods run it.
  beats:
  - at: grow
    when: [replicas > 0]
    text: >-
      The Deployment made this ReplicaSet, and the ReplicaSet made the {if replicas == 1}pod{else}pods{end}. The end
      of its name is a hash of the pod template. Each pod carries that hash in its `pod-template-hash` label.
  - at: ready
    text: >-
      Nobody keeps a list of these pods. The ReplicaSet counts those whose labels match its selector: `app=web`,
      plus the hash. Click a pod to see its labels and its owner.
  - at: complete
    text: >-
      The Deployment asked for {replicas} and has {available}. From now on it only watches for a difference
      between the two.
  challenge:
    task: Make the Deployment create a second ReplicaSet. Use the terminal.
    goals:
    - text: There are two ReplicaSets
      when: [replicaSets >= 2]
    - text: The rollout completes
      when: [outcome == complete]
    hints:
    - "Scaling won't do it: that changes no template."
    - Try `kubectl set image deployment/web app=web:v2`.
    solution:
      at: 10
      run: |
        kubectl set image deployment/web app=web:v2
    done: >-
      A new template has a new hash, so it gets a ReplicaSet of its own. That is all a rollout is.
  commands: |
    kubectl get deploy,rs,pods
    kubectl get pods --show-labels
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
            image: web:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
script: |
  kubectl apply -f web.yaml
