/** How a run ends for one workload: a line of `rollout run --summary`. */
export interface Summary {
  kind: string;
  name: string;
  namespace: string;
  outcome: "complete" | "degraded" | "stuck" | "manual" | "deleted" | "unknown" | "invalid";
  /** The longest rollout, from its change to its completion; null if it never completes. */
  seconds: number | null;
  replicas: number;
  fewestAvailable: number;
  mostPods: number;
  failedRequests: number;
  outageSeconds: number;
  mixedSeconds: number;
  peakCpuMillicores: number;
  peakMemoryBytes: number;
  /** What is still so when the run ends. */
  ongoing?: ("outage" | "failures" | "mixed")[];
  /** Only if there are several. */
  rollouts?: Rollout[];
  /** Why the outcome is `invalid` or `unknown`. */
  error?: string;
}

export interface Rollout {
  revision: number | null;
  /** The earlier revision that it brings back. */
  restores?: number;
  outcome: Summary["outcome"] | "superseded" | "rolled-back";
  startSeconds: number;
  endSeconds: number | null;
  seconds: number | null;
  replicas: number;
  fewestAvailable: number;
  mostPods: number;
  failedRequests: number;
}

export interface Step {
  /** Counted from 1. */
  step: number;
  steps: number;
  seconds: number;
  /** A stable word, such as "grow", "shrink", "ready" or "complete". */
  kind: string;
  title: string;
  detail: string;
}

export interface RolloutPlayground extends HTMLElement {
  /** Takes a scenario or manifests. Resolves once the run is computed and drawn, and rejects with the error. */
  load(text: string): Promise<Summary[]>;
  play(): Promise<void>;
  pause(): Promise<void>;
  /** Moves by a number of steps, backwards if it is negative, and pauses. */
  step(by?: number): Promise<void>;
  /** Goes to a step, counted from 1, and pauses. */
  seek(step: number): Promise<void>;
  addEventListener(
    type: "step",
    listener: (event: CustomEvent<Step>) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: AddEventListenerOptions | boolean,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "rollout-playground": RolloutPlayground;
  }
}
