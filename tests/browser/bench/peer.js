// webernetes, with its clock paused and jumped from timer to timer. It also simulates etcd and a
// network. Its pods have no probe, which is less work than ours do.

import { BaseImage, Cluster } from "@ngrok/webernetes";

const TIMEOUT_MILLIS = 60_000;

function image(version) {
  return class extends BaseImage {
    static imageName = "web";
    static imageVersion = version;
    defaultCommand = ["serve"];

    exec(context) {
      return context.waitUntilKilled();
    }
  };
}

function deployment(replicas, version) {
  const labels = { app: "web" };
  const containers = [{ name: "app", image: `web:${version}` }];
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web" },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    },
  };
}

function hasRolledOut(object, replicas, version) {
  if (!object?.status) return false;

  const { metadata, spec, status } = object;
  const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
  return (
    spec.template.spec.containers[0].image === `web:${version}` &&
    status.observedGeneration === metadata.generation &&
    counts.every((count) => count === replicas)
  );
}

async function jumpToNextTimer(clock) {
  // A paused clock holds back its own microtasks too, and they must all run before time moves.
  do {
    clock.step(0);
    await new Promise(setImmediate);
  } while (clock.microtasks.length > 0);

  let soonest = Infinity;
  for (const task of clock.tasks.values()) soonest = Math.min(soonest, task.dueAtMs);
  clock.step(Math.max(0, soonest - clock.nowMs()));
}

/** The time for the update alone: starting the cluster and the first version is not counted. */
export async function peerRollout(replicas) {
  const cluster = new Cluster();
  cluster.registerImage(image("v1"));
  cluster.registerImage(image("v2"));
  await cluster.init();
  cluster.pause();

  let latest;
  const informer = cluster.informer("deployments", (_, object) => {
    if (object.metadata.name === "web") latest = object;
  });

  async function rollOut(version) {
    const applied = cluster.apply([deployment(replicas, version)]);
    const deadline = performance.now() + TIMEOUT_MILLIS;
    while (!hasRolledOut(latest, replicas, version)) {
      if (performance.now() > deadline) {
        throw new Error(`webernetes did not roll ${replicas} replicas within a minute`);
      }
      await jumpToNextTimer(cluster.clock);
    }
    await applied;
  }

  await rollOut("v1");
  const start = performance.now();
  await rollOut("v2");
  const took = performance.now() - start;

  cluster.resume();
  await informer.stop();
  await cluster.close();
  return took;
}
