// Wang et al., "Selective Hardware/Software Memory Virtualization", VEE 2011.
import type { JsonObject } from "../../engine/json.ts";
import { type PaperFigure, scenarioOf } from "./figure.ts";

/**
 * The paper's Table 3, as misses for each fault, and instructions after each miss. Those fill the time of the faster
 * mode at 2.8 GHz: 72 cycles for each miss of mcf's, and 84,700 for each fault of gcc's.
 */
const programs = {
  gcc: { misses: 81, instructions: 1000, warmUp: 300, faults: 2000 },
  mcf: { misses: 51_500, instructions: 69, warmUp: 8, faults: 10 },
};

/** `pattern` goes through a heap of `size`, far beyond the TLB's reach, and new pages lie apart from it. */
export function specWorkload(name: keyof typeof programs, pattern: string, size: string): JsonObject {
  const { misses, instructions, warmUp, faults } = programs[name];
  const fresh = (loop: number): JsonObject => ({ name: `fresh ${loop}`, start: `0x8${loop}00_0000`, size: "16MiB" });
  const loop = (number: number, times: number): JsonObject => ({
    op: "repeat",
    times,
    program: [
      { op: "workload", pattern, region: "heap", count: misses, instructions },
      { op: "workload", pattern: "strided", region: `fresh ${number}`, count: 1, writes: 1 },
    ],
  });
  return {
    name,
    processes: [{ name, regions: [{ name: "heap", start: "0x1000_0000", size, populate: true }, fresh(1), fresh(2)] }],
    program: [loop(1, warmUp), { op: "reset-counters" }, loop(2, faults)],
  };
}

const scenario = scenarioOf(
  "DSP Table 3",
  ["dsp", "nested", "shadow"].map((scheme) => ({ scheme, label: scheme })),
  { preset: "dsp-2011", interval: 20_000_000, steadyState: true },
  [specWorkload("gcc", "strided", "16MiB"), specWorkload("mcf", "strided", "16MiB")],
);

export const dspFigures: PaperFigure[] = [
  {
    paper: "DSP",
    figure: "Tables 3–5",
    subject: "time against the fixed modes",
    ratios: [
      { what: "Shadow ÷ DSP, on gcc", reported: 1.34, scenario, of: ["shadow"], over: ["dsp"], on: "gcc" },
      { what: "Nested ÷ DSP, on mcf", reported: 1.13, scenario, of: ["nested"], over: ["dsp"], on: "mcf" },
      {
        what: "DSP ÷ the better, at worst",
        reported: 1,
        scenario,
        of: ["dsp"],
        over: ["nested", "shadow"],
        on: "worst",
      },
    ],
    theirs: "The misses, faults and times of Table 3, the thresholds of Table 2, and the prices of §4.3.",
    ours: "An even spread of those misses and faults; an interval of 20 million instructions; and a warm-up in which DSP finds its mode.",
    distance:
      "The paper took its prices from these same two runs, so the agreement shows only that the rules choose the right mode.",
  },
];
