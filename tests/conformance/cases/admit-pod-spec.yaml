title: Pod specs that the API server refuses
nodes: 1
files:
  long-port-name.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            ports: [{name: a-very-long-port-name, containerPort: 80}]
  same-port-name.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]
  quoted-port.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            readinessProbe: {httpGet: {port: "8080"}}
  value-and-source.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  exists-with-value.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{key: a, operator: Exists, value: b}]
          containers:
          - name: app
            image: web:v1
  no-key.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{effect: NoSchedule}]
          containers:
          - name: app
            image: web:v1
  effect.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{key: a, effect: Noschedule}]
          containers:
          - name: app
            image: web:v1
  operator.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Equals, values: [b]}]}]}}}
          containers:
          - name: app
            image: web:v1
  weight.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 200, podAffinityTerm: {topologyKey: a}}]}}
          containers:
          - name: app
            image: web:v1
  host-network.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          hostNetwork: true
          containers:
          - name: app
            image: web:v1
            ports: [{containerPort: 80, hostPort: 81}]
  gpu.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
          - name: app
            image: web:v1
            resources: {requests: {nvidia.com/gpu: 1}}
  same-volume.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          volumes: [{name: a, emptyDir: {}}, {name: a, emptyDir: {}}]
          containers:
          - name: app
            image: web:v1
  same-mount.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}]
          containers:
          - name: app
            image: web:v1
            volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /a}]
  two-sources.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          volumes: [{name: a, emptyDir: {}, configMap: {name: c}}]
          containers:
          - name: app
            image: web:v1
  dns.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          dnsPolicy: None
          containers:
          - name: app
            image: web:v1
  fine.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          tolerations: [{operator: Exists}, {key: a, value: b}]
          containers:
          - name: app
            image: web:v1
            ports: [{name: 9p, containerPort: 80}, {containerPort: 81}, {containerPort: 82}]
script: |
  kubectl apply -f long-port-name.yaml
  kubectl apply -f same-port-name.yaml
  kubectl apply -f quoted-port.yaml
  kubectl apply -f value-and-source.yaml
  kubectl apply -f exists-with-value.yaml
  kubectl apply -f no-key.yaml
  kubectl apply -f effect.yaml
  kubectl apply -f operator.yaml
  kubectl apply -f weight.yaml
  kubectl apply -f host-network.yaml
  kubectl apply -f gpu.yaml
  kubectl apply -f same-volume.yaml
  kubectl apply -f same-mount.yaml
  kubectl apply -f two-sources.yaml
  kubectl apply -f dns.yaml
  kubectl apply -f fine.yaml
