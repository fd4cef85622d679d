// Wang et al., "HSPT: Practical Implementation and Efficient Management of Embedded Shadow Page Tables for Cross-ISA
// System Virtual Machines", VEE 2015.
import type { JsonObject } from "../../engine/json.ts";
import { type PaperFigure, scenarioOf } from "./figure.ts";

/**
 * Three programs of SPEC CINT2006, in a time slice of 2.5 million instructions: their accesses, their misses in a
 * software TLB, and the pages that the slice before did and did not use. docs/workloads.md gives the method.
 */
const slices = {
  perl: { accesses: 1_157_000, misses: 13_600, kept: 96, fresh: 9 },
  gcc: { accesses: 1_025_000, misses: 11_900, kept: 210, fresh: 157 },
  bzip2: { accesses: 947_000, misses: 3600, kept: 336, fresh: 5 },
};

/** Translation takes 23% to 43% of QEMU's time (§1). This many other host instructions for each access make it a third. */
const instructions = 35;
const hotPages = 16;

/** Accesses that hit cost every window the same, so between windows they can be left as plain instructions. */
function timeSlices(name: keyof typeof slices, times: number, hasHits: boolean): JsonObject {
  const { accesses, misses, fresh } = slices[name];
  const strided = (region: string, count: number, stride = "4KiB"): JsonObject => ({
    op: "workload",
    pattern: "strided",
    region,
    count,
    stride,
    instructions,
  });
  const hits = accesses - misses;
  const program = [
    strided("hot", hasHits ? hits : hotPages),
    // These pages all share one place in the software TLB.
    strided("kept", misses - fresh, "1MiB"),
    strided("fresh", fresh),
    { op: "compute", instructions: hasHits ? 0 : hits * (instructions + 1) },
    { op: "switch", process: "system" },
    { op: "switch", process: name },
  ];
  return { op: "repeat", times, program };
}

function workloads(times: number, hasHits: boolean): JsonObject[] {
  return (Object.keys(slices) as (keyof typeof slices)[]).map((name) => {
    const { kept, fresh } = slices[name];
    const regions: JsonObject[] = [
      { name: "hot", start: "0x1001_0000", size: hotPages * 4096, populate: true },
      { name: "fresh", start: "0x2000_0000", size: 32 * fresh * 4096, populate: true },
      { name: "kept", start: "0x4000_0000", size: `${kept - hotPages}MiB` },
    ];
    const program = [timeSlices(name, 4, false), { op: "reset-counters" }, timeSlices(name, times, hasHits)];
    return {
      name,
      processes: [
        { name, regions },
        { name: "system", regions: [] },
      ],
      program,
    };
  });
}

const machine = {
  guest: { format: "armv7" },
  tlb: [
    { entries: 64, ways: 4 },
    { entries: 512, ways: 4 },
  ],
  walkCache: [2, 4, 32],
  steadyState: true,
};

function shared(prefill: number): JsonObject {
  return { scheme: "hspt", label: `prefill ${prefill}`, organization: "shared", prefill };
}

const speed = scenarioOf(
  "HSPT Figure 9",
  [{ scheme: "soft-mmu", label: "software MMU" }, { scheme: "hspt", label: "private" }, shared(0), shared(300)],
  machine,
  workloads(3, true),
);
const records = [0, 100, 200, 300, 400, 500, 600, 700, 800, 900];
const prefill = scenarioOf("HSPT Figure 10", records.map(shared), machine, workloads(30, false));

const ours =
  "Perl, gcc and bzip2, as traced on x86-64; a switch after each 2.5 million instructions; the host’s TLB; and the prices of signals.";

export const hsptFigures: PaperFigure[] = [
  {
    paper: "HSPT",
    figure: "Figure 9",
    subject: "speedup over the software MMU",
    ratios: [
      { what: "Private windows", reported: 1.92, lane: "private" },
      { what: "One window, with prefill", reported: 1.68, lane: "prefill 300" },
      { what: "One window", reported: 1.63, lane: "prefill 0" },
    ].map(({ lane, ...ratio }) => ({ ...ratio, scenario: speed, of: ["software MMU"], over: [lane] })),
    theirs:
      "SPEC CINT2006 in an ARM guest, a software TLB of 256 entries, and the share of time that translation takes.",
    ours,
    distance:
      "The order is the paper’s, but if translation takes a third of the time, as its own §1 says, then removing it cannot gain more than 1.5×.",
  },
  {
    paper: "HSPT",
    figure: "Figure 10",
    subject: "the best length of prefill",
    ratios: [
      {
        what: "Pages in the record",
        reported: 300,
        scenario: prefill,
        of: records.map((record) => `prefill ${record}`),
        over: ["prefill 0"],
        peakAmong: records,
      },
    ],
    theirs: "SPEC CINT2006 in an ARM guest, and ten lengths from 0 to 900.",
    ours,
    distance:
      "The peak lies where the record first holds the pages of one time slice, and our programs use up to 367 in a slice.",
  },
];
