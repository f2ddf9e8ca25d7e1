//! Cases made from a number: any kind and strategy, then updates, faults, scaling and undos at random.

use rollout::model::random::mix;
use rollout::scenario::Scenario;

const IMAGES: &str = "\
images:
  '*': {pullSeconds: 5, bootSeconds: 0, stopSeconds: 5}
  web:slow: {pullSeconds: 10, stopSeconds: 10}
  web:missing: {fault: image-pull}
  web:unwell: {fault: never-ready}
  web:fading: {fault: unready, afterSeconds: 10}
";

pub fn scenario(seed: u64) -> Scenario {
    let mut draws = 0;
    let mut pick = |options: &str| {
        let options: Vec<&str> = options.split('|').collect();
        draws += 1;
        options[(mix(seed, draws) % options.len() as u64) as usize].to_owned()
    };
    let kind = ["Deployment", "StatefulSet", "Deployment", "DaemonSet"][seed as usize % 4];
    let (target, replicas) = (format!("{}/web", kind.to_lowercase()), pick("2|3|4|5|6"));
    let (fields, mut verbs) = match kind {
        "Deployment" => {
            let budget = pick(
                "maxSurge: 1, maxUnavailable: 0|maxSurge: 0, maxUnavailable: 1|maxSurge: 50%, maxUnavailable: 34%|maxSurge: 2, maxUnavailable: 2",
            );
            let strategy = pick(&format!(
                "rollingUpdate: {{{budget}}}|rollingUpdate: {{{budget}}}|type: Recreate|"
            ));
            let timing = format!(
                "minReadySeconds: {}\n  progressDeadlineSeconds: {}",
                pick("0|0|5"),
                pick("600|20")
            );
            (
                format!("replicas: {replicas}\n  strategy: {{{strategy}}}\n  {timing}"),
                "scale|scale|pause|resume|".to_owned(),
            )
        }
        "StatefulSet" => {
            let (policy, strategy) = (
                pick("OrderedReady|Parallel"),
                pick("||rollingUpdate: {partition: 1}|type: OnDelete"),
            );
            (
                format!(
                    "replicas: {replicas}\n  podManagementPolicy: {policy}\n  updateStrategy: {{{strategy}}}"
                ),
                "scale|scale|delete|".to_owned(),
            )
        }
        _ => {
            let strategy = pick(
                "|rollingUpdate: {maxUnavailable: 50%}|rollingUpdate: {maxSurge: 1, maxUnavailable: 0}|rollingUpdate: {maxSurge: 60%, maxUnavailable: 0}",
            );
            (format!("updateStrategy: {{{strategy}}}"), String::new())
        }
    };
    verbs += "update|update|break|undo|restart";
    let nodes = if kind == "DaemonSet" { 3 } else { 1 };
    let keys = format!(
        "title: Seeded updates, faults, scaling and undos of a {kind}\nnodes: {nodes}\n{IMAGES}"
    );
    let mut scenario = Scenario::read("seeded", &keys).expect("the keys are valid");
    scenario.set_file(
        "web.yaml",
        format!(
            "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: web}}\nspec:\n  {fields}\n  selector: {{matchLabels: {{app: web}}}}\n  \
             template:\n    metadata: {{labels: {{app: web}}}}\n    spec:\n      containers:\n      - name: app\n        image: web:v1\n        \
             readinessProbe: {{httpGet: {{port: 80}}, periodSeconds: 5, failureThreshold: {}}}\n",
            pick("1|2")
        ),
    );
    scenario.script = format!("kubectl apply -f web.yaml\nsleep {}\n", pick("10|15"));
    for verb in ["update".to_owned()]
        .into_iter()
        .chain((0..4).map(|_| pick(&verbs)))
        .collect::<Vec<_>>()
    {
        let line = match verb.as_str() {
            "update" => format!("set image {target} app=web:{}", pick("v2|v3|slow")),
            "break" => format!(
                "set image {target} app=web:{}",
                pick("missing|unwell|fading")
            ),
            "scale" => format!("scale {target} --replicas={}", pick("0|1|3|4|7")),
            "delete" => format!("delete pod web-{} --wait=false", pick("0|1")),
            verb => format!("rollout {verb} {target}"),
        };
        scenario.script += &format!("kubectl {line}\nsleep {}\n", pick("5|5|10|15"));
    }
    scenario.script += &format!(
        "kubectl rollout status {target} --watch=false\nkubectl rollout history {target}\n"
    );
    scenario
}
