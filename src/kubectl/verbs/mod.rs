//! The table of commands. A light embed links only the core, and loads the rest if a script needs it.

mod apply;
mod change;
mod create;
mod delete;
mod edit;
mod get;
mod help;
mod logs;
mod nodes;
mod rollout;
mod sim;
mod wait;

pub use help::{completions, is_known_flag, is_verb};

use super::args::Args;
use super::shell::filters;
use super::{Call, Outcome, print};
use serde_json::Value;

pub struct Verb {
    /// The words that call it.
    pub name: &'static str,
    pub flags: &'static str,
    /// An example's arguments.
    pub example: &'static str,
    run: fn(&mut Call, &Args) -> Outcome,
}

pub struct Toolbox {
    verbs: &'static [&'static [Verb]],
    /// Prints a document in an `-o` format.
    pub(super) print: fn(&mut Call, &str, &Value) -> Outcome,
    /// Runs `grep`, `head` and the like. `None` if there is no such command.
    pub(super) filter: fn(&mut Call, &[String]) -> Option<Outcome>,
}

pub static CORE: Toolbox = Toolbox {
    verbs: &[ESSENTIAL],
    print: |call, _, _| call.unknown("-o"),
    filter: |_, _| None,
};

pub static FULL: Toolbox = Toolbox {
    verbs: &[ESSENTIAL, FURTHER],
    print: print::formatted,
    filter: filters::run,
};

const fn verb(
    name: &'static str,
    flags: &'static str,
    example: &'static str,
    run: fn(&mut Call, &Args) -> Outcome,
) -> Verb {
    Verb {
        name,
        flags,
        example,
        run,
    }
}

macro_rules! writes {
    ($own:literal) => {
        concat!($own, " filename,f= selector,l= all dry-run? output,o=")
    };
}

const ESSENTIAL: &[Verb] = &[
    verb(
        "kubectl apply",
        "filename,f= selector,l= dry-run? output,o= record",
        "-f web.yaml",
        apply::apply,
    ),
    verb(
        "kubectl set image",
        writes!("record"),
        "deployment/web app=web:v3",
        change::set_image,
    ),
    verb(
        "kubectl scale",
        writes!("replicas= current-replicas="),
        "deployment/web --replicas=5",
        change::scale,
    ),
    verb(
        "kubectl rollout undo",
        writes!("to-revision="),
        "deployment/web --to-revision=1",
        rollout::undo,
    ),
    verb(
        "kubectl rollout pause",
        writes!(""),
        "deployment/web",
        rollout::pause,
    ),
    verb(
        "kubectl rollout resume",
        writes!(""),
        "deployment/web",
        rollout::resume,
    ),
    verb(
        "kubectl rollout restart",
        writes!(""),
        "deployment/web",
        rollout::restart,
    ),
    verb(
        "kubectl delete",
        writes!("cascade? wait force now grace-period= ignore-not-found timeout= all-namespaces,A"),
        "pod NAME",
        delete::delete,
    ),
    verb(
        "kubectl expose",
        "filename,f= port= target-port= type= name= protocol= dry-run? output,o=",
        "deployment web --port=80",
        create::expose,
    ),
    verb(
        "kubectl autoscale",
        "filename,f= min= max= cpu= cpu-percent= name= dry-run? output,o=",
        "deployment web --min=2 --max=8 --cpu=50%",
        create::autoscale,
    ),
    verb(
        "kubectl patch",
        "filename,f= patch,p= patch-file= type= dry-run? output,o=",
        "deployment web -p '{\"spec\":{\"minReadySeconds\":5}}'",
        change::patch,
    ),
    verb(
        "kubectl label",
        writes!("overwrite"),
        "pod NAME app=debug --overwrite",
        change::label,
    ),
    verb("sim crash", "", "POD", sim::crash),
    verb("sim load", "", "deployment/web 1500m", sim::load),
    verb("sim pod", "", "deployment/web 2 1", sim::pod),
];

const FURTHER: &[Verb] = &[
    verb("kubectl get", get::FLAGS, "pods -o wide", get::get),
    verb(
        "kubectl describe",
        "filename,f= selector,l= all-namespaces,A show-events",
        "deployment web",
        get::describe,
    ),
    verb(
        "kubectl events",
        "for= all-namespaces,A watch,w",
        "--for deployment/web",
        get::events,
    ),
    verb(
        "kubectl logs",
        "container,c= all-containers all-pods selector,l= previous,p tail= prefix timestamps follow,f",
        "deployment/web",
        logs::logs,
    ),
    verb(
        "kubectl rollout status",
        "filename,f= selector,l= watch,w timeout= revision=",
        "deployment/web",
        wait::rollout_status,
    ),
    verb(
        "kubectl rollout history",
        "filename,f= selector,l= revision=",
        "deployment/web",
        rollout::history,
    ),
    verb(
        "kubectl wait",
        "filename,f= selector,l= all all-namespaces,A for= timeout=",
        "--for=condition=Available deployment/web",
        wait::wait,
    ),
    verb(
        "kubectl apply view-last-applied",
        "filename,f= selector,l= all output,o=",
        "deployment/web",
        edit::view_last_applied,
    ),
    verb(
        "kubectl apply set-last-applied",
        "filename,f= create-annotation dry-run? output,o=",
        "-f web.yaml",
        apply::set_last_applied,
    ),
    verb(
        "kubectl apply edit-last-applied",
        "filename,f=",
        "deployment/web",
        edit::edit_last_applied,
    ),
    verb("kubectl edit", "filename,f=", "deployment/web", edit::edit),
    verb(
        "kubectl create",
        "filename,f= dry-run? output,o= save-config record",
        "-f web.yaml",
        apply::create,
    ),
    verb(
        "kubectl create deployment",
        create::DEPLOYMENT_FLAGS,
        "demo --image=demo:v1 --replicas=3",
        create::deployment,
    ),
    verb(
        "kubectl create deploy",
        create::DEPLOYMENT_FLAGS,
        "demo --image=demo:v1",
        create::deployment,
    ),
    verb(
        "kubectl create namespace",
        "dry-run? output,o=",
        "shop",
        create::namespace,
    ),
    verb(
        "kubectl create ns",
        "dry-run? output,o=",
        "shop",
        create::namespace,
    ),
    verb(
        "kubectl create serviceaccount",
        "dry-run? output,o=",
        "web",
        create::service_account,
    ),
    verb(
        "kubectl create sa",
        "dry-run? output,o=",
        "web",
        create::service_account,
    ),
    verb(
        "kubectl create configmap",
        "from-literal= dry-run? output,o=",
        "settings --from-literal=mode=fast",
        create::config_map,
    ),
    verb(
        "kubectl create quota",
        "hard= dry-run? output,o=",
        "cap --hard=pods=4",
        create::quota,
    ),
    verb(
        "kubectl create cm",
        "from-literal= dry-run? output,o=",
        "",
        create::config_map,
    ),
    verb(
        "kubectl create pdb",
        create::BUDGET_FLAGS,
        "web --selector=app=web --min-available=2",
        create::budget,
    ),
    verb(
        "kubectl create poddisruptionbudget",
        create::BUDGET_FLAGS,
        "web --selector=app=web --max-unavailable=1",
        create::budget,
    ),
    verb(
        "kubectl run",
        "image= labels,l= port= restart= env= command dry-run? output,o=",
        "stray --image=web:v1 --labels=app=web",
        create::run,
    ),
    verb(
        "kubectl replace",
        "filename,f= force dry-run? output,o= save-config",
        "-f web.yaml",
        apply::replace,
    ),
    verb(
        "kubectl set env",
        writes!("containers,c= env,e= list overwrite"),
        "deployment/web MODE=fast",
        change::set_env,
    ),
    verb(
        "kubectl set resources",
        writes!("containers,c= requests= limits="),
        "deployment/web --requests=cpu=250m",
        change::set_resources,
    ),
    verb(
        "kubectl annotate",
        writes!("overwrite"),
        "deployment/web kubernetes.io/change-cause=\"first release\"",
        change::annotate,
    ),
    verb(
        "kubectl cordon",
        "selector,l= dry-run?",
        "node-1",
        nodes::cordon,
    ),
    verb(
        "kubectl uncordon",
        "selector,l= dry-run?",
        "node-1",
        nodes::uncordon,
    ),
    verb(
        "kubectl drain",
        nodes::DRAIN_FLAGS,
        "node-1 --ignore-daemonsets",
        nodes::drain,
    ),
    verb(
        "kubectl taint",
        "selector,l= all overwrite dry-run? output,o=",
        "nodes node-1 gpu=true:NoSchedule",
        nodes::taint,
    ),
    verb(
        "kubectl config set-context",
        "current",
        "--current --namespace=shop",
        help::set_context,
    ),
    verb(
        "kubectl config current-context",
        "",
        "",
        help::current_context,
    ),
    verb("kubectl version", "client", "", help::version),
    verb("kubectl help", "", "", help::help),
    verb("sim unready", "", "POD", sim::unready),
    verb("sim ready", "", "POD", sim::ready),
    verb("sim lose-node", "", "node-1", sim::lose_node),
    verb("sim restore-node", "", "node-1", sim::restore_node),
    verb("sim add-node", "", "node-4 disk=ssd", sim::add_node),
    verb("help", "", "", help::help),
];

impl Toolbox {
    pub fn verbs(&self) -> impl Iterator<Item = &'static Verb> {
        self.verbs.iter().flat_map(|verbs| verbs.iter())
    }

    /// The verb that a command calls. Its words are put in their usual order, so that they begin with the verb's name.
    pub fn find(&self, words: &mut [String]) -> Option<&'static Verb> {
        if words[0] == "k" {
            words[0] = "kubectl".to_owned();
        }

        // A namespace may come before the verb.
        let leading = match words.get(1).map(String::as_str) {
            Some("-n" | "--namespace") => 2,
            Some(word) => usize::from(word.starts_with("--namespace=") || word.starts_with("-n")),
            None => 0,
        };
        if words[0] == "kubectl" && words.len() > leading {
            words[1..].rotate_left(leading);
        }

        let is_called = |verb: &&Verb| words.iter().take(verb.length()).eq(verb.name.split(' '));
        let verb = self
            .verbs()
            .filter(is_called)
            .max_by_key(|verb| verb.length())?;
        let lacks_generator = verb.name == "kubectl create"
            && words.get(2).is_some_and(|word| !word.starts_with('-'));
        (!lacks_generator).then_some(verb)
    }
}

impl Verb {
    /// How many words its name has.
    pub fn length(&self) -> usize {
        self.name.split(' ').count()
    }
}

impl Call<'_> {
    pub(super) fn dispatch(&mut self, words: &[String]) -> Outcome {
        let mut words = words.to_vec();
        let Some(verb) = self.toolbox.find(&mut words) else {
            return (self.toolbox.filter)(self, &words)
                .unwrap_or_else(|| self.unknown(&words[..words.len().min(3)].join(" ")));
        };

        let args = Args::parse(&words[verb.length()..], verb.flags)?;
        if args.on("help") {
            self.out.say(&help::usage(verb));
            return Ok(());
        }
        if args.on("record") {
            self.out
                .warn("Flag --record has been deprecated, --record will be removed in the future");
            self.env.variables.insert("_".to_owned(), words.join(" "));
        }
        (verb.run)(self, &args)
    }

    fn unknown(&mut self, command: &str) -> Outcome {
        self.out.needs_full_toolbox = self.toolbox.verbs.len() == 1;
        Err(help::unsupported(self.toolbox, command))
    }

    /// With `--record`, the command line becomes the change cause.
    fn recorder(&self, args: &Args) -> impl Fn(&mut Value) + use<> {
        let line = self
            .env
            .variables
            .get("_")
            .filter(|_| args.on("record"))
            .cloned();
        move |doc| {
            if let Some(line) = &line {
                crate::api::Json::put_key(
                    doc,
                    "metadata.annotations",
                    crate::cluster::CHANGE_CAUSE,
                    line.as_str(),
                );
            }
        }
    }
}
