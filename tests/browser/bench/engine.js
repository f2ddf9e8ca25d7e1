// The engine's speed, in wasm and through the command line.

import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { root } from "../support.js";
import { bundle, median, rollout, workloads } from "./inputs.js";

/** The peer's package loads only through a bundler. */
async function peer(size) {
  const outfile = `${root}/target/peer.mjs`;
  await build({ entryPoints: [`${root}/tests/browser/bench/peer.js`], outfile, bundle: true, format: "esm" });
  const { peerRollout } = await import(outfile);
  return median([await peerRollout(size), await peerRollout(size), await peerRollout(size)]);
}

/** A whole process, with its start-up. */
function native(args, input, times = 5) {
  const once = () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(`${root}/target/release/rollout`, args, { input, maxBuffer: 1e9 });
    if (status !== 0 && (status !== 1 || stderr.length)) throw new Error(`rollout ${args.join(" ")}: ${stderr}`);
    return performance.now() - start;
  };
  return median(Array.from({ length: times }, once));
}

/** From the text to the summaries and steps, in a fresh instance that has warmed up on this input. Nothing is drawn. */
async function wasm(open, text) {
  const page = await open("blank.html");
  const { times, bytes } = await page.evaluate(async (text) => {
    const engine = await import("./page.js");
    const [{ memory }, times] = [await engine.default(), []];
    const empty = memory.buffer.byteLength;
    let bytes;
    for (const until = performance.now() + 700; times.length < 5 || performance.now() < until; ) {
      const start = performance.now();
      const mounted = engine.mount(document.createElement("div"), text, "{}", () => {});
      mounted.summaries();
      times.push(performance.now() - start);
      bytes ??= memory.buffer.byteLength - empty;
      mounted.destroy();
      mounted.free();
      await new Promise((next) => setTimeout(next));
    }
    return { times, bytes };
  }, text);
  await page.close();
  return { time: median(times), megabytes: bytes / 1e6 };
}

export async function simulation(open) {
  const rows = [];
  const add = async (name, options, more = () => ({})) => {
    const text = rollout(options);
    const { time } = await wasm(open, text);
    rows.push({ rollout: name, wasm: time, command: native(["run", "-", "--summary"], text), ...more(time) });
  };
  for (const size of [10, 100]) {
    const webernetes = await peer(size);
    await add(`Deployment, ${size}, 25%/25%`, { size }, (time) => ({ webernetes, "times faster": webernetes / time }));
  }
  await add("Deployment, 1,000, 25%/25%", { size: 1000 });
  await add("Deployment, 1,000, 1/0", { size: 1000, budget: "maxSurge: 1, maxUnavailable: 0" });
  await add("StatefulSet, 1,000", { kind: "StatefulSet", size: 1000 });
  await add("DaemonSet, 1,000, 0/25%", { kind: "DaemonSet", size: 1000, budget: "maxUnavailable: 25%" });
  await add("DaemonSet, 1,000, 25%/0", { kind: "DaemonSet", size: 1000, budget: "maxSurge: 25%, maxUnavailable: 0" });
  await add("DaemonSet, 1,000, 1/0", { kind: "DaemonSet", size: 1000, budget: "maxSurge: 1, maxUnavailable: 0" });
  return rows;
}

export async function growth(open) {
  const spread = "      topologySpreadConstraints:\n      - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}\n";
  const line = (_, index) => `kubectl scale deploy/web --replicas=${3 + (index % 4)}\nsleep 7\n`;
  const kinds = {
    replicas: [1000, (size) => rollout({ size })],
    "replicas at 1/0": [1000, (size) => rollout({ size, budget: "maxSurge: 1, maxUnavailable: 0" })],
    "StatefulSet replicas": [1000, (size) => rollout({ kind: "StatefulSet", size })],
    "nodes, for 1,000 pods": [100, (nodes) => rollout({ size: 1000, nodes })],
    "nodes, for 1,000 spread pods": [100, (nodes) => rollout({ size: 1000, nodes, pod: spread })],
    "DaemonSet nodes": [100, (size) => rollout({ kind: "DaemonSet", size })],
    workloads: [100, workloads],
    "script lines": [1000, (lines) => rollout({ size: 3, script: Array.from({ length: lines / 2 }, line).join("") })],
    "kB of manifests": [500, bundle],
  };
  const rows = [];
  for (const [name, [size, make]] of Object.entries(kinds)) {
    const [small, large] = [await wasm(open, make(size)), await wasm(open, make(size * 10))];
    const ratios = { "× time": large.time / small.time, "× memory": large.megabytes / small.megabytes };
    rows.push({ "ten times the": name, from: size, wasm: small.time, "wasm, tenfold": large.time, ...ratios, MB: large.megabytes });
  }
  return rows;
}

export function features() {
  const broken = (size) => rollout({ size, keys: { images: { "web:v2": { fault: "crash" } } } });
  const cases = {
    "run, narrated": ["run -", (size) => rollout({ size })],
    "check, with a crash to diagnose": ["check -", broken],
    "check of as many workloads": ["check -", (size) => JSON.parse(workloads(size)).files["web.yaml"]],
    "check of as many kB": ["check -", bundle],
    sweep: ["sweep -", (size) => rollout({ size })],
    svg: ["svg -", (size) => rollout({ size })],
    "svg --chart": ["svg - --chart", (size) => rollout({ size })],
  };
  const bySize = (args, make) => Object.fromEntries([10, 100, 1000].map((size) => [`size ${size}`, native(args.split(" "), make(size), 3)]));
  return Object.entries(cases).map(([name, [args, make]]) => ({ "command line": name, ...bySize(args, make) }));
}

const LINES = [
  "get pods -o wide", "get all -o yaml", "get pods -o jsonpath={..image}", "get events", "describe deploy web", "describe pods", "describe nodes",
  "logs deploy/web --all-pods", "rollout status deploy/web", "rollout history deploy/web", "rollout undo deploy/web", "wait --for=condition=Ready pods --all",
  "patch deploy web -p '{\"spec\":{\"minReadySeconds\":5}}'", "label pods --all tier=front", "delete pods --all", "drain node-1", "delete deploy web",
];

export async function commands(open) {
  const rows = [];
  for (const line of ["version --client", ...LINES]) {
    const [small, large] = [100, 1000].map((size) => rollout({ size, script: `sleep 60\nkubectl ${line}` }));
    const times = { "wasm, 100 pods": (await wasm(open, small)).time, "wasm, 1,000": (await wasm(open, large)).time };
    rows.push({ "a rollout, then kubectl": `\`${line}\``, ...times, "command, 1,000": native(["run", "-", "--json"], large, 3) });
  }
  return rows;
}
