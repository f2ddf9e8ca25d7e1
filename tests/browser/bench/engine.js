// The engine's speed, in wasm and through the command line.

import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { root } from "../support.js";
import { bundle, deployments, repeat, rollout, workloads } from "./inputs.js";
import { median } from "./report.js";

const RUNS = 5;
/** For what takes long. */
const FEW_RUNS = 3;
const ONE_AT_A_TIME = "maxSurge: 1, maxUnavailable: 0";

const SPREAD = `      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
`;

const KUBECTL_COMMANDS = [
  // This one does nothing, so it is the baseline for the others.
  "version --client",
  "get pods -o wide",
  "get all -o yaml",
  "get pods -o jsonpath={..image}",
  "get events",
  "describe deploy web",
  "describe pods",
  "describe nodes",
  "logs deploy/web --all-pods",
  "rollout status deploy/web",
  "rollout history deploy/web",
  "rollout undo deploy/web",
  "wait --for=condition=Ready pods --all",
  `patch deploy web -p '{"spec":{"minReadySeconds":5}}'`,
  "label pods --all tier=front",
  "delete pods --all",
  "drain node-1",
  "delete deploy web",
];

async function timePeer(replicas) {
  // The peer's package loads only through a bundler.
  const outfile = `${root}/target/peer.mjs`;
  const entryPoints = [`${root}/tests/browser/bench/peer.js`];
  await build({ entryPoints, outfile, bundle: true, format: "esm" });
  const { peerRollout } = await import(outfile);

  const times = [];
  while (times.length < FEW_RUNS) times.push(await peerRollout(replicas));
  return median(times);
}

/** A whole process, with its start-up. */
function timeCommand(line, input, runs = RUNS) {
  const program = `${root}/target/release/rollout`;
  const once = () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(program, line.split(" "), { input, maxBuffer: 1e9 });
    const took = performance.now() - start;

    // A quiet 1 is a verdict on the rollout, not a failure of the command.
    const hasWorked = status === 0 || (status === 1 && stderr.length === 0);
    if (!hasWorked) throw new Error(`rollout ${line}: ${stderr}`);
    return took;
  };
  return median(repeat(runs, once));
}

/** Runs in the browser, so it can use nothing else of this file. */
async function mountRepeatedly({ text, leastRuns, leastMillis }) {
  const engine = await import("./page.js");
  const { memory } = await engine.default();
  const emptyBytes = memory.buffer.byteLength;

  const times = [];
  let bytes;
  const until = performance.now() + leastMillis;
  while (times.length < leastRuns || performance.now() < until) {
    const start = performance.now();
    const mounted = engine.mount(document.createElement("div"), text, "{}", () => {});
    mounted.summaries();
    times.push(performance.now() - start);

    bytes ??= memory.buffer.byteLength - emptyBytes;
    mounted.destroy();
    mounted.free();
    await new Promise((next) => setTimeout(next));
  }
  return { times, bytes };
}

/**
 * From the text to the summaries and steps, in a fresh instance that warms up on this input.
 * Nothing is drawn.
 */
async function measureWasm(open, text) {
  const page = await open("blank.html");
  const job = { text, leastRuns: RUNS, leastMillis: 700 };
  const { times, bytes } = await page.evaluate(mountRepeatedly, job);
  await page.close();
  return { time: median(times), megabytes: bytes / 1e6 };
}

export async function simulation(open) {
  const measure = async (name, options) => {
    const text = rollout(options);
    const { time } = await measureWasm(open, text);
    return { rollout: name, wasm: time, command: timeCommand("run - --summary", text) };
  };

  const rows = [];
  for (const size of [10, 100]) {
    const webernetes = await timePeer(size);
    const row = await measure(`Deployment, ${size}, 25%/25%`, { size });
    rows.push({ ...row, webernetes, "times faster": webernetes / row.wasm });
  }

  const large = {
    "Deployment, 1,000, 25%/25%": {},
    "Deployment, 1,000, 1/0": { budget: ONE_AT_A_TIME },
    "StatefulSet, 1,000": { kind: "StatefulSet" },
    "DaemonSet, 1,000, 0/25%": { kind: "DaemonSet", budget: "maxUnavailable: 25%" },
    "DaemonSet, 1,000, 25%/0": { kind: "DaemonSet", budget: "maxSurge: 25%, maxUnavailable: 0" },
    "DaemonSet, 1,000, 1/0": { kind: "DaemonSet", budget: ONE_AT_A_TIME },
  };
  for (const [name, options] of Object.entries(large)) {
    rows.push(await measure(name, { size: 1000, ...options }));
  }
  return rows;
}

function longScript(lines) {
  const twoLines = (index) => `kubectl scale deploy/web --replicas=${3 + (index % 4)}\nsleep 7\n`;
  return rollout({ size: 3, script: repeat(lines / 2, twoLines).join("") });
}

export async function growth(open) {
  const dimensions = {
    replicas: { from: 1000, make: (size) => rollout({ size }) },
    "replicas at 1/0": { from: 1000, make: (size) => rollout({ size, budget: ONE_AT_A_TIME }) },
    "StatefulSet replicas": { from: 1000, make: (size) => rollout({ kind: "StatefulSet", size }) },
    "nodes, for 1,000 pods": { from: 100, make: (nodes) => rollout({ size: 1000, nodes }) },
    "nodes, for 1,000 spread pods": {
      from: 100,
      make: (nodes) => rollout({ size: 1000, nodes, pod: SPREAD }),
    },
    "DaemonSet nodes": { from: 100, make: (size) => rollout({ kind: "DaemonSet", size }) },
    workloads: { from: 100, make: workloads },
    "script lines": { from: 1000, make: longScript },
    "kB of manifests": { from: 500, make: bundle },
  };

  const rows = [];
  for (const [name, { from, make }] of Object.entries(dimensions)) {
    const small = await measureWasm(open, make(from));
    const large = await measureWasm(open, make(from * 10));
    rows.push({
      "ten times the": name,
      from,
      wasm: small.time,
      "wasm, tenfold": large.time,
      "× time": large.time / small.time,
      "× memory": large.megabytes / small.megabytes,
      MB: large.megabytes,
    });
  }
  return rows;
}

export function features() {
  const healthy = (size) => rollout({ size });
  const crashing = (size) => rollout({ size, keys: { images: { "web:v2": { fault: "crash" } } } });
  const cases = {
    "run, narrated": { line: "run -", make: healthy },
    "check, with a crash to diagnose": { line: "check -", make: crashing },
    "check of as many workloads": { line: "check -", make: deployments },
    "check of as many kB": { line: "check -", make: bundle },
    sweep: { line: "sweep -", make: healthy },
    svg: { line: "svg -", make: healthy },
    "svg --chart": { line: "svg - --chart", make: healthy },
  };

  const rows = [];
  for (const [name, { line, make }] of Object.entries(cases)) {
    const row = { "command line": name };
    for (const size of [10, 100, 1000]) {
      row[`size ${size}`] = timeCommand(line, make(size), FEW_RUNS);
    }
    rows.push(row);
  }
  return rows;
}

export async function commands(open) {
  const rows = [];
  for (const command of KUBECTL_COMMANDS) {
    const script = `sleep 60\nkubectl ${command}`;
    const small = rollout({ size: 100, script });
    const large = rollout({ size: 1000, script });
    rows.push({
      "a rollout, then kubectl": `\`${command}\``,
      "wasm, 100 pods": (await measureWasm(open, small)).time,
      "wasm, 1,000": (await measureWasm(open, large)).time,
      "command, 1,000": timeCommand("run - --json", large, FEW_RUNS),
    });
  }
  return rows;
}
