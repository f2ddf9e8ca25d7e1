//! A throw-away Kubernetes control plane on loopback, with nodes that exist only as objects.

use crate::Result;
use rollout::api::Json;
use rollout::scenario::Nodes;
use serde_json::{Value, json};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use ureq::http::{Method, Request, Response, StatusCode};

const SCHEDULER_CONFIG: &str = "\
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
podMaxBackoffSeconds: 1
leaderElection: {leaderElect: false}
clientConnection: {kubeconfig: default.json, qps: 1000, burst: 2000}
";

/// Its programs are stopped, and its files deleted, when it is dropped.
pub struct ControlPlane {
    programs: Vec<Child>,
    folder: tempfile::TempDir,
    api_port: u16,
    /// Of a `kubectl proxy`, which spares this program TLS.
    proxy_port: u16,
    token: String,
    agent: ureq::Agent,
}

fn unused_port() -> Result<u16> {
    Ok(TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}

fn openssl(arguments: &[&str]) -> Result<String> {
    let output = Command::new("openssl")
        .args(arguments)
        .output()
        .map_err(|error| format!("openssl: {error}"))?;
    Ok(String::from_utf8(output.stdout)?)
}

impl ControlPlane {
    /// It has only the nodes that the scenario states.
    pub fn start(nodes: &Nodes) -> Result<Self> {
        let mut plane = Self {
            programs: Vec::new(),
            folder: tempfile::tempdir()?,
            api_port: unused_port()?,
            proxy_port: unused_port()?,
            token: openssl(&["rand", "-hex", "16"])?.trim().to_owned(),
            agent: ureq::Agent::config_builder()
                .proxy(None)
                .http_status_as_error(false)
                .build()
                .into(),
        };
        plane.start_api()?;
        plane.start_controllers()?;

        match nodes {
            Nodes::Default => {}
            Nodes::Count(count) => {
                for number in 1..=*count {
                    plane.add_node(&json!({"name": format!("node-{number}")}))?;
                }
            }
            Nodes::List(specs) => {
                for spec in specs {
                    plane.add_node(&serde_json::to_value(spec)?)?;
                }
            }
        }

        // Nothing tells when the garbage collector and the scheduler have caught up.
        std::thread::sleep(Duration::from_secs(4));
        Ok(plane)
    }

    fn start_api(&mut self) -> Result<()> {
        let client = format!("http://127.0.0.1:{}", unused_port()?);
        let peer = format!("http://127.0.0.1:{}", unused_port()?);
        self.save("accounts.key", &openssl(&["genrsa", "2048"])?)?;
        self.save(
            "tokens.csv",
            &format!("{},recorder,1,system:masters\n", self.token),
        )?;
        self.kubeconfig("default")?;

        self.launch(&format!(
            "etcd --unsafe-no-fsync --initial-cluster default={peer} \
             --listen-client-urls {client} --advertise-client-urls {client} \
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer}"
        ))?;
        // No kubelet reports in, so nodes must not be tainted for it.
        self.launch(&format!(
            "kube-apiserver --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --secure-port={} --etcd-servers={client} --cert-dir=. \
             --token-auth-file=tokens.csv --allow-privileged \
             --service-account-issuer=recorder --service-account-key-file=accounts.key \
             --service-account-signing-key-file=accounts.key \
             --service-cluster-ip-range=10.96.0.0/16 --endpoint-reconciler-type=none \
             --disable-admission-plugins=TaintNodesByCondition \
             --enable-priority-and-fairness=false",
            self.api_port
        ))?;
        self.launch(&format!(
            "kubectl proxy --kubeconfig=default.json --address=127.0.0.1 --port={}",
            self.proxy_port
        ))?;
        self.await_path("/readyz")
    }

    /// Their rate limits are lifted, since the cases take controllers to need no time.
    fn start_controllers(&mut self) -> Result<()> {
        self.launch(
            "kube-controller-manager --kubeconfig=default.json --secure-port=0 \
             --leader-elect=false --kube-api-qps=1000 --kube-api-burst=2000 \
             --controllers=daemonset,deployment,disruption,endpointslice,garbagecollector,\
             replicaset,resourcequota,serviceaccount,statefulset,taint-eviction-controller",
        )?;

        self.save("scheduler.yaml", SCHEDULER_CONFIG)?;
        self.launch("kube-scheduler --config=scheduler.yaml --secure-port=0")?;
        self.await_namespace("default")
    }

    /// Writes a file where the programs run.
    fn save(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text)?;
        Ok(path)
    }

    /// Starts a program in the background. The line is split at spaces, with no quoting.
    fn launch(&mut self, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap_or_default();
        let log = std::fs::File::create(self.folder.path().join(format!("{program}.log")))?;

        let child = Command::new(program)
            .args(words)
            .current_dir(&self.folder)
            .stdout(log.try_clone()?)
            .stderr(log)
            .spawn()
            .map_err(|error| format!("{program}: {error}"))?;
        self.programs.push(child);
        Ok(())
    }

    fn await_path(&self, path: &str) -> Result<()> {
        let deadline = Instant::now() + Duration::from_secs(120);
        let is_ok = |response: Response<String>| response.status() == StatusCode::OK;
        while !self.call(Method::GET, path, None).is_ok_and(is_ok) {
            if Instant::now() > deadline {
                return Err(format!(
                    "the control plane did not answer at {path} within two minutes"
                )
                .into());
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    }

    /// Pods are refused until the namespace has its ServiceAccount.
    fn await_namespace(&self, name: &str) -> Result<()> {
        self.await_path(&format!(
            "/api/v1/namespaces/{name}/serviceaccounts/default"
        ))
    }

    fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Response<String>> {
        let content_type = match method {
            Method::PATCH => "application/merge-patch+json",
            _ => "application/json",
        };
        let request = Request::builder()
            .method(method)
            .uri(format!("http://127.0.0.1:{}{path}", self.proxy_port))
            .header("content-type", content_type)
            .body(body.map(Value::to_string).unwrap_or_default())?;

        let (head, mut body) = self.agent.run(request)?.into_parts();
        Ok(Response::from_parts(head, body.read_to_string()?))
    }

    /// An object that has gone meanwhile is no error.
    pub fn write(&self, method: Method, path: &str, body: &Value) -> Result<()> {
        let response = self.call(method.clone(), path, Some(body))?;
        if response.status().is_success() || response.status() == StatusCode::NOT_FOUND {
            Ok(())
        } else {
            Err(format!("{method} {path}: {}", response.body()).into())
        }
    }

    /// With each item's `kind`, which the API server leaves out.
    pub fn list(&self, group: &str, namespace: &str, plural: &str) -> Result<Vec<Value>> {
        let path = format!("{group}/namespaces/{namespace}/{plural}");
        let list: Value = serde_json::from_str(self.call(Method::GET, &path, None)?.body())?;

        let mut items = list.list("items").to_vec();
        for item in &mut items {
            item.put("kind", list.text("kind").trim_end_matches("List"));
        }
        Ok(items)
    }

    /// Writes a kubeconfig for a namespace, as `NAMESPACE.json`.
    pub fn kubeconfig(&self, namespace: &str) -> Result<PathBuf> {
        let cluster = json!({
            "server": format!("https://127.0.0.1:{}", self.api_port),
            "insecure-skip-tls-verify": true,
        });
        let context = json!({"cluster": "recorder", "user": "recorder", "namespace": namespace});
        let config = json!({
            "current-context": "recorder",
            "contexts": [{"name": "recorder", "context": context}],
            "clusters": [{"name": "recorder", "cluster": cluster}],
            "users": [{"name": "recorder", "user": {"token": self.token}}],
        });
        self.save(&format!("{namespace}.json"), &config.to_string())
    }

    pub fn kubectl_cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    pub fn add_namespace(&self, name: &str) -> Result<()> {
        self.write(
            Method::POST,
            "/api/v1/namespaces",
            &json!({"metadata": {"name": name}}),
        )?;
        self.await_namespace(name)
    }

    /// A node has plenty of whatever the scenario does not limit.
    fn add_node(&self, node: &Value) -> Result<()> {
        let amount = |key, plenty: &str| {
            node.get(key)
                .map_or(plenty.to_owned(), rollout::api::json::plain)
        };
        let room = json!({
            "cpu": amount("cpu", "1000"),
            "memory": amount("memory", "1000Gi"),
            "pods": "10000",
        });

        let mut doc = json!({
            "metadata": {"name": node["name"], "labels": node["labels"]},
            "status": {
                "allocatable": room,
                "capacity": room,
                "conditions": [{"type": "Ready", "status": "True"}],
            },
        });
        doc.put_key(
            "metadata.labels",
            "kubernetes.io/hostname",
            node.text("name"),
        );
        doc.put_key("metadata.labels", "kubernetes.io/os", "linux");
        self.write(Method::POST, "/api/v1/nodes", &doc)
    }
}

impl Drop for ControlPlane {
    fn drop(&mut self) {
        for program in self.programs.iter_mut().rev() {
            _ = program.kill().and_then(|()| program.wait());
        }
    }
}
