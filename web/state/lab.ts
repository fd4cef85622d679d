import { create } from "zustand";
import type { Counters, Overview, Pattern, SchemeInfo } from "../../lib/engine/generated.ts";
import { numberOrText } from "../../lib/engine/json.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { valuesIn, varied } from "../../lib/scenario/sweep.ts";
import type { Job } from "./runs.ts";

export interface Sweep {
  /** The scenario that it varies. */
  base: Source;
  key: string;
  values: string[];
  /** For each value, a job for each lane. */
  jobs: Job[][];
}

/** It throws `InputError` if the key or the values make no sense. */
export function planSweep(source: Source, overview: Overview, schemes: SchemeInfo[], key: string, text: string): Sweep {
  const values = valuesIn(text);
  const jobsAt = (value: string): Job[] =>
    overview.lanes.map((lane) => ({
      name: source.name,
      attachments: source.attachments,
      text: JSON.stringify(varied(overview, lane, key, numberOrText(value), schemes), null, 2),
      lane: lane[0],
    }));
  return { base: source, key, values, jobs: values.map(jobsAt) };
}

/** Whether `source` is the swept scenario, or one of its variants, as it is after a point was opened in Walk. */
export function covers({ base, jobs }: Sweep, source: Source): boolean {
  return [base, ...jobs.flat()].some(
    ({ text, attachments }) => text === source.text && attachments === source.attachments,
  );
}

export type CounterName = keyof Counters;

interface LabState {
  /** The latest, which outlives a visit to Walk, though not a change of scenario. */
  sweep?: Sweep;
  sweepForm: { key: string; values?: string; isOwnKey?: boolean };
  workloadForm: { pattern: Pattern; size: string; count: string; preset: string };
  /** The counter that each chart shows. */
  swept: CounterName;
  total: CounterName;
  rate: CounterName;
  /** The lane of the histogram and the heat map. */
  focus?: string;
}

/** The OS rewrites a whole region for each burst of some patterns, so those start smaller. */
export function usualScale(pattern: Pattern): { size: string; count: string } {
  return ["fork", "churn", "switching"].includes(pattern)
    ? { size: "256KiB", count: "100_000" }
    : { size: "256MiB", count: "1_000_000" };
}

export const useLab = create<LabState>(() => ({
  sweepForm: { key: "tlb[0].entries" },
  workloadForm: { pattern: "random", ...usualScale("random"), preset: "" },
  swept: "cycles",
  total: "cycles",
  rate: "cycles",
}));
