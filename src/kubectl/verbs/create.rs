//! The verbs that write an object from flags.

use super::apply::create_one;
use super::{pair, pairs};
use crate::api::json::{from_labels, object};
use crate::api::{Amount, Json, Kind};
use crate::kubectl::args::Args;
use crate::kubectl::error::already_exists;
use crate::kubectl::files::Input;
use crate::kubectl::submit::DryRun;
use crate::kubectl::targets::Found;
use crate::kubectl::{Call, Error, Outcome, flag};
use serde_json::{Value, json};

pub fn deployment(call: &mut Call, args: &Args) -> Outcome {
    let labels = json!({"app": only_name(args)?});
    let replicas = args.number(flag::REPLICAS)?.unwrap_or(1);
    let doc = json!({
        "metadata": {"labels": labels},
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "strategy": {},
            "template": {
                "metadata": {"labels": labels},
                "spec": {"containers": containers(args, None, "command")?},
            },
        },
        "status": {},
    });

    // This one subcommand puts the server's answer in words of its own.
    create_named(call, args, "Deployment", doc).map_err(|error| match error {
        Error::AlreadyExists { kind, name } => {
            let cause = already_exists(&kind, &name);
            Error::Inapplicable(format!("failed to create deployment: {cause}"))
        }
        other => other,
    })
}

pub fn run(call: &mut Call, args: &Args) -> Outcome {
    let name = only_name(args)?;
    let default_labels = format!("run={name}");
    let labels = pairs(
        args.value(flag::LABELS)
            .unwrap_or(&default_labels)
            .split(','),
    )?;
    let trailing_field = if args.on(flag::COMMAND) {
        "command"
    } else {
        "args"
    };

    let doc = json!({
        "metadata": {"labels": from_labels(&labels)},
        "spec": {
            "containers": containers(args, Some(name), trailing_field)?,
            "dnsPolicy": "ClusterFirst",
            "restartPolicy": args.value(flag::RESTART).unwrap_or("Always"),
        },
        "status": {},
    });
    create_named(call, args, "Pod", doc)
}

pub fn namespace(call: &mut Call, args: &Args) -> Outcome {
    create_named(call, args, "Namespace", json!({}))
}

pub fn service_account(call: &mut Call, args: &Args) -> Outcome {
    create_named(call, args, "ServiceAccount", json!({}))
}

pub fn config_map(call: &mut Call, args: &Args) -> Outcome {
    let data = pairs(args.all(flag::FROM_LITERAL))?;
    let doc = object([("data", from_labels(&data))]);
    create_named(call, args, "ConfigMap", doc)
}

pub fn quota(call: &mut Call, args: &Args) -> Outcome {
    let hard = pairs(args.items(flag::HARD))?;
    let doc = object([("spec.hard", from_labels(&hard))]);
    create_named(call, args, "ResourceQuota", doc)
}

pub fn budget(call: &mut Call, args: &Args) -> Outcome {
    let selector = args
        .value(flag::SELECTOR)
        .ok_or_else(|| Error::usage("a selector must be specified"))?;
    let labels = pairs(selector.split(','))?;
    // What is not an amount goes as it is, for the server to refuse.
    let amount = |flag| match args.value(flag) {
        Some(text) => Amount::parse(text).map_or(text.into(), Amount::value),
        None => Value::Null,
    };

    let doc = object([
        ("spec.selector.matchLabels", from_labels(&labels)),
        ("spec.minAvailable", amount(flag::MIN_AVAILABLE)),
        ("spec.maxUnavailable", amount(flag::MAX_UNAVAILABLE)),
    ]);
    create_named(call, args, "PodDisruptionBudget", doc)
}

pub fn expose(call: &mut Call, args: &Args) -> Outcome {
    for found in call.targets(args)? {
        let doc = service_for(args, &found, &call.cluster.document(found.target))?;
        let name = args.value(flag::NAME).unwrap_or(&found.name);
        let input = generated(call, args, "Service", name, doc)?;
        create_one(call, args, input, "exposed")?;
    }
    Ok(())
}

fn service_for(args: &Args, found: &Found, exposed: &Value) -> Outcome<Value> {
    let selector = match found.kind.name.as_str() {
        "Pod" => exposed.at("metadata.labels"),
        "Service" => exposed.at("spec.selector"),
        "Deployment" | "ReplicaSet" => exposed.at("spec.selector.matchLabels"),
        other => return Err(Error::Inapplicable(format!("cannot expose a {other}"))),
    };

    let pod_spec = exposed.at(super::set::pod_spec_path(exposed));
    let declared_port = pod_spec.at("containers[0].ports[0].containerPort").as_i64();
    let Some(port) = args.number(flag::PORT)?.or(declared_port) else {
        return Err(Error::usage(
            "couldn't find port via --port flag or introspection",
        ));
    };
    let target_port = match args.value(flag::TARGET_PORT) {
        Some(text) => text.parse::<i64>().map_or(text.into(), Value::from),
        None => port.into(),
    };
    let protocol = args.value(flag::PROTOCOL).unwrap_or("TCP");
    let ports = json!([{"port": port, "targetPort": target_port, "protocol": protocol}]);

    Ok(object([
        ("metadata.labels", exposed.at("metadata.labels").clone()),
        ("spec.selector", selector.clone()),
        ("spec.type", args.value(flag::TYPE).into()),
        ("spec.ports", ports),
    ]))
}

pub fn autoscale(call: &mut Call, args: &Args) -> Outcome {
    for found in call.targets(args)? {
        if !call.cluster.document(found.target).has("spec.replicas") {
            return Err(Error::Inapplicable(format!(
                "cannot autoscale a {}",
                found.kind.name
            )));
        }
        let min = args.number(flag::MIN)?;
        let Some(max) = args.number(flag::MAX)? else {
            return Err(Error::usage("required flag(s) \"max\" not set"));
        };

        let target = json!({"apiVersion": "apps/v1", "kind": found.kind.name, "name": found.name});
        let doc = object([
            ("spec.scaleTargetRef", target),
            ("spec.minReplicas", min.into()),
            ("spec.maxReplicas", max.into()),
            ("spec.metrics", cpu_metrics(args).into()),
        ]);
        let name = args.value(flag::NAME).unwrap_or(&found.name);
        let input = generated(call, args, "HorizontalPodAutoscaler", name, doc)?;
        create_one(call, args, input, "autoscaled")?;
    }
    Ok(())
}

fn cpu_metrics(args: &Args) -> Option<Value> {
    let cpu = match args.value(flag::CPU) {
        Some(cpu) => cpu.to_owned(),
        None => format!("{}%", args.value(flag::CPU_PERCENT)?),
    };
    let target = match Amount::parse(&cpu) {
        Some(Amount::Percent(percent)) => {
            json!({"type": "Utilization", "averageUtilization": percent})
        }
        _ => json!({"type": "AverageValue", "averageValue": cpu}),
    };
    Some(json!([{"type": "Resource", "resource": {"name": "cpu", "target": target}}]))
}

fn only_name(args: &Args) -> Outcome<&str> {
    match args.words.as_slice() {
        [name] => Ok(name),
        words => Err(Error::Usage(format!(
            "exactly one NAME is required, got {}",
            words.len()
        ))),
    }
}

/// Creates an object with the name that the command's one operand gives.
fn create_named(call: &mut Call, args: &Args, kind: &str, doc: Value) -> Outcome {
    let input = generated(call, args, kind, only_name(args)?, doc)?;
    create_one(call, args, input, "created")
}

/// Gives a document its kind, name and namespace.
fn generated(call: &Call, args: &Args, kind: &str, name: &str, mut doc: Value) -> Outcome<Input> {
    let kind = Kind::named(kind);
    doc.put("apiVersion", kind.versions[0].as_str());
    doc.put("kind", kind.name.as_str());
    doc.put("metadata.name", name);

    // A client's dry run is often saved as a file, which should suit any namespace.
    if kind.namespaced && (DryRun::of(args)? != DryRun::Client || args.has(flag::NAMESPACE)) {
        doc.put("metadata.namespace", call.namespace(args));
    }
    Ok(Input::generated(kind, doc))
}

/// A container for each `--image`, named after it unless `name` is given. The words after `--` go in `trailing_field`.
fn containers(args: &Args, name: Option<&str>, trailing_field: &str) -> Outcome<Vec<Value>> {
    let mut shared = json!({"resources": {}});
    if let Some(port) = args.number(flag::PORT)? {
        shared.put("ports", json!([{"containerPort": port}]));
    }
    let mut env = Vec::new();
    for variable in args.all(flag::ENV) {
        let (name, value) = pair(variable)?;
        env.push(json!({"name": name, "value": value}));
    }
    if !env.is_empty() {
        shared.put("env", env);
    }
    if !args.trailing.is_empty() {
        shared.put(trailing_field, args.trailing.clone());
    }

    if !args.has(flag::IMAGE) {
        return Err(Error::usage("required flag(s) \"image\" not set"));
    }
    let container = |image: &str| {
        let mut container = shared.clone();
        container.put("name", name.map_or_else(|| name_for(image), str::to_owned));
        container.put("image", image);
        container
    };
    Ok(args.items(flag::IMAGE).map(container).collect())
}

/// `example.com/shop/web_app:v1` gives `web-app`.
fn name_for(image: &str) -> String {
    let last_segment = image.rsplit('/').next().unwrap_or_default();
    let untagged = last_segment.split([':', '@']).next().unwrap_or_default();
    untagged.replace(['_', '.'], "-")
}
