// Runs jobs on several workers at once, as far as their memory allows.
import { proxy } from "comlink";
import { type Answer, diagnosticOf } from "../../../lib/engine/errors.ts";
import type { Work } from "../../../lib/engine/pace.ts";
import type { SampledRun } from "../../../lib/engine/run-sampler.ts";
import type { Input } from "../../../lib/engine/trace-store.ts";
import type { Started } from "./client.ts";

type Task = Input & { lane: string };

export interface Limits {
  workers: number;
  /** For all of them together. One alone may take more. */
  bytes: number;
}

export interface Client<Job> {
  start(): Promise<Started>;
  /** The next job that is wanted, and is none of those `running`. */
  next(running: Job[]): Job | undefined;
  finish(job: Job, answer: Answer<SampledRun>): void;
  changed(): void;
}

export interface Runner<Job> {
  job: Job;
  work?: Work;
  core?: Started;
}

export class Pool<Job extends Task> {
  /** Oldest first. */
  runners: Runner<Job>[] = [];
  readonly #client: Client<Job>;
  readonly #limits: Limits;
  /** Fewer than the limit, once that many have not fitted. */
  #workers: number;

  constructor(client: Client<Job>, limits: Limits) {
    [this.#client, this.#limits, this.#workers] = [client, limits, limits.workers];
  }

  /** Ends the runs that are no longer wanted, and starts as many others as there is room for. */
  update(isWanted: (job: Job) => boolean): void {
    for (const runner of this.runners.filter(({ job }) => !isWanted(job))) this.#end(runner);
    if (this.runners.length === 0) this.#workers = this.#limits.workers;
    this.#fill();
  }

  #fill(): void {
    for (let job = this.#next(); job && this.runners.length < this.#workers; job = this.#next()) {
      const runner = { job };
      this.runners.push(runner);
      this.#run(runner);
    }
    this.#client.changed();
  }

  #next(): Job | undefined {
    return this.#client.next(this.runners.map(({ job }) => job));
  }

  /** A worker goes on to further jobs, so that it reads a trace only once. */
  async #run(runner: Runner<Job>): Promise<void> {
    const isAlive = (): boolean => this.runners.includes(runner);
    try {
      runner.core = await this.#client.start();
      const { sampler } = runner.core;
      await sampler.watch(proxy((work) => isAlive() && this.#hear(runner, work)));
      while (isAlive()) {
        const { text, attachments, lane } = runner.job;
        const [answer, bytes] = [await sampler.sample({ text, attachments }, lane), await sampler.heldBytes()];
        if (!isAlive()) break;
        this.#client.finish(runner.job, answer);
        const job = bytes * this.#workers <= this.#limits.bytes ? this.#next() : undefined;
        if (!job) break;
        [runner.job, runner.work] = [job, undefined];
        this.#client.changed();
      }
    } catch (error) {
      // With others beside it, it may yet fit alone.
      if (isAlive() && this.#workers > 1) this.#workers = 1;
      else if (isAlive()) this.#client.finish(runner.job, { diagnostic: diagnosticOf(error) });
    }
    this.#end(runner);
    this.#fill();
  }

  #hear(runner: Runner<Job>, work: Work): void {
    runner.work = work;
    const [held, newest] = [this.runners.reduce((sum, { work }) => sum + (work?.bytes ?? 0), 0), this.runners.at(-1)];
    if (held > this.#limits.bytes && newest && this.runners.length > 1) {
      this.#end(newest);
      this.#workers = this.runners.length;
    }
    this.#client.changed();
  }

  /** A worker gives its memory back only by ending. */
  #end(runner: Runner<Job>): void {
    runner.core?.stop();
    this.runners = this.runners.filter((other) => other !== runner);
  }
}
