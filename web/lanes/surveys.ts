// Runs whole lanes, and remembers the results for Compare and Lab alike.
import { useEffect, useMemo, useSyncExternalStore } from "react";
import { startEngine } from "../engine/client.ts";
import type { Answer } from "../engine/problems.ts";
import type { Survey } from "../engine/surveyor.ts";
import { useWalk } from "../walk/context.ts";
import type { Source } from "../walk/source.ts";
import { type Limits, Pool, type Runner } from "./pool.ts";

export type Job = Source & { lane: string };

interface State {
  running: Runner<Job>[];
  stopped: boolean;
}

const mostRemembered = 1024;

/** Only some browsers say how many GiB the device has. */
const { hardwareConcurrency, deviceMemory = 4 } = navigator as Navigator & { deviceMemory?: number };
const limits: Limits = { workers: Math.min(4, hardwareConcurrency), bytes: (Math.min(8, deviceMemory) * 2 ** 30) / 4 };

function keyOf({ lane, attachments, text }: Job): string {
  return `${attachments?.edition}\n${lane}\n${text}`;
}

class Surveys {
  #state: State = { running: [], stopped: false };
  #listeners = new Set<() => void>();
  #answers = new Map<string, Answer<Survey>>();
  #wanted: Job[] = [];
  readonly #pool: Pool<Job> = new Pool<Job>(
    {
      start: () => startEngine("full"),
      next: (running) =>
        this.#state.stopped
          ? undefined
          : this.#wanted.find((job) => !this.answerFor(job) && !running.map(keyOf).includes(keyOf(job))),
      finish: (job, answer) => this.#answers.set(keyOf(job), answer),
      changed: () => this.#set({ running: this.#pool.runners }),
    },
    limits,
  );

  getState = (): State => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  answerFor(job: Job): Answer<Survey> | undefined {
    return this.#answers.get(keyOf(job));
  }

  /** In place of whatever was wanted before. */
  want(jobs: Job[]): void {
    const keys = new Set(jobs.map(keyOf));
    if (this.#answers.size > mostRemembered)
      this.#answers = new Map([...this.#answers].filter(([key]) => keys.has(key)));
    this.#wanted = jobs;
    this.#set({ stopped: false });
    this.#pool.update((job) => keys.has(keyOf(job)));
  }

  stop(): void {
    this.#set({ stopped: true });
    this.#pool.update(() => false);
  }

  resume(): void {
    this.want(this.#wanted);
  }

  #set(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}

export const surveys = new Surveys();

/** `jobs` must keep its identity. They run for as long as the component stays. */
export function useSurveys(jobs: Job[]): State {
  useEffect(() => {
    surveys.want(jobs);
    return () => surveys.stop();
  }, [jobs]);
  return useSyncExternalStore(surveys.subscribe, surveys.getState);
}

/** A job for each lane of the open scenario. */
export function useLaneJobs(): Job[] {
  const { source, overview } = useWalk();
  return useMemo(() => overview.lanes.map(([lane]) => ({ ...source, lane })), [source, overview]);
}

export interface Surveyed extends Survey {
  job: Job;
  label: string;
  /** Its place among the lanes. */
  number: number;
}

export function finished(jobs: Job[]): Surveyed[] {
  return jobs.flatMap((job, number) => {
    const survey = surveys.answerFor(job)?.value;
    return survey ? [{ ...survey, job, label: job.lane, number }] : [];
  });
}
