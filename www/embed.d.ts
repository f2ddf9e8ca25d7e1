/** How a run ends for one workload: a line of `rollout run --summary`. */
export interface Summary {
  kind: string;
  name: string;
  namespace: string;
  outcome: "complete" | "degraded" | "stuck" | "manual" | "invalid";
  /** From the first write to completion; null if it never completes. */
  seconds: number | null;
  replicas: number;
  fewestAvailable: number;
  mostPods: number;
  failedRequests: number;
  outageSeconds: number;
  mixedSeconds: number;
  peakCpuMillicores: number;
  peakMemoryBytes: number;
  error?: string;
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
