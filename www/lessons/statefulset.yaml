title: StatefulSet order and partition
lesson:
  intro: >-
    A StatefulSet's pods have numbers, and each keeps its name and its volume when it is replaced. This one has
    {replicas} pods, and a `partition` of {partition}.
  controls: [partition]
  predict:
    question: Which pods get v2?
    options:
    - text: All of them
      when: [updated == replicas]
    - text: db-0 and db-1
      when: [updated == 2, partition < 2]
    - text: db-3, then db-2
      when: [updated == 2, partition == 2]
    why: Updates run from the highest ordinal down, and stop at the partition.
  beats:
  - at: delete
    text: "The highest ordinal goes first. There is no surge: the new pod needs the old one's name and volume."
  - at: create
    text: The same name and the same claim, in a new pod.
  - at: wait last
    when: [partition > 0]
    text: The partition holds the rest on v1. That makes it a canary for stateful apps.
  challenge:
    task: Update every pod except db-0. You can drag the divider.
    goals:
    - text: All but one pod are updated
      when: [updated == 3]
    hints:
    - Ordinals below the partition stay as they are.
    solution:
      set: partition=1
    done: Lower it to 0 to finish. Kubernetes 1.34 updates one pod at a time, and drops `maxUnavailable` here.
  commands: |
    kubectl patch statefulset db -p '{"spec":{"updateStrategy":{"rollingUpdate":{"partition":0}}}}'
files:
  db.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 4
      updateStrategy:
        rollingUpdate:
          partition: 2
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          containers:
          - name: app
            image: db:v2
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
      volumeClaimTemplates:
      - metadata: {name: data}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
  running.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 4
      updateStrategy:
        rollingUpdate:
          partition: 2
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          containers:
          - name: app
            image: db:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
      volumeClaimTemplates:
      - metadata: {name: data}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
setup: |
  kubectl apply -f running.yaml
script: |
  kubectl apply -f db.yaml
