// Many runs, on several cores.
import { availableParallelism, totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Answer } from "../lib/engine/errors.ts";
import type { SampledRun } from "../lib/engine/run-sampler.ts";
import { type Answers, type Job, keyOf } from "../lib/lab/plan.ts";
import type { ProgressLine } from "./progress.ts";
import type { Sample } from "./worker.ts";

/** A core may take this much. */
const workerBytes = 2 * 2 ** 30;

export async function runAll(jobs: Job[], file: string, progress: ProgressLine): Promise<Answers> {
  const distinct = new Map(jobs.map((job) => [keyOf(job), job]));
  const [waiting, answers] = [distinct.entries(), new Map<string, Answer<SampledRun>>()];
  const work = async (): Promise<void> => {
    const worker = new Worker(new URL(/* @vite-ignore */ "./worker.js", import.meta.url));
    const sample = wrap<Sample>(nodeEndpoint(worker));
    for (const [key, { text, lane }] of waiting) {
      answers.set(key, await sample(text, file, lane));
      progress.subject = `${answers.size} of ${distinct.size} runs`;
      await progress.pace({ done: answers.size, total: distinct.size });
    }
    await worker.terminate();
  };
  const workers = Math.min(distinct.size, availableParallelism(), Math.max(1, Math.floor(totalmem() / workerBytes)), 8);
  await Promise.all(Array.from({ length: workers }, work));
  return (job) => answers.get(keyOf(job));
}
