title: Incident 3, the pod that never starts
lesson:
  incident: true
  intro: >-
    A small app with one replica was installed without trouble. Its first update has hung, with the new pod in
    ContainerCreating.
  controls: [terminal]
  challenge:
    task: Find the cause with kubectl, and fix it.
    goals:
    - text: v2 is fully rolled out
      when: [image == web:v2, outcome == complete]
    hints:
    - "`kubectl get pods -o wide`: which nodes are they on?"
    - "`kubectl describe pods` ends with the events."
    - "The old pod has to go first: `kubectl patch deployment web -p '{\"spec\":{\"strategy\":{\"type\":\"Recreate\",\"rollingUpdate\":null}}}'`"
    solution:
      at: 610
      run: |
        kubectl patch deployment web -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
    done: >-
      A ReadWriteOnce volume attaches to one node. The new pod waited for the volume, and the old pod waited for
      the new one.
  commands: |
    kubectl get pods -o wide
    # Look for “Multi-Attach error”:
    kubectl describe pod NAME
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          volumes:
          - name: data
            persistentVolumeClaim: {claimName: uploads}
          containers:
          - name: app
            image: web:v2
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            volumeMounts:
            - {name: data, mountPath: /data}
  running.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          volumes:
          - name: data
            persistentVolumeClaim: {claimName: uploads}
          containers:
          - name: app
            image: web:v1
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            volumeMounts:
            - {name: data, mountPath: /data}
  claim.yaml: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: uploads
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
setup: |
  kubectl apply -f claim.yaml
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
script: |
  kubectl apply -f web.yaml
