//! The shell, and the verbs that no recording covers.

use crate::support::*;
use expect_test::expect;
use rollout::kubectl::{CORE, FULL, completions, is_verb, shell};
use rollout::scenario::Run;

fn run(script: &str) -> String {
    web(3)
        .app("readinessProbe: {httpGet: {port: 80}, periodSeconds: 5, failureThreshold: 1}")
        .script(script)
        .output()
}

#[test]
fn describe_is_laid_out_as_kubectl_does_it() {
    expect![[r#"
        deployment.apps/web image updated
        Name:                   web
        Namespace:              default
        CreationTimestamp:      Mon, 01 Sep 2025 09:00:00 +0000
        Labels:                 <none>
        Annotations:            deployment.kubernetes.io/revision: 2
        Selector:               app=web
        Replicas:               3 desired | 3 updated | 3 total | 3 available | 0 unavailable
        StrategyType:           RollingUpdate
        MinReadySeconds:        0
        RollingUpdateStrategy:  25% max unavailable, 25% max surge
        Pod Template:
          Labels:  app=web
          Containers:
           app:
            Image:         web:v2
            Port:          <none>
            Host Port:     <none>
            Readiness:     http-get http://:80/ delay=0s timeout=1s period=5s #success=1 #failure=1
            Environment:   <none>
            Mounts:        <none>
          Volumes:         <none>
          Node-Selectors:  <none>
          Tolerations:     <none>
        Conditions:
          Type           Status  Reason
          ----           ------  ------
          Available      True    MinimumReplicasAvailable
          Progressing    True    NewReplicaSetAvailable
        OldReplicaSets:  web-57559fc896 (0/0 replicas created)
        NewReplicaSet:   web-6b78884788 (3/3 replicas created)
        Events:
          Type    Reason             Age   From                   Message
          ----    ------             ----  ----                   -------
          Normal  ScalingReplicaSet  39s   deployment-controller  Scaled up replica set web-57559fc896 from 0 to 3
          Normal  ScalingReplicaSet  30s   deployment-controller  Scaled up replica set web-6b78884788 from 0 to 1
          Normal  ScalingReplicaSet  22s   deployment-controller  Scaled down replica set web-57559fc896 from 3 to 2
          Normal  ScalingReplicaSet  22s   deployment-controller  Scaled up replica set web-6b78884788 from 1 to 2
          Normal  ScalingReplicaSet  14s   deployment-controller  Scaled down replica set web-57559fc896 from 2 to 1
          Normal  ScalingReplicaSet  14s   deployment-controller  Scaled up replica set web-6b78884788 from 2 to 3
          Normal  ScalingReplicaSet  6s    deployment-controller  Scaled down replica set web-57559fc896 from 1 to 0
    "#]]
    .assert_eq(&run("kubectl set image deploy/web app=web:v2\nsleep 30\nk describe deploy web"));
}

#[test]
fn get_has_its_tables() {
    let script = "kubectl expose deploy web --port=80 --type=LoadBalancer\n\
        kubectl get all\n\
        kubectl get deploy,rs -o wide --show-labels\n\
        kubectl get po -A -l 'app in (web)' -o wide | head -2";
    expect![[r#"
        service/web exposed
        NAME                       READY   STATUS    RESTARTS   AGE
        pod/web-57559fc896-9vb72   1/1     Running   0          9s
        pod/web-57559fc896-jgfkb   1/1     Running   0          9s
        pod/web-57559fc896-vnttn   1/1     Running   0          9s

        NAME                 TYPE           CLUSTER-IP   EXTERNAL-IP    PORT(S)        AGE
        service/kubernetes   ClusterIP      10.96.0.1    <none>         443/TCP        9s
        service/web          LoadBalancer   10.96.1.15   203.0.113.15   80:30958/TCP   0s

        NAME                  READY   UP-TO-DATE   AVAILABLE   AGE
        deployment.apps/web   3/3     3            3           9s

        NAME                             DESIRED   CURRENT   READY   AGE
        replicaset.apps/web-57559fc896   3         3         3       9s
        NAME                  READY   UP-TO-DATE   AVAILABLE   AGE   CONTAINERS   IMAGES   SELECTOR   LABELS
        deployment.apps/web   3/3     3            3           9s    app          web:v1   app=web    <none>

        NAME                             DESIRED   CURRENT   READY   AGE   CONTAINERS   IMAGES   SELECTOR                               LABELS
        replicaset.apps/web-57559fc896   3         3         3       9s    app          web:v1   app=web,pod-template-hash=57559fc896   app=web,pod-template-hash=57559fc896
        NAMESPACE   NAME                   READY   STATUS    RESTARTS   AGE   IP           NODE     NOMINATED NODE   READINESS GATES
        default     web-57559fc896-9vb72   1/1     Running   0          9s    10.244.0.1   node-1   <none>           <none>
    "#]]
    .assert_eq(&run(script));
}

#[test]
fn get_has_its_formats() {
    let filtered = r#"{.status.conditions[?(@.type=="Available")].reason}"#;
    let script = format!("kubectl get deploy web -o jsonpath='{filtered}'");
    assert_eq!(run(&script), "MinimumReplicasAvailable");

    let ranged = r#"{range .items[*]}{.spec.containers[-1].image}{"\n"}{end}"#;
    let script = format!("kubectl get pods -o jsonpath='{ranged}' | sort | uniq -c");
    assert_eq!(run(&script), "      3 web:v1\n");

    assert_eq!(
        run("kubectl get deploy -o custom-columns=N:.metadata.name,R:.spec.replicas"),
        "N     R\nweb   3\n"
    );
}

#[test]
fn the_shell_does_what_tutorials_need() {
    let script = r#"
kubectl create deployment demo --image=demo:1 --dry-run=client -o yaml > demo.yaml # a comment
cat demo.yaml | grep -A1 containers
kubectl apply \
  -f demo.yaml
N=$(kubectl get deploy -o name | wc -l)
cat <<EOF | kubectl apply -f -
apiVersion: v1
kind: ConfigMap
metadata:
  name: has-$N
EOF
kubectl get nope 2>/dev/null || echo "fell back""#;

    expect![[r#"
              containers:
              - image: demo:1
        deployment.apps/demo created
        configmap/has-2 created
        fell back
    "#]]
    .assert_eq(&run(script.trim_start()));
}

#[test]
fn waiting_commands_advance_the_clock() {
    let ends = |script: &str| {
        let story = web(3).script(script).story();
        (story.run().lines.last().unwrap().ended - story.run().origin) / 1000
    };
    assert_eq!(
        ends("kubectl apply -f web.yaml\nkubectl rollout status deploy/web"),
        9
    );
    assert_eq!(
        ends("kubectl apply -f web.yaml\nkubectl rollout status deploy/web --timeout=4s"),
        4
    );
    assert_eq!(ends("kubectl delete pods -l app=web"), 2);
    assert_eq!(
        ends(
            "kubectl scale deploy/web --replicas=4\n\
         kubectl wait --for=condition=Ready pods --all"
        ),
        3
    );
    assert_eq!(
        ends(
            "kubectl apply -f web.yaml\n\
         kubectl wait deploy/web --for=jsonpath='{.status.updatedReplicas}'=2"
        ),
        3
    );
    assert_has(
        &run("kubectl apply -f web.yaml\nkubectl rollout status deploy/web"),
        &[
            "1 out of 3 new",
            "2 out of 3 new",
            "1 old replicas are pending",
            "successfully rolled out",
        ],
    );
}

#[test]
fn patches_merge_in_their_three_ways() {
    let after = |patch: &str| {
        run(&format!(
            "kubectl patch deploy web {patch} > /dev/null\n\
         kubectl get deploy web -o jsonpath='{{.spec.template.spec.containers[*].name}}'"
        ))
    };

    let sidecar =
        r#"-p '{"spec":{"template":{"spec":{"containers":[{"name":"log","image":"l"}]}}}}'"#;
    assert_eq!(after(sidecar), "log app");
    assert_eq!(after(&format!("--type merge {sidecar}")), "log");

    let path = "/spec/template/spec/containers/-";
    let add =
        serde_json::json!([{"op": "add", "path": path, "value": {"name": "z", "image": "l"}}]);
    assert_eq!(after(&format!("--type json -p '{add}'")), "app z");
}

#[test]
fn the_other_verbs_answer() {
    assert_has(
        &run("kubectl set resources deploy/web --requests=cpu=0.5\n\
         kubectl get deploy web -o yaml"),
        &["resource requirements updated", "cpu: 500m"],
    );
    assert_has(
        &run("kubectl replace --force -f web.yaml\nkubectl rollout history deploy/web"),
        &["deleted from default", "replaced", "1         <none>"],
    );
    assert_has(
        &run("kubectl apply view-last-applied deploy web"),
        &["annotations: {}", "image: web:v1"],
    );
    assert_has(
        &run("kubectl logs deploy/web --all-pods --all-containers"),
        &["/app] [simulated] starting web:v1"],
    );
    assert_has(
        &run("kubectl create ns shop\n\
         kubectl -n shop apply -f web.yaml\n\
         kubectl get deploy -A\n\
         kubectl delete ns shop\n\
         kubectl get rs -n shop"),
        &["shop        web", "No resources found in shop"],
    );
    assert_has(
        &run("kubectl delete deploy web --cascade=orphan\n\
         kubectl apply -f running.yaml\n\
         kubectl get deploy"),
        &["web    3/3"],
    );
    assert_has(
        &run(
            "echo '{apiVersion: x.example/v1, kind: Widget, metadata: {name: w}}' \
             | kubectl apply -f -\n\
         kubectl get widgets",
        ),
        &["widget.x.example/w created", "\nw  "],
    );
}

#[test]
fn what_is_unsupported_says_so_and_names_what_is() {
    assert_has(
        &run("kubectl exec web -- sh"),
        &["`kubectl exec` is not supported", "rollout"],
    );
    assert_has(
        &run("kubectl rollout undoo deploy/web"),
        &["Did you mean `undo`"],
    );
    assert_has(
        &run("kubectl apply --server-side -f web.yaml"),
        &["--server-side is not supported", "--dry-run"],
    );
    assert_has(
        &run("kubectl create secret generic x"),
        &["`kubectl create secret` is not supported", "deployment"],
    );
    assert_has(
        &run("kubectl get pods -o table"),
        &["not supported", "jsonpath"],
    );
    assert_has(&run("kubectl patch deploy web -p ‘{}’"), &["curly quotes"]);
}

#[test]
fn a_refused_write_changes_nothing() {
    assert_has(
        &run(
            "kubectl patch deploy web -p '{\"spec\":{\"replicas\":9,\"minReadySeconds\":-1}}'\n\
         kubectl get deploy",
        ),
        &["spec.minReadySeconds: Invalid value: -1", "3/3"],
    );
}

#[test]
fn tab_completes_verbs_flags_and_names() {
    let story = web(1).story();
    let complete = |line: &str| completions(story.run().cluster(), &story.run().last.env, line);
    assert_eq!(complete("k rollout st"), ["status"]);
    assert_eq!(complete("kubectl rollout undo deploy/"), ["deploy/web"]);
    assert_eq!(complete("kubectl scale deploy/web --rep"), ["--replicas"]);
    assert_eq!(complete("kubectl apply -f w"), ["web.yaml"]);
    assert_eq!(complete("kubectl scale "), ["deployment/web"]);
    assert_eq!(complete("kubectl get dep"), ["deployments"]);
    assert_eq!(complete("kubectl get deploy "), ["web"]);
    assert_eq!(complete("kubectl drain node-1"), ["node-1"]);
    assert!(complete("kubectl create namespace ").is_empty());
}

#[test]
fn the_last_exit_code_is_at_hand() {
    let case = web(1).new_version("fault: image-pull");
    let script = "kubectl get pod nope; echo a$?\n\
         echo b$?\n\
         kubectl apply -f web.yaml\n\
         kubectl rollout status deploy/web\n\
         echo c$?";
    assert_has(&case.script(script).output(), &["a1", "b0", "c1"]);
}

#[test]
fn the_go_templates_of_tutorials_work() {
    let script = "kubectl get deploy web -o go-template='{{.spec.strategy.type}}{{\"!\\n\"}}'\n\
        kubectl get deploy web \
        --template '{{range $i, $c := .spec.template.spec.containers}}<{{$c.image}}>{{end}}'\n\
        kubectl get deploy web --template '{{if .spec}}'";
    assert_has(
        &web(1).script(script).output(),
        &[
            "RollingUpdate!\n",
            "<web:v1>",
            "{{if .spec}} is not supported",
        ],
    );
}

#[test]
fn an_unsupported_kind_to_create_is_named_rather_than_its_flag() {
    let output = web(1)
        .script("kubectl create job j --image=x\nkubectl create cm c --from-literal=a=b")
        .output();
    assert_has(
        &output,
        &[
            "`kubectl create job` is not supported",
            "configmap/c created",
        ],
    );
}

#[test]
fn an_autoscaler_is_described() {
    let output = web(2)
        .script("kubectl autoscale deploy web --max=4 --cpu=50%\nkubectl describe hpa")
        .output();
    assert_has(&output, &["Deployment/web", "<unknown> / 50%", "2 current"]);
}

#[test]
fn the_terminal_brings_a_new_workload_on_stage_and_sees_the_others() {
    use rollout::view::{Session, terminal::Terminal};
    let mut session = Session::new(web(2).scenario(), &FULL, None);
    let mut terminal = Terminal::default();

    terminal.submit(
        &mut session,
        "kubectl create deployment shop --image=shop:v1",
    );
    assert_eq!(session.focus().unwrap().name, "shop");
    session.go_to(usize::MAX);
    terminal.submit(
        &mut session,
        "kubectl rollout status deploy/web\nsleep 60\nkubectl get deploy web",
    );
    let printed: String = terminal
        .entries
        .iter()
        .map(|entry| entry.out.stdout.as_str())
        .collect();
    assert_has(
        &printed,
        &["successfully rolled out", "2/2     2            2"],
    );
}

#[test]
fn how_an_error_is_printed_does_not_depend_on_a_name_in_it() {
    assert_eq!(run("cat errors.log"), "error: errors.log: no such file\n");
    assert_eq!(
        run("kubectl create deployment web --image=web:v1"),
        "error: failed to create deployment: deployments.apps \"web\" already exists\n"
    );
}

#[test]
fn a_plain_sleep_is_alone_literal_and_in_the_foreground() {
    let sleep = |line: &str| shell::parse(line)[0].plain_sleep();
    assert_eq!(sleep("sleep 1.5"), Some(1500));
    assert_eq!(sleep("$ sleep\t'2m' # wait"), Some(120_000));

    for line in [
        "sleep 1 &",
        "sleep 1; ls",
        "sleep $N",
        "sleep 1 > f",
        "sleep soon",
        "echo 1",
    ] {
        assert_eq!(sleep(line), None, "{line}");
    }
}

#[test]
fn a_verb_is_recognised_by_whole_words() {
    let is = |line: &str| is_verb(&line.split(' ').map(str::to_owned).collect::<Vec<_>>());
    assert!(is("kubectl get pods"));
    assert!(is("kubectl -n shop rollout undo deploy/web"));
    assert!(!is("kubectl getter pods"));
}

#[test]
fn the_core_toolbox_says_when_it_is_not_enough() {
    let needs_more =
        |line: &str| Run::new(web(1).script(line).scenario(), &CORE).needs_full_toolbox();
    assert!(needs_more("kubectl get pods"));
    assert!(needs_more("echo hello"));
    assert!(needs_more("kubectl patch deploy/web --type=json -p []"));
    assert!(needs_more("kubectl apply -f web.yaml -o yaml"));
    assert!(needs_more("kubectl apply view-last-applied deploy/web"));
    assert!(!needs_more("kubectl scale deploy/nope --replicas=1"));
}
