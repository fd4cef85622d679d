import type { Counters, Overview, Pattern, SchemeInfo } from "../../lib/engine/generated.ts";
import { numberOrText } from "../../lib/engine/json.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { varied } from "../../lib/scenario/sweep.ts";
import { inOrder, valuesIn } from "../../lib/scenario/sweep-values.ts";
import type { Job } from "./runs.ts";
import { createStored } from "./stored.ts";

export interface Sweep {
  key: string;
  /** From the lowest up. */
  values: string[];
  /** For each value, a job for each lane. */
  jobs: Job[][];
}

/** It throws `InputError` if the key or the values make no sense. */
export function planSweep(source: Source, overview: Overview, schemes: SchemeInfo[], key: string, text: string): Sweep {
  const values = inOrder(valuesIn(text), String);
  const jobsAt = (value: string): Job[] =>
    overview.lanes.map((lane) => ({
      name: source.name,
      attachments: source.attachments,
      text: JSON.stringify(varied(overview, lane, key, numberOrText(value), schemes), null, 2),
      lane: lane[0],
    }));
  return { key, values, jobs: values.map(jobsAt) };
}

export type CounterName = keyof Counters;

interface LabState {
  /** By a scenario's id, as it was asked for. It is planned afresh whenever that scenario changes. */
  sweeps: Record<string, { key: string; values: string }>;
  sweepForm: { key?: string; values?: string; isOwnKey?: boolean };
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

export const useLab = createStored<LabState>("sessionStorage", "pagewalk.lab", {
  sweeps: {},
  sweepForm: {},
  workloadForm: { pattern: "random", ...usualScale("random"), preset: "" },
  swept: "cycles",
  total: "cycles",
  rate: "cycles",
});
