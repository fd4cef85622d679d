// The two figures by which papers compare schemes.
import { mean } from "d3-array";
import type { Result } from "../engine/results.ts";

type Counts = Pick<Result, "counters" | "breakdowns">;

export const measures = {
  "run-time": { name: "Run time", of: ({ counters }: Counts): number => counters.cycles },
  "walk-latency": {
    name: "Walk latency",
    /** The cycles of all references, for each TLB miss. */
    of: ({ counters, breakdowns }: Counts): number => (breakdowns.causes.references ?? 0) / counters.tlbMisses,
  },
};

export type Measure = keyof typeof measures;

export function geometricMean(ratios: number[]): number {
  return Math.exp(mean(ratios, Math.log) ?? Number.NaN);
}
