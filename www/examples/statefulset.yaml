title: A StatefulSet update
nodes: 3
files:
  db.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 4
      serviceName: db
      updateStrategy:
        rollingUpdate:
          partition: 0 # ordinals below this stay as they are
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: db:v2
            readinessProbe:
              tcpSocket: {port: 5432}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
            volumeMounts:
            - {name: data, mountPath: /data}
      volumeClaimTemplates:
      - metadata:
          name: data
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
  running.yaml: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      replicas: 4
      serviceName: db
      updateStrategy:
        rollingUpdate:
          partition: 0 # ordinals below this stay as they are
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: db:v1
            readinessProbe:
              tcpSocket: {port: 5432}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
            volumeMounts:
            - {name: data, mountPath: /data}
      volumeClaimTemplates:
      - metadata:
          name: data
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
setup: |
  kubectl apply -f running.yaml
  sleep 1h # or raising minReadySeconds would find the running pods too young
script: |
  kubectl apply -f db.yaml
