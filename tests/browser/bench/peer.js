// webernetes, with its clock paused and jumped from timer to timer. It also simulates etcd and a network.
// Its pods have no probe, which is less work than ours do.

import { BaseImage, Cluster } from "@ngrok/webernetes";

const image = (version) =>
  class extends BaseImage {
    static imageName = "web";
    static imageVersion = version;
    defaultCommand = ["serve"];
    exec(context) {
      return context.waitUntilKilled();
    }
  };

function deployment(replicas, version) {
  const container = { name: "app", image: `web:${version}` };
  const template = { metadata: { labels: { app: "web" } }, spec: { containers: [container] } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec: { replicas, selector: { matchLabels: { app: "web" } }, template } };
}

/** The time for the update alone: starting the cluster and the first version is not counted. */
export async function peerRollout(replicas) {
  const cluster = new Cluster();
  ["v1", "v2"].forEach((version) => cluster.registerImage(image(version)));
  await cluster.init();
  cluster.pause();
  let latest;
  const informer = cluster.informer("deployments", (_, object) => object.metadata.name === "web" && (latest = object));
  const roll = async (version) => {
    const isDone = ({ metadata, spec, status } = {}) =>
      spec?.template.spec.containers[0].image === `web:${version}` &&
      status?.observedGeneration === metadata.generation &&
      [status.replicas, status.updatedReplicas, status.availableReplicas].every((count) => count === replicas);
    const applied = cluster.apply([deployment(replicas, version)]);
    for (const deadline = performance.now() + 60_000; !isDone(latest); ) {
      if (performance.now() > deadline) throw new Error(`webernetes did not roll ${replicas} replicas within a minute`);
      // A paused clock holds back its own microtasks too, and they must all run before time moves.
      do {
        cluster.clock.step(0);
        await new Promise(setImmediate);
      } while (cluster.clock.microtasks.length);
      const next = [...cluster.clock.tasks.values()].reduce((soonest, task) => Math.min(soonest, task.dueAtMs), Infinity);
      cluster.clock.step(Math.max(0, next - cluster.clock.nowMs()));
    }
    await applied;
  };
  await roll("v1");
  const start = performance.now();
  await roll("v2");
  const took = performance.now() - start;
  cluster.resume();
  await informer.stop();
  await cluster.close();
  return took;
}
