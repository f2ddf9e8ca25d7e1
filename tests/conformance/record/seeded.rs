//! Cases made from a number: any kind and strategy, then updates, faults, scaling and undos at random.
//!
//! The draws are numbered, so reordering them would change what each seed stands for.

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

struct Dice {
    seed: u64,
    draws: u64,
}

impl Dice {
    /// An option that is listed twice is twice as likely.
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        self.draws += 1;
        options[(mix(self.seed, self.draws) % options.len() as u64) as usize]
    }
}

#[derive(Clone, Copy)]
enum Action {
    Update,
    Break,
    Scale,
    DeletePod,
    /// A verb of `kubectl rollout`.
    Rollout(&'static str),
}

const COMMON_ACTIONS: [Action; 5] = [
    Action::Update,
    Action::Update,
    Action::Break,
    Action::Rollout("undo"),
    Action::Rollout("restart"),
];

struct Workload {
    kind: &'static str,
    nodes: u32,
    /// The lines of its `spec` that come before the selector.
    fields: Vec<String>,
    /// Those that only this kind allows.
    actions: Vec<Action>,
}

pub fn scenario(seed: u64) -> Scenario {
    let mut dice = Dice { seed, draws: 0 };
    let replicas = dice.pick(&[2, 3, 4, 5, 6]);
    let workload = match seed % 4 {
        1 => stateful_set(&mut dice, replicas),
        3 => daemon_set(&mut dice),
        _ => deployment(&mut dice, replicas),
    };

    let Workload { kind, nodes, .. } = workload;
    let title = format!("Seeded updates, faults, scaling and undos of a {kind}");
    let keys = format!("title: {title}\nnodes: {nodes}\n{IMAGES}");
    let mut scenario = Scenario::read("seeded", &keys).expect("the keys are valid");
    scenario.set_file("web.yaml", manifest(&mut dice, &workload));
    scenario.script = script(&mut dice, &workload);
    scenario
}

fn deployment(dice: &mut Dice, replicas: u32) -> Workload {
    let budget = dice.pick(&[
        "maxSurge: 1, maxUnavailable: 0",
        "maxSurge: 0, maxUnavailable: 1",
        "maxSurge: 50%, maxUnavailable: 34%",
        "maxSurge: 2, maxUnavailable: 2",
    ]);
    let rolling = format!("rollingUpdate: {{{budget}}}");
    let strategy = dice.pick(&[rolling.as_str(), &rolling, "type: Recreate", ""]);

    Workload {
        kind: "Deployment",
        nodes: 1,
        fields: vec![
            format!("replicas: {replicas}"),
            format!("strategy: {{{strategy}}}"),
            format!("minReadySeconds: {}", dice.pick(&[0, 0, 5])),
            format!("progressDeadlineSeconds: {}", dice.pick(&[600, 20])),
        ],
        actions: vec![
            Action::Scale,
            Action::Scale,
            Action::Rollout("pause"),
            Action::Rollout("resume"),
        ],
    }
}

fn stateful_set(dice: &mut Dice, replicas: u32) -> Workload {
    let policy = dice.pick(&["OrderedReady", "Parallel"]);
    let strategy = dice.pick(&["", "", "rollingUpdate: {partition: 1}", "type: OnDelete"]);

    Workload {
        kind: "StatefulSet",
        nodes: 1,
        fields: vec![
            format!("replicas: {replicas}"),
            format!("podManagementPolicy: {policy}"),
            format!("updateStrategy: {{{strategy}}}"),
        ],
        actions: vec![Action::Scale, Action::Scale, Action::DeletePod],
    }
}

fn daemon_set(dice: &mut Dice) -> Workload {
    let strategy = dice.pick(&[
        "",
        "rollingUpdate: {maxUnavailable: 50%}",
        "rollingUpdate: {maxSurge: 1, maxUnavailable: 0}",
        "rollingUpdate: {maxSurge: 60%, maxUnavailable: 0}",
    ]);

    Workload {
        kind: "DaemonSet",
        nodes: 3,
        fields: vec![format!("updateStrategy: {{{strategy}}}")],
        actions: Vec::new(),
    }
}

fn manifest(dice: &mut Dice, workload: &Workload) -> String {
    let kind = workload.kind;
    let fields = workload.fields.join("\n  ");
    let failures = dice.pick(&[1, 2]);
    format!(
        "\
apiVersion: apps/v1
kind: {kind}
metadata: {{name: web}}
spec:
  {fields}
  selector: {{matchLabels: {{app: web}}}}
  template:
    metadata: {{labels: {{app: web}}}}
    spec:
      containers:
      - name: app
        image: web:v1
        readinessProbe: {{httpGet: {{port: 80}}, periodSeconds: 5, failureThreshold: {failures}}}
"
    )
}

/// An update, four actions of any sort, and then a look at the rollout.
fn script(dice: &mut Dice, workload: &Workload) -> String {
    let target = format!("{}/web", workload.kind.to_lowercase());
    let mut script = format!(
        "kubectl apply -f web.yaml\nsleep {}\n",
        dice.pick(&[10, 15])
    );

    let choices = [&workload.actions[..], &COMMON_ACTIONS].concat();
    let mut actions = vec![Action::Update];
    actions.extend((0..4).map(|_| dice.pick(&choices)));
    for action in actions {
        let arguments = arguments(dice, action, &target);
        let pause = dice.pick(&[5, 5, 10, 15]);
        script += &format!("kubectl {arguments}\nsleep {pause}\n");
    }

    script += &format!("kubectl rollout status {target} --watch=false\n");
    script += &format!("kubectl rollout history {target}\n");
    script
}

fn arguments(dice: &mut Dice, action: Action, target: &str) -> String {
    let set_image = |tag| format!("set image {target} app=web:{tag}");
    match action {
        Action::Update => set_image(dice.pick(&["v2", "v3", "slow"])),
        Action::Break => set_image(dice.pick(&["missing", "unwell", "fading"])),
        Action::Scale => format!("scale {target} --replicas={}", dice.pick(&[0, 1, 3, 4, 7])),
        Action::DeletePod => format!("delete pod web-{} --wait=false", dice.pick(&[0, 1])),
        Action::Rollout(verb) => format!("rollout {verb} {target}"),
    }
}
