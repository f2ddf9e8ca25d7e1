// Scenarios of a given size, as text.

import { manifest } from "../support.js";

const PROBE = "        readinessProbe: {httpGet: {port: 80}, periodSeconds: 2}\n";
const SETUP = "kubectl apply -f running.yaml";
const UPDATE = "kubectl apply -f web.yaml";
const CONFIG_MAPS_PER_KILOBYTE = 1.17;

/** `make(0)`, `make(1)` and so on. */
export const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Running at v1, and given v2. */
function files(running) {
  return { "running.yaml": running, "web.yaml": running.replaceAll(":v1", ":v2") };
}

/**
 * One workload's update.
 * `size` is the replicas, or a DaemonSet's nodes. `budget` is the fields of `rollingUpdate`.
 * `pod` is further lines of the pod's spec, and `keys` further keys of the scenario.
 */
export function rollout({
  kind = "Deployment",
  size,
  budget,
  nodes = 3,
  script = "",
  pod = "",
  keys = {},
}) {
  const isDaemonSet = kind === "DaemonSet";
  const replicas = isDaemonSet ? "" : `  replicas: ${size}\n`;
  const strategyKey = kind === "Deployment" ? "strategy" : "updateStrategy";
  const strategy = budget ? `  ${strategyKey}: {rollingUpdate: {${budget}}}\n` : "";
  const running = manifest("web", PROBE + pod)
    .replace("Deployment", kind)
    .replace("  replicas: 3\n", replicas + strategy);

  const scenario = {
    nodes: isDaemonSet ? size : nodes,
    ...keys,
    files: files(running),
    setup: SETUP,
    script: `${UPDATE}\n${script}`,
  };
  return JSON.stringify(scenario, null, 1);
}

/** The manifests of many Deployments. */
export function deployments(count) {
  return repeat(count, (index) => manifest(`app${index}`)).join("---\n");
}

/** The update of many Deployments at once. */
export function workloads(count) {
  const scenario = { files: files(deployments(count)), setup: SETUP, script: UPDATE };
  return JSON.stringify(scenario, null, 1);
}

/** An install file: one workload among much else. */
export function bundle(kilobytes) {
  const data = repeat(40, (index) => `  key${index}: some value\n`).join("");
  const configMaps = repeat(
    Math.round(kilobytes * CONFIG_MAPS_PER_KILOBYTE),
    (index) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c${index}}\ndata:\n${data}`,
  );
  return [...configMaps, manifest("web")].join("---\n");
}
