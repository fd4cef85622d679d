// Runs whole lanes, and remembers the results for Compare and Lab alike.

import { useEffect, useMemo } from "react";
import { create } from "zustand";
import type { Answer } from "../../lib/engine/errors.ts";
import type { SampledRun } from "../../lib/engine/run-sampler.ts";
import { type Job, keyOf } from "../../lib/lab/plan.ts";
import { useOverview, useSource } from "./session.ts";
import { startEngine } from "./workers/client.ts";
import { type Limits, Pool, type Runner } from "./workers/pool.ts";

export interface RunsState {
  running: Runner<Job>[];
  /** A person has cancelled the runs that are left. */
  stopped: boolean;
}

const mostRemembered = 1024;

/** Only some browsers say how many GiB the device has. */
const { hardwareConcurrency, deviceMemory = 4 } = navigator as Navigator & { deviceMemory?: number };
const limits: Limits = { workers: Math.min(4, hardwareConcurrency), bytes: (Math.min(8, deviceMemory) * 2 ** 30) / 4 };

const useRunsState = create<RunsState>(() => ({ running: [], stopped: false }));
const answers = new Map<string, Answer<SampledRun>>();
let wanted: Job[] = [];

const pool: Pool<Job> = new Pool<Job>(
  {
    start: startEngine,
    next: (running) =>
      useRunsState.getState().stopped
        ? undefined
        : wanted.find((job) => !answerFor(job) && !running.map(keyOf).includes(keyOf(job))),
    finish: (job, answer) => answers.set(keyOf(job), answer),
    changed: () => useRunsState.setState({ running: pool.runners }),
  },
  limits,
);

export function answerFor(job: Job): Answer<SampledRun> | undefined {
  return answers.get(keyOf(job));
}

/** In place of whatever was wanted before. */
export function startRuns(jobs = wanted): void {
  const keys = new Set(jobs.map(keyOf));
  if (answers.size > mostRemembered) for (const key of answers.keys()) if (!keys.has(key)) answers.delete(key);
  wanted = jobs;
  useRunsState.setState({ stopped: false });
  pool.update((job) => keys.has(keyOf(job)));
}

export function stopRuns(): void {
  useRunsState.setState({ stopped: true });
  pool.update(() => false);
}

/** `jobs` must keep its identity. They run for as long as the component stays. */
export function useRuns(jobs: Job[]): RunsState {
  useEffect(() => {
    startRuns(jobs);
    return stopRuns;
  }, [jobs]);
  return useRunsState();
}

/** A job for each lane of the open scenario. */
export function useLaneJobs(): Job[] {
  const source = useSource();
  const overview = useOverview();
  return useMemo(() => overview.lanes.map(([lane]) => ({ ...source, lane })), [source, overview]);
}
