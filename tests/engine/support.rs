//! Builds scenarios from short descriptions. Only this file knows how the engine is called.

use rollout::api::{Json, Kind, SetKind, merge};
use rollout::insight::{Analysis, StepKind, Story, Summary};
use rollout::kubectl::FULL;
use rollout::model::SECOND;
use rollout::model::random::mix;
use rollout::scenario::Scenario;
use rollout::words::narration::{Sentence, sentence};
use rollout::yaml;
use serde_json::{Value, json};
use std::rc::Rc;

pub const PROBE: &str =
    "readinessProbe: {httpGet: {port: 80}, periodSeconds: 1, failureThreshold: 1}";
pub const SURGE_ONLY: &str = "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}";

/// YAML as JSON.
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
    /// The scenario's own keys, as YAML.
    keys: String,
    /// Lines of setup before the running manifest is applied.
    before: String,
    /// Lines of setup after that.
    after: String,
    script: String,
}

/// A DaemonSet gets `replicas` nodes instead.
pub fn workload(kind: &str, replicas: u32) -> Case {
    let case = Case {
        running: manifest(kind, "web:v1"),
        next: manifest(kind, "web:v2"),
        keys: String::new(),
        before: String::new(),
        after: String::new(),
        script: "kubectl apply -f web.yaml".into(),
    };

    if SetKind::named(kind).unwrap().profile().scales {
        case.spec(&format!("replicas: {replicas}"))
    } else {
        case.with(&format!("nodes: {replicas}"))
    }
}

fn manifest(kind: &str, image: &str) -> Value {
    json!({
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": "web"},
        "spec": {
            "selector": {"matchLabels": {"app": "web"}},
            "template": {
                "metadata": {"labels": {"app": "web"}},
                "spec": {"containers": [{"name": "app", "image": image}]},
            },
        },
    })
}

/// A Deployment.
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

    /// Fields of both manifests' pod spec.
    pub fn pod(self, fields: &str) -> Self {
        self.spec(&format!("template: {{spec: {{{fields}}}}}"))
    }

    /// Fields of both manifests' container.
    pub fn app(self, fields: &str) -> Self {
        self.pod(&format!("containers: [{{name: app, {fields}}}]"))
    }

    /// Fields of the pod spec in v2's manifest only.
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

    /// How v2 behaves, such as `fault: crash`.
    pub fn new_version(self, behaviour: &str) -> Self {
        self.with(&format!("versions: {{web.yaml: {{{behaviour}}}}}"))
    }

    /// Lines of setup that run before v1 is applied.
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
        scenario.setup = format!(
            "{}kubectl apply -f running.yaml\n{}",
            self.before, self.after
        );
        scenario.script = self.script.clone();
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
    steps_of(story, kind)
        .map(|step| (story.steps[step].at - story.run().origin) / SECOND)
        .collect()
}

/// What is said at each step of a kind.
pub fn sentences(story: &Story, kind: &str) -> Vec<Sentence> {
    steps_of(story, kind)
        .map(|step| sentence(story, step))
        .collect()
}

/// The steps of the kind that lessons call by this name.
pub fn steps_of(story: &Story, kind: &str) -> impl Iterator<Item = usize> {
    let kind = StepKind::named(kind).expect("a kind of step");
    (0..story.steps.len()).filter(move |step| story.kind(*step) == kind)
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected `{part}` in:\n{text}");
    }
}

/// Seeded choices.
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
        let strategy = self.strategy(kind);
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
        let script = self.script(&format!("{}/web", kind.to_lowercase()));

        let replicas = 1 + self.below(7) as u32;
        let min_ready = self.pick(&[0, 0, 4]);
        let app = self.pick(&[
            "",
            PROBE,
            "livenessProbe: {httpGet: {port: 80}, periodSeconds: 3}",
            "lifecycle: {preStop: {sleep: {seconds: 3}}}",
        ]);
        let timings = self.timings();
        let after = self.below(15);
        let percent = self.pick(&[100, 50]);

        workload(kind, replicas)
            .spec(strategy)
            .spec(&format!("minReadySeconds: {min_ready}"))
            .app(app)
            .with(&timings)
            .new_version(&format!(
                "fault: {fault}, afterSeconds: {after}, faultPercent: {percent}"
            ))
            .script(&script)
    }

    fn strategy(&mut self, kind: &str) -> &'static str {
        match kind {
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
            "DaemonSet" => self.pick(&[
                "",
                "updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}",
                "updateStrategy: {type: OnDelete}",
            ]),
            other => panic!("no strategies are listed for a {other}"),
        }
    }

    fn timings(&mut self) -> String {
        let pull = self.below(5);
        let boot = self.below(5);
        let stop = self.below(8);
        let delay = self.below(4);
        format!(
            "images: {{'*': {{pullSeconds: {pull}, bootSeconds: {boot}, stopSeconds: {stop}}}}}\n\
             traffic: {{routeDelaySeconds: {delay}}}"
        )
    }

    /// Starts the rollout, then does up to five things to it.
    fn script(&mut self, target: &str) -> String {
        let mut script = "kubectl apply -f web.yaml\n".to_owned();
        for _ in 0..self.below(6) {
            let commands = self.commands(target);
            let pause = self.below(12);
            let command = &commands[self.below(commands.len() as u64) as usize];
            script += &format!("sleep {pause}\n{command}\n");
        }
        script
    }

    /// One command of each sort.
    fn commands(&mut self, target: &str) -> Vec<String> {
        let revision = 1 + self.below(2);
        let serial = 1 + self.below(3);
        let pod = format!("$(sim pod {target} {revision} {serial})");
        let node = 1 + self.below(3);
        let tag = 1 + self.below(4);
        let replicas = self.below(9);
        let rollout = self.pick(&["undo", "pause", "resume", "restart", "status --timeout=20s"]);
        let delete_flag = self.pick(&["--wait=false", "--force", "--timeout=40s"]);
        let pod_fault = self.pick(&["crash", "unready", "ready"]);
        let node_command = self.pick(&[
            "sim lose-node",
            "sim restore-node",
            "kubectl cordon",
            "kubectl delete node",
            "kubectl drain --ignore-daemonsets --force --timeout=30s",
        ]);
        let cascade = self.pick(&["orphan", "background"]);

        vec![
            format!("kubectl set image {target} app=web:v{tag}"),
            format!("kubectl scale {target} --replicas={replicas}"),
            format!("kubectl rollout {rollout} {target}"),
            format!("kubectl delete pod {pod} {delete_flag}"),
            format!("kubectl label pod {pod} app=other --overwrite"),
            format!("sim {pod_fault} {pod}"),
            format!("{node_command} node-{node}"),
            format!("kubectl delete {target} --cascade={cascade} && kubectl apply -f running.yaml"),
        ]
    }
}
