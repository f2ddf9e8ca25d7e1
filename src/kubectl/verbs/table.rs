//! The table of commands, in the order in which `help` lists them.

use super::Completes::{self, Nodes, Pods, Types, Workloads};
use super::Operands::{self, Names, NamesThenAnnotations, NamesThenPairs, NamesThenVariables};
use super::{
    Run, Verb, apply, create, delete, drain, edit, get, help, logs, modify, nodes, rollout, set,
    sim, wait,
};
use crate::kubectl::flag::*;
use crate::model::Intent;

/// A verb's own flags, then those of every verb that selects objects and writes them.
macro_rules! writing {
    ($($own:expr),*) => {
        &[$($own,)* FILENAME, SELECTOR, ALL, DRY_RUN, OUTPUT]
    };
}

/// What most embedded scenarios need.
pub const ESSENTIAL: &[Verb] = &[
    Verb::new("kubectl apply", apply::apply)
        .example("-f web.yaml")
        .flags(&[FILENAME, SELECTOR, DRY_RUN, OUTPUT, RECORD])
        .operands(Names)
        .intent(Intent::Apply),
    Verb::new("kubectl set image", set::image)
        .example("deployment/web app=web:v3")
        .flags(writing![RECORD])
        .operands(NamesThenPairs)
        .completes(Workloads),
    Verb::new("kubectl scale", modify::scale)
        .example("deployment/web --replicas=5")
        .flags(writing![REPLICAS, CURRENT_REPLICAS])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl rollout undo", rollout::undo)
        .example("deployment/web --to-revision=1")
        .flags(writing![TO_REVISION])
        .operands(Names)
        .completes(Workloads)
        .intent(Intent::Undo),
    Verb::new("kubectl rollout pause", rollout::pause)
        .example("deployment/web")
        .flags(writing![])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl rollout resume", rollout::resume)
        .example("deployment/web")
        .flags(writing![])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl rollout restart", rollout::restart)
        .example("deployment/web")
        .flags(writing![])
        .operands(Names)
        .completes(Workloads)
        .intent(Intent::Restart),
    Verb::new("kubectl delete", delete::delete)
        .example("pod NAME")
        .flags(writing![
            CASCADE,
            WAIT,
            FORCE,
            NOW,
            GRACE_PERIOD,
            IGNORE_NOT_FOUND,
            TIMEOUT,
            ALL_NAMESPACES
        ])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl expose", create::expose)
        .example("deployment web --port=80")
        .flags(&[
            FILENAME,
            PORT,
            TARGET_PORT,
            TYPE,
            NAME,
            PROTOCOL,
            DRY_RUN,
            OUTPUT,
        ])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl autoscale", create::autoscale)
        .example("deployment web --min=2 --max=8 --cpu=50%")
        .flags(&[FILENAME, MIN, MAX, CPU, CPU_PERCENT, NAME, DRY_RUN, OUTPUT])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl patch", modify::patch)
        .example("deployment web -p '{\"spec\":{\"minReadySeconds\":5}}'")
        .flags(&[FILENAME, PATCH, PATCH_FILE, TYPE, DRY_RUN, OUTPUT])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl label", modify::label)
        .example("pod NAME app=debug --overwrite")
        .flags(writing![OVERWRITE])
        .operands(NamesThenPairs)
        .completes(Types),
    Verb::new("sim crash", sim::crash)
        .example("POD")
        .operands(Names)
        .completes(Pods),
    Verb::new("sim load", sim::load)
        .example("deployment/web 1500m")
        .operands(Names)
        .completes(Workloads),
    Verb::new("sim pod", sim::pod)
        .example("deployment/web 2 1")
        .operands(Names)
        .completes(Workloads),
];

pub const FURTHER: &[Verb] = &[
    Verb::new("kubectl get", get::get)
        .example("pods -o wide")
        .flags(&[
            FILENAME,
            SELECTOR,
            ALL_NAMESPACES,
            OUTPUT,
            SHOW_LABELS,
            LABEL_COLUMNS,
            WATCH,
            NO_HEADERS,
            SORT_BY,
            FIELD_SELECTOR,
            IGNORE_NOT_FOUND,
            TEMPLATE,
        ])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl describe", get::describe)
        .example("deployment web")
        .flags(&[FILENAME, SELECTOR, ALL_NAMESPACES, SHOW_EVENTS])
        .operands(Names)
        .completes(Types),
    Verb::new("kubectl events", get::events)
        .example("--for deployment/web")
        .flags(&[FOR, ALL_NAMESPACES, WATCH])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl logs", logs::logs)
        .example("deployment/web")
        .flags(&[
            CONTAINER,
            ALL_CONTAINERS,
            ALL_PODS,
            SELECTOR,
            PREVIOUS,
            TAIL,
            PREFIX,
            TIMESTAMPS,
            FOLLOW,
        ])
        .operands(Names)
        .completes(Pods),
    Verb::new("kubectl rollout status", wait::rollout_status)
        .example("deployment/web")
        .flags(&[FILENAME, SELECTOR, WATCH, TIMEOUT, REVISION])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl rollout history", rollout::history)
        .example("deployment/web")
        .flags(&[FILENAME, SELECTOR, REVISION])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl wait", wait::wait)
        .example("--for=condition=Available deployment/web")
        .flags(&[FILENAME, SELECTOR, ALL, ALL_NAMESPACES, FOR, TIMEOUT])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl apply view-last-applied", edit::view_last_applied)
        .example("deployment/web")
        .flags(&[FILENAME, SELECTOR, ALL, OUTPUT])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl apply set-last-applied", apply::set_last_applied)
        .example("-f web.yaml")
        .flags(&[FILENAME, CREATE_ANNOTATION, DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl apply edit-last-applied", edit::edit_last_applied)
        .example("deployment/web")
        .flags(&[FILENAME])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl edit", edit::edit)
        .example("deployment/web")
        .flags(&[FILENAME])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl create", apply::create)
        .example("-f web.yaml")
        .flags(&[FILENAME, DRY_RUN, OUTPUT, SAVE_CONFIG, RECORD])
        .operands(Names)
        .expects_subcommand(),
    Verb::new("kubectl create deployment", create::deployment)
        .example("demo --image=demo:v1 --replicas=3")
        .flags(CREATE_DEPLOYMENT_FLAGS)
        .operands(Names),
    Verb::new("kubectl create deploy", create::deployment)
        .example("demo --image=demo:v1")
        .flags(CREATE_DEPLOYMENT_FLAGS)
        .operands(Names),
    Verb::new("kubectl create namespace", create::namespace)
        .example("shop")
        .flags(&[DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create ns", create::namespace)
        .example("shop")
        .flags(&[DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create serviceaccount", create::service_account)
        .example("web")
        .flags(&[DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create sa", create::service_account)
        .example("web")
        .flags(&[DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create configmap", create::config_map)
        .example("settings --from-literal=mode=fast")
        .flags(&[FROM_LITERAL, DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create quota", create::quota)
        .example("cap --hard=pods=4")
        .flags(&[HARD, DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create cm", create::config_map)
        .flags(&[FROM_LITERAL, DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl create pdb", create::budget)
        .example("web --selector=app=web --min-available=2")
        .flags(CREATE_BUDGET_FLAGS)
        .operands(Names),
    Verb::new("kubectl create poddisruptionbudget", create::budget)
        .example("web --selector=app=web --max-unavailable=1")
        .flags(CREATE_BUDGET_FLAGS)
        .operands(Names),
    Verb::new("kubectl run", create::run)
        .example("stray --image=web:v1 --labels=app=web")
        .flags(&[IMAGE, LABELS, PORT, RESTART, ENV, COMMAND, DRY_RUN, OUTPUT])
        .operands(Names),
    Verb::new("kubectl replace", apply::replace)
        .example("-f web.yaml")
        .flags(&[FILENAME, FORCE, DRY_RUN, OUTPUT, SAVE_CONFIG]),
    Verb::new("kubectl set env", set::env)
        .example("deployment/web MODE=fast")
        .flags(writing![CONTAINERS, ENV.short('e'), LIST, OVERWRITE])
        .operands(NamesThenVariables)
        .completes(Workloads),
    Verb::new("kubectl set resources", set::resources)
        .example("deployment/web --requests=cpu=250m")
        .flags(writing![CONTAINERS, REQUESTS, LIMITS])
        .operands(Names)
        .completes(Workloads),
    Verb::new("kubectl annotate", modify::annotate)
        .example("deployment/web kubernetes.io/change-cause=\"first release\"")
        .flags(writing![OVERWRITE])
        .operands(NamesThenAnnotations)
        .completes(Workloads),
    Verb::new("kubectl cordon", nodes::cordon)
        .example("node-1")
        .flags(&[SELECTOR, DRY_RUN])
        .operands(Names)
        .completes(Nodes),
    Verb::new("kubectl uncordon", nodes::uncordon)
        .example("node-1")
        .flags(&[SELECTOR, DRY_RUN])
        .operands(Names)
        .completes(Nodes),
    Verb::new("kubectl drain", drain::drain)
        .example("node-1 --ignore-daemonsets")
        .flags(&[
            SELECTOR,
            IGNORE_DAEMONSETS,
            DELETE_EMPTYDIR_DATA,
            FORCE,
            DISABLE_EVICTION,
            GRACE_PERIOD,
            TIMEOUT,
        ])
        .operands(Names)
        .completes(Nodes)
        .intent(Intent::Drain),
    Verb::new("kubectl taint", nodes::taint)
        .example("nodes node-1 gpu=true:NoSchedule")
        .flags(&[SELECTOR, ALL, OVERWRITE, DRY_RUN, OUTPUT])
        .operands(NamesThenPairs)
        .completes(Types),
    Verb::new("kubectl config set-context", help::set_context)
        .example("--current --namespace=shop")
        .flags(&[CURRENT]),
    Verb::new("kubectl config current-context", help::current_context),
    Verb::new("kubectl version", help::version).flags(&[CLIENT]),
    Verb::new("kubectl help", help::help),
    Verb::new("sim unready", sim::unready)
        .example("POD")
        .operands(Names)
        .completes(Pods),
    Verb::new("sim ready", sim::ready)
        .example("POD")
        .operands(Names)
        .completes(Pods),
    Verb::new("sim lose-node", sim::lose_node)
        .example("node-1")
        .operands(Names)
        .completes(Nodes),
    Verb::new("sim restore-node", sim::restore_node)
        .example("node-1")
        .operands(Names)
        .completes(Nodes),
    Verb::new("sim add-node", sim::add_node)
        .example("node-4 disk=ssd")
        .operands(NamesThenPairs),
    Verb::new("help", help::help),
];

const CREATE_DEPLOYMENT_FLAGS: &[Flag] = &[
    IMAGE,
    REPLICAS.short('r'),
    PORT,
    DRY_RUN,
    OUTPUT,
    SAVE_CONFIG,
];
const CREATE_BUDGET_FLAGS: &[Flag] = &[
    SELECTOR.long_only(),
    MIN_AVAILABLE,
    MAX_UNAVAILABLE,
    DRY_RUN,
    OUTPUT,
];

impl Verb {
    /// Until a row says otherwise its operands are free text, which sharing leaves out.
    const fn new(name: &'static str, run: Run) -> Self {
        Self {
            name,
            flags: &[],
            example: "",
            operands: Operands::Text,
            intent: Intent::Plain,
            completes: Completes::Nothing,
            expects_subcommand: false,
            run,
        }
    }

    const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }

    const fn flags(self, flags: &'static [Flag]) -> Self {
        Self { flags, ..self }
    }

    const fn operands(self, operands: Operands) -> Self {
        Self { operands, ..self }
    }

    const fn completes(self, completes: Completes) -> Self {
        Self { completes, ..self }
    }

    const fn intent(self, intent: Intent) -> Self {
        Self { intent, ..self }
    }

    const fn expects_subcommand(self) -> Self {
        Self {
            expects_subcommand: true,
            ..self
        }
    }
}
