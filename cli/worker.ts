// A thread that runs jobs for cli/jobs.ts, with a core of its own.
import "./load-core.ts";
import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { type Answer, answer, settled } from "../lib/engine/errors.ts";
import { RunSampler, type SampledRun } from "../lib/engine/run-sampler.ts";
import { sourceOf } from "./source-file.ts";

const sampler = new RunSampler();

/** The text stands where `file` does, so its traces lie beside that. */
function sample(text: string, file: string, lane: string): Promise<Answer<SampledRun>> {
  return answer(async () => settled(await sampler.sample(await sourceOf(text, file), lane)));
}

export type Sample = typeof sample;

if (parentPort) expose(sample, nodeEndpoint(parentPort));
