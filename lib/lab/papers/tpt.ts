// Bergman et al., "Translation Pass-Through for Near-Native Paging Performance in VMs", USENIX ATC 2023.
import type { JsonObject } from "../../engine/json.ts";
import { overHeap } from "../programs.ts";
import { length } from "./dmt.ts";
import { type PaperFigure, scenarioOf } from "./figure.ts";

const machine = { preset: "xeon-4216", steadyState: true, scatterTables: true };
const ept = { scheme: "nested", label: "EPT" };
const shadow = { scheme: "shadow", label: "shadow", sync: "kvm" };
const optimized = { scheme: "tpt", label: "TPT-opt" };

const randomAccess = scenarioOf(
  "TPT Figure 6",
  [
    { scheme: "native", label: "native" },
    optimized,
    { scheme: "tpt", label: "TPT-naive", checks: "serial" },
    shadow,
    ept,
  ],
  machine,
  [{ name: "random reads", ...overHeap("random", "100GiB", { ...length, instructions: 8 }) }],
);

function touches(region: string, count: number, writes: number): JsonObject {
  return { op: "workload", pattern: "strided", region, count, writes };
}

/** docs/workloads.md says how its pages, its faults and its time were measured. */
function spawns(times: number): JsonObject {
  const program = [
    { op: "fork", process: "child" },
    { op: "compute", instructions: 370_000 },
    { op: "switch", process: "child" },
    touches("data", 1, 1),
    touches("library data", 5, 1),
    touches("stack", 1, 1),
    touches("code", 16, 0),
    { op: "exit" },
    touches("stack", 2, 1),
  ];
  return { op: "repeat", times, program };
}

const regions: JsonObject[] = [
  { name: "data", start: "0x55b7_bc04_4000", size: "16KiB", populate: true },
  // A fork copies no entry of a file that was only read, so the child faults on its code.
  { name: "code", start: "0x7fae_a4c7_7000", size: "64KiB", permissions: "rx" },
  { name: "library data", start: "0x7fae_a4e2_0000", size: "72KiB", populate: true },
  { name: "stack", start: "0x7fff_1937_6000", size: "12KiB", populate: true },
];

const spawning = scenarioOf("TPT Figure 7", [ept, optimized, shadow], machine, [
  {
    name: "spawn",
    processes: [{ name: "parent", regions }],
    program: [spawns(20), { op: "reset-counters" }, spawns(200)],
  },
]);

export const tptFigures: PaperFigure[] = [
  {
    paper: "TPT",
    figure: "Figure 6",
    subject: "random reads, over native time",
    ratios: Object.entries({ "TPT-opt": 1, "TPT-naive": 1.25, shadow: 1.25, EPT: 2.5 }).map(([lane, reported]) => ({
      what: lane,
      reported,
      scenario: randomAccess,
      of: [lane],
      over: ["native"],
    })),
    theirs: "A buffer of 100 GiB, small pages in guest and host, and a Xeon 4216 whose memory takes 81 ns.",
    ours: "The caches and their latencies, from the DMT paper; eight instructions for each read; tables scattered as under Linux; and a steady state.",
    distance:
      "Shadow paging is level with native because we leave out its first fills, our serial tags miss the caches where the paper only doubled a latency, and our core overlaps no reads.",
  },
  {
    paper: "TPT",
    figure: "Figure 7",
    subject: "spawning, over EPT’s time",
    ratios: Object.entries({ "TPT-opt": 1.06, shadow: 5.18 }).map(([lane, reported]) => ({
      what: lane,
      reported,
      scenario: spawning,
      of: [lane],
      over: ["EPT"],
    })),
    theirs: "A loop that forks and waits for a child which exits at once, under KVM on a Xeon 4216.",
    ours: "The pages, the 25 faults and the kernel’s time of one such fork, measured on Linux; and the prices of exits.",
    distance:
      "Shadow paging is far too cheap here, since our kernel makes no accesses of its own, and real shadow paging must fill and trap for those too.",
  },
];
