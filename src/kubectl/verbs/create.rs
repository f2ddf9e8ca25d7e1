//! The verbs that write an object from flags.

use super::apply::{create_as, create_one};
use crate::api::json::{from_labels, object};
use crate::api::{Amount, Json, Kind};
use crate::kubectl::args::Args;
use crate::kubectl::submit::DryRun;
use crate::kubectl::targets::{Found, Input};
use crate::kubectl::{Call, Outcome};
use crate::model::Labels;
use serde_json::Value;

pub const DEPLOYMENT_FLAGS: &str = "image= replicas,r= port= dry-run? output,o= save-config";
pub const BUDGET_FLAGS: &str = "selector= min-available= max-unavailable= dry-run? output,o=";

/// From `a=1,b=2`.
pub fn pairs(lists: &[&str]) -> Outcome<Labels> {
    let each = lists.iter().flat_map(|list| list.split(',')).map(pair);
    each.collect()
}

fn pair(text: &str) -> Outcome<(String, String)> {
    text.split_once('=')
        .map(|(key, value)| (key.to_owned(), value.to_owned()))
        .ok_or(format!("expected key=value, got \"{text}\""))
}

fn only_name(args: &Args) -> Outcome<&str> {
    if let [name] = args.words.as_slice() {
        Ok(name)
    } else {
        Err(format!(
            "exactly one NAME is required, got {}",
            args.words.len()
        ))
    }
}

fn generated(call: &Call, args: &Args, kind: &str, name: &str, mut doc: Value) -> Outcome<Input> {
    let kind = Kind::named(kind);
    doc.put("apiVersion", kind.versions[0].as_str());
    doc.put("kind", kind.name.as_str());
    doc.put("metadata.name", name);
    if kind.namespaced && (args.dry_run()? != DryRun::Client || args.value("namespace").is_some()) {
        doc.put("metadata.namespace", call.namespace(args));
    }
    Ok(Input {
        kind,
        doc,
        source: None,
    })
}

fn named(call: &mut Call, args: &Args, kind: &str, doc: Value) -> Outcome {
    let input = generated(call, args, kind, only_name(args)?, doc)?;
    create_one(call, args, input)
}

fn containers(args: &Args, name: Option<&str>) -> Outcome<Value> {
    let images: Vec<&str> = args
        .all("image")
        .iter()
        .flat_map(|images| images.split(','))
        .collect();
    let ports: Value = args
        .number("port")?
        .map(|port| vec![object([("containerPort", port.into())])])
        .into();
    let variable = |text| {
        pair(text).map(|(name, value)| object([("name", name.into()), ("value", value.into())]))
    };
    let env = Some(
        args.all("env")
            .into_iter()
            .map(variable)
            .collect::<Outcome<Vec<_>>>()?,
    )
    .filter(|env| !env.is_empty());
    let container = |image: &&str| {
        let derived = image
            .rsplit('/')
            .next()
            .and_then(|last| last.split([':', '@']).next())
            .unwrap_or_default()
            .replace(['_', '.'], "-");
        let trailing = Some(args.trailing.clone()).filter(|words| !words.is_empty());
        object([
            ("name", name.unwrap_or(&derived).into()),
            ("image", (*image).into()),
            ("ports", ports.clone()),
            ("env", env.clone().into()),
            (
                if name.is_some() && !args.on("command") {
                    "args"
                } else {
                    "command"
                },
                trailing.into(),
            ),
            ("resources", object([])),
        ])
    };
    if images.is_empty() {
        Err("required flag(s) \"image\" not set".to_owned())
    } else {
        Ok(images.iter().map(container).collect())
    }
}

pub fn deployment(call: &mut Call, args: &Args) -> Outcome {
    let labels = object([("app", only_name(args)?.into())]);
    let doc = object([
        ("metadata.labels", labels.clone()),
        (
            "spec.replicas",
            args.number("replicas")?.unwrap_or(1).into(),
        ),
        ("spec.selector.matchLabels", labels.clone()),
        ("spec.strategy", object([])),
        ("spec.template.metadata.labels", labels),
        ("spec.template.spec.containers", containers(args, None)?),
        ("status", object([])),
    ]);
    named(call, args, "Deployment", doc).map_err(|error| {
        error.replace(
            "Error from server (AlreadyExists)",
            "failed to create deployment",
        )
    })
}

pub fn run(call: &mut Call, args: &Args) -> Outcome {
    let name = only_name(args)?;
    let labels = pairs(&[args.value("labels").unwrap_or(&format!("run={name}"))])?;
    let doc = object([
        ("metadata.labels", from_labels(&labels)),
        ("spec.containers", containers(args, Some(name))?),
        ("spec.dnsPolicy", "ClusterFirst".into()),
        ("status", object([])),
        (
            "spec.restartPolicy",
            args.value("restart").unwrap_or("Always").into(),
        ),
    ]);
    named(call, args, "Pod", doc)
}

pub fn namespace(call: &mut Call, args: &Args) -> Outcome {
    named(call, args, "Namespace", object([]))
}

pub fn service_account(call: &mut Call, args: &Args) -> Outcome {
    named(call, args, "ServiceAccount", object([]))
}

pub fn config_map(call: &mut Call, args: &Args) -> Outcome {
    let data: Labels = args
        .all("from-literal")
        .into_iter()
        .map(pair)
        .collect::<Outcome<_>>()?;
    named(
        call,
        args,
        "ConfigMap",
        object([("data", from_labels(&data))]),
    )
}

pub fn quota(call: &mut Call, args: &Args) -> Outcome {
    named(
        call,
        args,
        "ResourceQuota",
        object([("spec.hard", from_labels(&pairs(&args.all("hard"))?))]),
    )
}

pub fn budget(call: &mut Call, args: &Args) -> Outcome {
    let amount = |flag| {
        Value::from(
            args.value(flag)
                .map(|text| Amount::parse(text).map_or(text.into(), Amount::value)),
        )
    };
    let doc = object([
        (
            "spec.selector.matchLabels",
            from_labels(&pairs(&[args
                .value("selector")
                .ok_or("a selector must be specified")?])?),
        ),
        ("spec.minAvailable", amount("min-available")),
        ("spec.maxUnavailable", amount("max-unavailable")),
    ]);
    named(call, args, "PodDisruptionBudget", doc)
}

/// Makes an object of `kind` for each one that the command names.
fn beside(
    call: &mut Call,
    args: &Args,
    kind: &str,
    done: &str,
    build: &dyn Fn(&Found, &Value) -> Outcome<Value>,
) -> Outcome {
    for found in call.targets(args, false)? {
        let doc = build(&found, &call.cluster.document(found.target))?;
        let input = generated(
            call,
            args,
            kind,
            args.value("name").unwrap_or(&found.name),
            doc,
        )?;
        create_as(call, args, input, done)?;
    }
    Ok(())
}

pub fn expose(call: &mut Call, args: &Args) -> Outcome {
    beside(call, args, "Service", "exposed", &|found, source| {
        let (selector, pod) = match found.kind.name.as_str() {
            "Pod" => (source.at("metadata.labels"), source.at("spec")),
            "Service" => (source.at("spec.selector"), &Value::Null),
            "Deployment" | "ReplicaSet" => (
                source.at("spec.selector.matchLabels"),
                source.at("spec.template.spec"),
            ),
            other => return Err(format!("cannot expose a {other}")),
        };
        let port = args
            .number("port")?
            .or(pod.at("containers[0].ports[0].containerPort").as_i64());
        let port = port.ok_or("couldn't find port via --port flag or introspection")?;
        let target = args.value("target-port").map_or(port.into(), |text| {
            text.parse::<i64>().map_or(text.into(), Value::from)
        });
        let port = object([
            ("port", port.into()),
            ("targetPort", target),
            ("protocol", args.value("protocol").unwrap_or("TCP").into()),
        ]);
        Ok(object([
            ("metadata.labels", source.at("metadata.labels").clone()),
            ("spec.selector", selector.clone()),
            ("spec.type", args.value("type").into()),
            ("spec.ports", vec![port].into()),
        ]))
    })
}

pub fn autoscale(call: &mut Call, args: &Args) -> Outcome {
    let cpu = args.value("cpu").map(str::to_owned).or(args
        .value("cpu-percent")
        .map(|percent| format!("{percent}%")));
    let target = cpu.map(|cpu| match Amount::parse(&cpu) {
        Some(Amount::Percent(percent)) => object([
            ("type", "Utilization".into()),
            ("averageUtilization", percent.into()),
        ]),
        _ => object([
            ("type", "AverageValue".into()),
            ("averageValue", cpu.into()),
        ]),
    });
    let metric = target.map(|target| {
        object([
            ("type", "Resource".into()),
            ("resource.name", "cpu".into()),
            ("resource.target", target),
        ])
    });
    beside(
        call,
        args,
        "HorizontalPodAutoscaler",
        "autoscaled",
        &|found, source| {
            if !source.has("spec.replicas") {
                return Err(format!("cannot autoscale a {}", found.kind.name));
            }
            Ok(object([
                ("spec.scaleTargetRef.apiVersion", "apps/v1".into()),
                ("spec.scaleTargetRef.kind", found.kind.name.as_str().into()),
                ("spec.scaleTargetRef.name", found.name.as_str().into()),
                ("spec.minReplicas", args.number("min")?.into()),
                (
                    "spec.maxReplicas",
                    args.number("max")?
                        .ok_or("required flag(s) \"max\" not set")?
                        .into(),
                ),
                (
                    "spec.metrics",
                    metric.clone().map(|metric| vec![metric]).into(),
                ),
            ]))
        },
    )
}
