title: History and undo
lesson:
  intro: v2 never becomes Ready, so you undo. A colleague, seeing the same alert, undoes too.
  controls: [terminal]
  predict:
    question: Which version is wanted after two undos?
    options:
    - text: "v1: the second undo has nothing to do"
      when: [image == web:v1]
    - text: "v2: the broken one is back"
      when: [image == web:v2]
    why: >-
      Undo goes to the previous revision, whether or not that ever worked. The first undo made v2 the previous
      one.
  beats:
  - at: revision
    text: >-
      Undo makes no new ReplicaSet. It reuses revision 1's, and gives it the next number. Look at the History tab.
  - at: revision 2
    text: The second undo went to the second-highest number, which is the broken version.
  challenge:
    task: Return to v1, in a way that is safe to repeat.
    goals:
    - text: v1 is wanted, and the rollout completes
      when: [image == web:v1, outcome == complete, replicas >= 3]
    - text: It took no further plain undo, which a colleague could reverse by repeating it
      when: [plainUndos <= 2]
    hints:
    - "`kubectl rollout history deployment/web` lists the numbers."
    - Use `--to-revision=3`, or apply `running.yaml` again.
    solution:
      at: 45
      run: |
        kubectl apply -f running.yaml
    done: >-
      You named the version that you want, so a repeat can't bring v2 back. Your files are another matter: the next
      apply of web.yaml would, until that file is reverted too.
  commands: |
    kubectl rollout history deployment/web
    kubectl rollout undo deployment/web --to-revision=3
images:
  web:v2: {fault: never-ready}
files:
  web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      progressDeadlineSeconds: 60
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: web:v2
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
      replicas: 3
      progressDeadlineSeconds: 60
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
  kubectl apply -f web.yaml
  sleep 15
  kubectl rollout undo deployment/web
  sleep 15
  kubectl rollout undo deployment/web
