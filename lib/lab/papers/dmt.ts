// Zhang et al., "Direct Memory Translation for Virtualized Clouds", ASPLOS 2024.
import type { JsonObject } from "../../engine/json.ts";
import { magnitudeOf } from "../../scenario/sweep-values.ts";
import { footprints, overHeap, patternNames } from "../programs.ts";
import { type PaperFigure, type Ratio, scenarioOf } from "./figure.ts";

type Program = keyof typeof footprints;

const programs = Object.keys(footprints) as Program[];
/** The warm-up brings more lines than the last cache holds. */
export const length = { warmUp: 400_000, count: 100_000 };

export function workloadOf(program: Program, size: string = footprints[program]): JsonObject {
  return { name: patternNames[program], ...overHeap(program, size, length) };
}

/** Table 4's operations, times the accesses of one. It gives no steps for Canneal, so those are PARSEC's 6,000. */
const accessesInAll: Record<Program, number> = {
  redis: 30e6 * 9,
  memcached: 10e6 * 17.5,
  gups: 1e9,
  btree: 70e6 * 9,
  canneal: 6000 * 150e3 * 50,
  xsbench: 4e6 * 34 * 199,
  graph500: 4 * 2 ** 27 * 132,
};

/** A whole run touches each page for a first time. This adds the counted accesses' share of those touches. */
function withFirstTouches(program: Program, stride: string): JsonObject {
  const { processes, program: own } = overHeap(program, footprints[program], length);
  const pages = magnitudeOf(footprints[program]) / magnitudeOf(stride);
  const fresh = { name: "fresh", start: "0x7f00_0000_0000", size: "1GiB" };
  const count = Math.round((pages * length.count) / accessesInAll[program]);
  return {
    name: patternNames[program],
    processes: processes.map((process) => ({ ...process, regions: [...(process.regions as JsonObject[]), fresh] })),
    program: [...own, { op: "workload", pattern: "strided", region: "fresh", stride, writes: 1, count }],
  };
}

export const xeon = { preset: "xeon-6138", steadyState: true, scatterTables: true };
const pageSizes = [
  { suffix: "", bytes: "4KiB", machine: xeon },
  {
    suffix: ", huge pages",
    bytes: "2MiB",
    machine: { ...xeon, guest: { pageSize: "2MiB" }, host: { pageSize: "2MiB" } },
  },
];

const nested = { scheme: "nested", label: "nested" };
const pvdmt = { scheme: "pvdmt", label: "pvDMT" };

/**
 * The speedups of each later lane over the first, with small pages and then with huge ones. `reported` has the walks'
 * and the applications' for each, in that order.
 */
function speedups(figure: string, lanes: JsonObject[], reported: number[], wholeRuns = false): Ratio[] {
  const [base, ...others] = lanes.map(({ label }) => String(label));
  const numbers = reported.values();
  return pageSizes.flatMap(({ suffix, bytes, machine }) => {
    const title = `DMT ${figure}${suffix}`;
    const steady = scenarioOf(
      title,
      lanes,
      machine,
      programs.map((program) => workloadOf(program)),
    );
    const whole = wholeRuns
      ? scenarioOf(
          `${title}, with first touches`,
          lanes,
          machine,
          programs.map((program) => withFirstTouches(program, bytes)),
        )
      : steady;
    return others.flatMap((lane): Ratio[] => {
      const common = { of: [base ?? ""], over: [lane] };
      return [
        {
          ...common,
          what: `${lane}’s walks${suffix}`,
          reported: numbers.next().value ?? 0,
          scenario: steady,
          measure: "walk-latency",
        },
        { ...common, what: `${lane}’s programs${suffix}`, reported: numbers.next().value ?? 0, scenario: whole },
      ];
    });
  });
}

const rivals = scenarioOf(
  "DMT Table 5",
  [
    pvdmt,
    { scheme: "fpt", label: "FPT" },
    { scheme: "agile", label: "agile", nestedLevels: 1 },
    { scheme: "asap", label: "ASAP" },
  ],
  xeon,
  programs.map((program) => workloadOf(program)),
);
const cuckoo = scenarioOf(
  "DMT Table 5, ECPT at 16 GiB",
  [pvdmt, { scheme: "ecpt", label: "ECPT" }],
  xeon,
  programs.map((program) => workloadOf(program, "16GiB")),
);

const theirs = "The machine of Table 3, and the seven programs and footprints of Table 4.";
const ours =
  "Each program’s accesses and instructions, from its data structure; tables scattered as under Linux; a steady state; and 100,000 accesses after 400,000.";

export const dmtFigures: PaperFigure[] = [
  {
    paper: "DMT",
    figure: "Figure 14",
    subject: "speedup on a native machine",
    ratios: speedups(
      "Figure 14",
      [
        { scheme: "native", label: "native" },
        { scheme: "dmt", label: "DMT", depth: 0 },
      ],
      [1.28, 1.05, 1.46, 1.05],
    ),
    theirs,
    ours,
    distance:
      "With huge pages the paper’s walks gain more: ours find the upper levels in the walk cache nearly every time, so there is less to skip.",
  },
  {
    paper: "DMT",
    figure: "Figure 15",
    subject: "speedup over nested paging",
    ratios: speedups(
      "Figure 15",
      [nested, { scheme: "dmt", label: "DMT" }, pvdmt],
      [1.41, 1.15, 1.58, 1.2, 1.55, 1.12, 1.65, 1.14],
    ),
    theirs,
    ours,
    distance:
      "Small pages agree closely, but with huge ones our nested walk is little more than its two leaf reads, and our programs seldom miss the TLB.",
  },
  {
    paper: "DMT",
    figure: "Figure 17",
    subject: "speedup under two hypervisors",
    ratios: speedups(
      "Figure 17",
      [
        { ...nested, label: "nested KVM", depth: 2 },
        { ...pvdmt, depth: 2 },
      ],
      [1.02, 1.48, 1.11, 1.34],
      true,
    ),
    theirs: `${theirs} The number of operations in a run.`,
    ours: `${ours} The paper measured exits over whole runs, so the programs’ figures add each page’s first touch.`,
    distance:
      "The order differs for walks: pvDMT’s third leaf read costs us more than the cached upper levels that it saves, and huge pages leave few exits to avoid.",
  },
  {
    paper: "DMT",
    figure: "Table 5",
    subject: "how much faster pvDMT walks",
    ratios: Object.entries({ FPT: 1.22, ECPT: 1.16, agile: 1.21, ASAP: 1.31 }).map(([lane, reported]) => ({
      what: `Over ${lane}`,
      reported,
      scenario: lane === "ECPT" ? cuckoo : rivals,
      measure: "walk-latency",
      of: [lane],
      over: ["pvDMT"],
    })),
    theirs: `${theirs} Agile paging with its leaf level nested, as the authors’ simulator has it.`,
    ours: `${ours} ECPT and its pvDMT run at 16 GiB, since real cuckoo tables of the full size do not fit.`,
    distance:
      "pvDMT leads all four, as in the paper, but our ASAP hides nearly all except the two leaf reads, and our ECPT waits for the slowest probe into sparse tables.",
  },
];
