title: OnDelete
lesson:
  intro: >-
    Some apps must be updated in an order that only you know, such as followers before the leader. With OnDelete,
    the order is yours.
  controls: [terminal]
  predict:
    question: You apply v2. How many pods are replaced?
    options:
    - text: All, one at a time
      when: [updated == replicas]
    - text: One, as a canary
      when: [updated == 1]
    - text: None
      when: [updated == 0]
    why: The new template is recorded, and used for any pod that is created from now on, even after an accident.
  beats:
  - at: wait
    text: The controller has the new revision, and waits. The marked pods are outdated.
  challenge:
    task: Update all the pods. A click on a marked pod deletes it.
    goals:
    - text: All 3 pods run v2
      when: [image == db:v2, updated == replicas, available >= 3]
    - text: At least 2 stay available
      when: [fewestAvailable >= 2]
    - text: The order stays yours
      when: [strategy == OnDelete]
    hints:
    - Wait until each pod is Available before you delete the next.
    solution:
      at: 2
      run: |
        kubectl delete pod db-1
        sleep 10
        kubectl delete pod db-2
        sleep 10
        kubectl delete pod db-0
    done: Nothing would have stopped you from deleting all of them at once.
  commands: |
    kubectl get pods -L controller-revision-hash
    kubectl delete pod db-1
files:
  db.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 3
      updateStrategy:
        type: OnDelete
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
      replicas: 3
      updateStrategy:
        type: OnDelete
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
