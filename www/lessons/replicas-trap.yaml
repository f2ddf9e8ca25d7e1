title: The replicas trap
lesson:
  intro: >-
    {if replicasInFile == none}The file no longer has `replicas`.{else}The file says `replicas:
    {replicasInFile}`.{end} Under load, an autoscaler has taken the Deployment to 8. Now you apply the file with a
    new image.
  controls: [editor, terminal]
  predict:
    question: How many pods are available at the worst moment?
    options:
    - text: All 8, less the rollout's budget
      when: [fewestAvailable >= 6]
    - text: 2, as the file says
      when: [fewestAvailable == 2, replicasInFile == 2]
    why: Apply sets every field that the file has. The autoscaler recovers, but only over its next rounds.
  beats:
  - at: shrink
    when: [replicasInFile <= 4]
    text: The apply set `replicas` back to what the file says, and most of the busy pods are going.
  - at: autoscale
    when: [fewestAvailable < 6]
    text: The autoscaler has noticed. It may at most double the count in each round of 15 s.
  challenge:
    task: Apply the new image without the drop.
    goals:
    - text: At least 6 pods stay available
      when: [fewestAvailable >= 6]
    - text: v2 is rolled out
      when: [image == web:v2, outcome == complete]
    - text: The count is left to the autoscaler, with no `replicas` in web.yaml or in what was last applied
      when: [autoscalers == 1, replicasInFile == none, replicasLastApplied == none]
    hints:
    - "Delete the `replicas` line in web.yaml. Now it drops to 1: apply removes a field that has left the file, and the default takes over."
    - In the Script tab, put `kubectl apply set-last-applied -f web.yaml` before the apply.
    solution:
      fields: {spec.replicas: null}
      first: kubectl apply set-last-applied -f web.yaml
    done: With the field in neither the file nor the last-applied annotation, apply leaves the count alone.
  commands: |
    kubectl apply view-last-applied deployment/web
    kubectl apply edit-last-applied deployment/web
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: web:v2
            resources:
              requests: {cpu: 500m}
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
  running.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: web:v1
            resources:
              requests: {cpu: 500m}
            readinessProbe:
              httpGet: {path: /, port: 80}
              periodSeconds: 2
            lifecycle:
              preStop:
                sleep: {seconds: 2}
setup: |
  kubectl apply -f running.yaml
  kubectl expose deployment web --port=80
  kubectl autoscale deployment web --min=2 --max=8 --cpu=50%
  sim load deployment/web 2
script: |
  kubectl apply -f web.yaml
