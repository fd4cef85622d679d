// Runs whole lanes in a worker, one after another, and remembers the results for Compare and Lab alike.
import { proxy } from "comlink";
import { useEffect, useMemo, useSyncExternalStore } from "react";
import { type Started, startEngine } from "../engine/client.ts";
import type { Work } from "../engine/pace.ts";
import { type Answer, plainProblem } from "../engine/problems.ts";
import type { Survey } from "../engine/surveyor.ts";
import { useWalk } from "../walk/context.ts";
import type { Source } from "../walk/source.ts";

export type Job = Source & { lane: string };

interface State {
  running?: { job: Job; work?: Work };
  stopped: boolean;
}

const mostRemembered = 1024;

function keyOf({ lane, attachments, text }: Job): string {
  return `${attachments?.edition}\n${lane}\n${text}`;
}

class Surveys {
  #state: State = { stopped: false };
  #listeners = new Set<() => void>();
  #answers = new Map<string, Answer<Survey>>();
  #wanted: Job[] = [];
  #core: Started | undefined;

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
    const [{ running }, keys] = [this.#state, new Set(jobs.map(keyOf))];
    if (this.#answers.size > mostRemembered)
      this.#answers = new Map([...this.#answers].filter(([key]) => keys.has(key)));
    this.#wanted = jobs;
    this.#set({ stopped: false });
    if (!running) this.#drain();
    else if (!keys.has(keyOf(running.job))) this.#core?.surveyor.cancel();
  }

  stop(): void {
    this.#set({ stopped: true });
    this.#core?.surveyor.cancel();
  }

  resume(): void {
    this.want(this.#wanted);
  }

  #next(): Job | undefined {
    return this.#state.stopped ? undefined : this.#wanted.find((job) => !this.answerFor(job));
  }

  async #drain(): Promise<void> {
    for (let job = this.#next(); job; job = this.#next()) {
      this.#set({ running: { job } });
      const answer = await this.#survey(job).catch((error): Answer<Survey> => {
        this.#release();
        return { problem: plainProblem(`The simulator stopped: ${error}.`, "Try a smaller run.") };
      });
      if (answer.value || answer.problem) this.#answers.set(keyOf(job), answer);
    }
    this.#release();
    this.#set({ running: undefined });
  }

  async #survey(job: Job): Promise<Answer<Survey>> {
    this.#core ??= await startEngine("full");
    await this.#core.surveyor.watch(proxy((work) => this.#set({ running: { job, work } })));
    return this.#next() ? this.#core.surveyor.survey({ text: job.text, attachments: job.attachments }, job.lane) : {};
  }

  /** A worker gives its memory back only by ending. */
  #release(): void {
    this.#core?.stop();
    this.#core = undefined;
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
