//! Builds scenarios from short descriptions. Only this file knows how the engine is called.

use rollout::api::{Json, Kind, merge};
use rollout::insight::{Analysis, Story, Summary};
use rollout::kubectl::FULL;
use rollout::model::random::mix;
use rollout::scenario::Scenario;
use rollout::yaml;
use serde_json::Value;
use std::rc::Rc;

pub const PROBE: &str =
    "readinessProbe: {httpGet: {port: 80}, periodSeconds: 1, failureThreshold: 1}";
pub const SURGE_ONLY: &str = "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}";

pub fn value(text: &str) -> Value {
    yaml::documents(text)
        .pop()
        .map_or(Value::Null, |document| document.root.unwrap().value())
}

/// A workload called `web` that runs v1 and is given v2 at 0 s.
#[derive(Clone)]
pub struct Case {
    running: Value,
    next: Value,
    keys: String,
    before: String,
    after: String,
    script: String,
}

pub fn workload(kind: &str, replicas: u32) -> Case {
    let doc = |tag: &str| {
        let mut doc = value(&format!(
            "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: web}}, spec: {{selector: {{matchLabels: {{app: web}}}}, \
             template: {{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{{name: app, image: 'web:{tag}'}}]}}}}}}}}"
        ));
        if kind != "DaemonSet" {
            doc.put("spec.replicas", replicas);
        }
        doc
    };
    let keys = if kind == "DaemonSet" {
        format!("nodes: {replicas}\n")
    } else {
        String::new()
    };
    Case {
        running: doc("v1"),
        next: doc("v2"),
        keys,
        before: String::new(),
        after: String::new(),
        script: "kubectl apply -f web.yaml".into(),
    }
}

pub fn web(replicas: u32) -> Case {
    workload("Deployment", replicas)
}

impl Case {
    fn patched(doc: &Value, patch: &str) -> Value {
        merge::strategic(&Kind::named(doc.text("kind")), doc, &value(patch))
    }

    /// Fields of both manifests' `spec`, in flow style.
    pub fn spec(self, fields: &str) -> Self {
        let patch = format!("{{spec: {{{fields}}}}}");
        Self {
            running: Self::patched(&self.running, &patch),
            next: Self::patched(&self.next, &patch),
            ..self
        }
    }

    pub fn pod(self, fields: &str) -> Self {
        self.spec(&format!("template: {{spec: {{{fields}}}}}"))
    }

    pub fn app(self, fields: &str) -> Self {
        self.pod(&format!("containers: [{{name: app, {fields}}}]"))
    }

    pub fn next_pod(self, fields: &str) -> Self {
        Self {
            next: Self::patched(
                &self.next,
                &format!("{{spec: {{template: {{spec: {{{fields}}}}}}}}}"),
            ),
            ..self
        }
    }

    /// A line of the scenario itself.
    pub fn with(self, line: &str) -> Self {
        Self {
            keys: format!("{}{line}\n", self.keys),
            ..self
        }
    }

    pub fn new_version(self, behaviour: &str) -> Self {
        self.with(&format!("versions: {{web.yaml: {{{behaviour}}}}}"))
    }

    pub fn before(self, lines: &str) -> Self {
        Self {
            before: format!("{}{lines}\n", self.before),
            ..self
        }
    }

    pub fn after_setup(self, lines: &str) -> Self {
        Self {
            after: format!("{}{lines}\n", self.after),
            ..self
        }
    }

    pub fn script(self, lines: &str) -> Self {
        Self {
            script: lines.to_owned(),
            ..self
        }
    }

    pub fn scenario(&self) -> Scenario {
        let mut scenario = Scenario::read("test", &format!("{}script: ''", self.keys)).unwrap();
        scenario.set_file("running.yaml", yaml::to_text(&self.running));
        scenario.set_file("web.yaml", yaml::to_text(&self.next));
        (scenario.setup, scenario.script) = (
            format!(
                "{}kubectl apply -f running.yaml\n{}",
                self.before, self.after
            ),
            self.script.clone(),
        );
        scenario
    }

    pub fn story(&self) -> Rc<Story> {
        story(self.scenario())
    }

    pub fn summary(&self) -> Summary {
        summary(&self.story())
    }

    /// What the script prints, errors included.
    pub fn output(&self) -> String {
        self.story()
            .run()
            .lines
            .iter()
            .map(|line| format!("{}{}", line.out.stdout, line.out.stderr))
            .collect()
    }
}

pub fn story(scenario: Scenario) -> Rc<Story> {
    Rc::new(Story::new(Rc::new(Analysis::new(scenario, &FULL)), None))
}

pub fn summary(story: &Story) -> Summary {
    story.analysis.summary(story.workload.unwrap())
}

/// The seconds at which steps of a kind happen.
pub fn times(story: &Story, kind: &str) -> Vec<u64> {
    let steps = (0..story.steps.len()).filter(|step| story.sentence(*step).kind == kind);
    steps
        .map(|step| (story.steps[step].at - story.run().origin) / 1000)
        .collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = mix(self.0, 1);
        self.0 % bound
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u64) as usize]
    }

    /// A workload of any kind, with any strategy and fault, and a script of anything.
    pub fn case(&mut self) -> Case {
        let kind = self.pick(&["Deployment", "Deployment", "StatefulSet", "DaemonSet"]);
        let strategy = match kind {
            "Deployment" => self.pick(&[
                "",
                SURGE_ONLY,
                "strategy: {type: Recreate}",
                "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 40%}}",
            ]),
            "StatefulSet" => self.pick(&[
                "",
                "podManagementPolicy: Parallel",
                "updateStrategy: {rollingUpdate: {partition: 2}}",
                "updateStrategy: {type: OnDelete}",
            ]),
            _ => self.pick(&[
                "",
                "updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}",
                "updateStrategy: {type: OnDelete}",
            ]),
        };
        let fault = self.pick(&[
            "none",
            "none",
            "none",
            "image-pull",
            "never-ready",
            "unready",
            "crash",
            "flapping",
            "hang",
            "ignore-sigterm",
        ]);
        let (target, mut script) = (
            format!("{}/web", kind.to_lowercase()),
            "kubectl apply -f web.yaml\n".to_owned(),
        );
        for _ in 0..self.below(6) {
            let (pod, node) = (
                format!(
                    "$(sim pod {target} {} {})",
                    1 + self.below(2),
                    1 + self.below(3)
                ),
                1 + self.below(3),
            );
            let lines = [
                format!("kubectl set image {target} app=web:v{}", 1 + self.below(4)),
                format!("kubectl scale {target} --replicas={}", self.below(9)),
                format!(
                    "kubectl rollout {} {target}",
                    self.pick(&["undo", "pause", "resume", "restart", "status --timeout=20s"])
                ),
                format!(
                    "kubectl delete pod {pod} {}",
                    self.pick(&["--wait=false", "--force", "--timeout=40s"])
                ),
                format!("kubectl label pod {pod} app=other --overwrite"),
                format!("sim {} {pod}", self.pick(&["crash", "unready", "ready"])),
                format!(
                    "{} node-{node}",
                    self.pick(&[
                        "sim lose-node",
                        "sim restore-node",
                        "kubectl cordon",
                        "kubectl delete node",
                        "kubectl drain --ignore-daemonsets --force --timeout=30s"
                    ])
                ),
                format!(
                    "kubectl delete {target} --cascade={} && kubectl apply -f running.yaml",
                    self.pick(&["orphan", "background"])
                ),
            ];
            script += &format!(
                "sleep {}\n{}\n",
                self.below(12),
                lines[self.below(8) as usize]
            );
        }
        let case = workload(kind, 1 + self.below(7) as u32)
            .spec(strategy)
            .spec(&format!("minReadySeconds: {}", self.pick(&[0, 0, 4])));
        let case = case.app(self.pick(&[
            "",
            PROBE,
            "livenessProbe: {httpGet: {port: 80}, periodSeconds: 3}",
            "lifecycle: {preStop: {sleep: {seconds: 3}}}",
        ]));
        let timings = format!(
            "images: {{'*': {{pullSeconds: {}, bootSeconds: {}, stopSeconds: {}}}}}",
            self.below(5),
            self.below(5),
            self.below(8)
        );
        let case = case.with(&timings).with(&format!(
            "traffic: {{routeDelaySeconds: {}}}",
            self.below(4)
        ));
        case.new_version(&format!(
            "fault: {fault}, afterSeconds: {}, faultPercent: {}",
            self.below(15),
            self.pick(&[100, 50])
        ))
        .script(&script)
    }
}
