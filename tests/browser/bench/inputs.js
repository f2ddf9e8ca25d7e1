import { manifest } from "../support.js";

const PROBE = "        readinessProbe: {httpGet: {port: 80}, periodSeconds: 2}\n";

/** `size` is the replicas, or a DaemonSet's nodes. */
export function rollout({ kind = "Deployment", size, budget, nodes = 3, script = "", pod = "", keys = {} }) {
  const strategy = budget ? `  ${kind === "Deployment" ? "strategy" : "updateStrategy"}: {rollingUpdate: {${budget}}}\n` : "";
  const running = manifest("web", PROBE + pod)
    .replace("Deployment", kind)
    .replace("  replicas: 3\n", (kind === "DaemonSet" ? "" : `  replicas: ${size}\n`) + strategy);
  const files = { "running.yaml": running, "web.yaml": running.replace("web:v1", "web:v2") };
  const setup = "kubectl apply -f running.yaml";
  return JSON.stringify({ nodes: kind === "DaemonSet" ? size : nodes, ...keys, files, setup, script: `kubectl apply -f web.yaml\n${script}` }, null, 1);
}

export function workloads(count) {
  const all = Array.from({ length: count }, (_, index) => manifest(`app${index}`)).join("---\n");
  const files = { "running.yaml": all, "web.yaml": all.replaceAll(":v1", ":v2") };
  return JSON.stringify({ files, setup: "kubectl apply -f running.yaml", script: "kubectl apply -f web.yaml" }, null, 1);
}

/** An install file: one workload among much else. */
export function bundle(kilobytes) {
  const data = Array.from({ length: 40 }, (_, index) => `  key${index}: some value\n`).join("");
  const filler = (_, index) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c${index}}\ndata:\n${data}`;
  return [...Array.from({ length: Math.round(kilobytes * 1.17) }, filler), manifest("web")].join("---\n");
}

export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
