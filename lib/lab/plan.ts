// The runs that an experiment needs.

import { type Answer, refuse } from "../engine/errors.ts";
import type { JsonValue, LaneOutline, SchemeInfo } from "../engine/generated.ts";
import { type JsonObject, listIn, numberOrText, objectIn } from "../engine/json.ts";
import type { SampledRun } from "../engine/run-sampler.ts";
import { laneItems } from "../scenario/lane-items.ts";
import { scriptScheme } from "../scenario/scripts.ts";
import type { Source } from "../scenario/source.ts";
import { type Outline, varied } from "../scenario/sweep.ts";
import { inOrder, valuesIn } from "../scenario/sweep-values.ts";
import type { LabSettings } from "../scenario/view.ts";

/** One lane of one scenario, to be run to its end. */
export type Job = Source & { lane: string };

/** None while a job has not been run. */
export type Answers = (job: Job) => Answer<SampledRun> | undefined;

/** Jobs with one key have one answer. */
export function keyOf({ lane, attachments, text }: Job): string {
  return `${attachments?.id}\n${lane}\n${text}`;
}

export interface SampledLane extends SampledRun {
  job: Job;
  label: string;
  /** Its place among the lanes. */
  number: number;
}

/** Those of `jobs`, one for each lane, that have run to their end. */
export function finished(jobs: Job[], answerFor: Answers): SampledLane[] {
  return jobs.flatMap((job, number) => {
    const sample = answerFor(job)?.value;
    return sample ? [{ ...sample, job, label: job.lane, number }] : [];
  });
}

export interface Sweep {
  key: string;
  /** From the lowest up. */
  values: string[];
  /** The one lane that is varied, if not all are. */
  only?: string;
  /** By value, by lane, and then by seed. */
  jobs: Job[][][];
}

export interface WorkloadRuns {
  name: string;
  /** By lane. */
  jobs: Job[];
}

const mostSeeds = 16;

export function seedCountIn(text = "1"): number {
  const count = Number(text);
  if (!Number.isInteger(count) || count < 1 || count > mostSeeds)
    refuse(`“${text.slice(0, 20)}” is no number of seeds.`, `Give 1 to ${mostSeeds}.`);
  return count;
}

/** The scenario with a seed that is `further` above its own. */
export function reseeded(document: JsonObject, further: number): JsonObject {
  const own = String(document.seed ?? 1)
    .replaceAll("_", "")
    .trim();
  if (further === 0 || !/^(\d+|0x[\da-f]+|0b[01]+)$/i.test(own)) return document;
  return { ...document, seed: String(BigInt.asUintN(64, BigInt(own) + BigInt(further))) };
}

export function laneCalled(label: string, lanes: LaneOutline[]): string {
  const labels = lanes.map(([known]) => known);
  return (
    labels.find((known) => known === label) ??
    labels.find((known) => known.toLowerCase() === label.toLowerCase()) ??
    refuse(`There is no lane “${label.slice(0, 40)}”.`, `Use one of: ${labels.join(", ")}.`)
  );
}

/** It throws `InputError` if the settings make no sense. */
export function planSweep(
  source: Source,
  outline: Outline,
  schemes: SchemeInfo[],
  settings: LabSettings,
): Sweep | undefined {
  const { sweep: key, values: text = "" } = settings;
  if (key === undefined) return undefined;
  const [values, seeds] = [inOrder(valuesIn(text), String), seedCountIn(settings.seeds)];
  const only = settings.only && laneCalled(settings.only, outline.lanes);
  const jobsAt = (value: string): Job[][] =>
    outline.lanes.map((lane) => {
      const isVaried = !only || only === lane[0];
      const document = isVaried
        ? varied(outline, lane, key, numberOrText(value), schemes, only ? [lane] : undefined)
        : objectIn(outline.document);
      return Array.from({ length: seeds }, (_, further) => jobOf(source, reseeded(document, further), lane[0]));
    });
  return { key, values, only, jobs: values.map(jobsAt) };
}

export function workloadsIn(document: JsonValue): JsonObject[] {
  return listIn(objectIn(document).workloads).map(objectIn);
}

/** One of a scenario's `workloads`, as a scenario of its own. */
export function withWorkload(document: JsonValue, { name, ...own }: JsonObject): JsonObject {
  const unshared = ["workloads", "stops", "expect", "description"];
  const shared = Object.fromEntries(Object.entries(objectIn(document)).filter(([key]) => !unshared.includes(key)));
  return { ...shared, ...own, title: shared.title ? `${shared.title}: ${name}` : String(name) };
}

/** Each job has only what its run depends on, so that scenarios with a lane and a workload in common share it. */
export function planWorkloads(
  source: Source,
  document: JsonValue,
  labels: string[],
  lanes: JsonValue[],
): WorkloadRuns[] {
  return workloadsIn(document).map((workload) => {
    const { title: _, ...whole } = withWorkload(document, workload);
    const jobs = labels.map((label, lane) => jobOf(source, { ...whole, schemes: lanes.slice(lane, lane + 1) }, label));
    return { name: String(workload.name), jobs };
  });
}

export interface Plan {
  /** The scenario's own program, under each lane. */
  lanes: Job[];
  workloads: WorkloadRuns[];
  /** The lane that ratios are taken to by default. A scripted design is measured against the others. */
  base: string;
  sweep?: Sweep;
}

export function planOf(source: Source, { document, lanes }: Outline): Plan {
  const labels = lanes.map(([label]) => label);
  return {
    lanes: labels.map((lane) => ({ ...source, lane })),
    base: (lanes.find(([, scheme]) => scheme !== scriptScheme) ?? lanes[0])?.[0] ?? "",
    workloads: planWorkloads(source, document, labels, laneItems(objectIn(document), lanes)),
  };
}

function jobOf({ name, attachments }: Source, document: JsonObject, lane: string): Job {
  return { name, attachments, text: JSON.stringify(document, null, 2), lane };
}
