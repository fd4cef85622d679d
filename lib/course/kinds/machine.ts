// The machine around the walk: replacement, copy on write and shootdowns.

import type { JsonObject } from "../../engine/json.ts";
import type { Snapshots } from "../../slides/slide-data.ts";
import { hex, type Maker, type Question } from "../exercise.ts";
import type { Random } from "../random.ts";
import { numberWord } from "../typed-numbers.ts";
import { heapStart, processWith, type Replayed, replay } from "./replay.ts";

const title = "A practice problem";

function pageAt(number: number): string {
  return `heap+${hex(number * 4096)}`;
}

/** The end of each operation. */
async function replayEach(
  snapshots: Snapshots,
  scenario: JsonObject & { program: JsonObject[] },
  lane?: string,
): Promise<Replayed[]> {
  const operations: Replayed[] = [];
  for (const before of scenario.program.keys()) operations.push(await replay(snapshots, scenario, lane, before + 1));
  return operations;
}

function shortString(random: Random): number[] {
  const [a = 0, b = 0, c = 0, d = 0, e = 0] = random.distinct(5, 1, 9);
  // The oldest page is used again just before the first eviction and just after it, so that FIFO and LRU differ.
  return [a, b, c, a, d, a, ...random.shuffled([b, c, e, random.pick([a, d])])];
}

/** It fills the frames, and then ranges over two pages more than they hold. */
function stringOf(random: Random, frames: number, length: number): number[] {
  const pages = random.distinct(frames + 2, 1, 9);
  return Array.from({ length }, (_, before) => (before <= frames ? (pages[before] ?? 0) : random.pick(pages)));
}

export const replacement: Maker = async (random, snapshots, given = {}) => {
  const { frames = 3, length = 3 * frames + 2, policy } = given;
  const pages = given.frames || given.length ? stringOf(random, frames, length) : shortString(random);
  const written = random.distinct(3, 0, 6);
  const scenario = {
    title,
    view: "memory",
    schemes: ["FIFO", "LRU", "OPT", "clock"].map((label) => ({
      scheme: "native",
      label,
      machine: { replacement: label },
    })),
    machine: { frames },
    processes: [{ name: "app", regions: [{ name: "heap", start: hex(heapStart), size: "64KiB" }] }],
    program: pages.map((page, before) => ({ op: written.includes(before) ? "write" : "read", address: pageAt(page) })),
  };
  const runOf = (lane: string): Promise<Replayed[]> => replayEach(snapshots, scenario, lane);
  const [fifo, lru, opt, clock] = [await runOf("FIFO"), await runOf("LRU"), await runOf("OPT"), await runOf("clock")];
  const lettersOf = (run: Replayed[]): string => run.map(({ grown }) => (grown("guestFaults") ? "M" : "H")).join("");
  const pattern = (label: string, run: Replayed[], mistakes: Question["mistakes"]): Question => ({
    label,
    type: "letters",
    answer: lettersOf(run),
    mistakes,
    proof: { ...endOf(run).proof(), letters: run.map(({ proof }) => proof().stop) },
  });
  const faults = (label: string, run: Replayed[]): Question => {
    const { guestFaults, evictions } = endOf(run).snapshot.counters;
    return {
      label,
      type: "count",
      answer: guestFaults,
      mistakes: { "cold-faults-left-out": evictions },
      proof: endOf(run).proof(),
    };
  };
  const writes = (label: string, run: Replayed[]): Question => {
    const { swapOuts, evictions } = endOf(run).snapshot.counters;
    return {
      label,
      type: "count",
      answer: swapOuts,
      mistakes: { "clean-pages-written": evictions },
      proof: endOf(run).proof(),
    };
  };
  const [underFifo, underLru] = [
    pattern("Under FIFO", fifo, { "lru-for-fifo": lettersOf(lru) }),
    pattern("Under LRU", lru, { "fifo-for-lru": lettersOf(fifo) }),
  ];
  const only = { FIFO: fifo, LRU: lru, OPT: opt, clock }[policy ?? ""];
  const under = `under ${policy === "clock" ? "the clock" : policy}`;
  const hand =
    " The clock’s hand starts at the first frame and stops after its victim, and a page that comes in has its A bit set.";
  return {
    text: [
      `A process has ${numberWord(frames)} frames, which start empty. It uses these pages in turn, and writes those with a star.`,
      pages.map((page, before) => `${page}${written.includes(before) ? "*" : ""}`).join(", "),
      `Write H for a hit and M for a fault.${(policy ?? "clock") === "clock" ? hand : ""}`,
    ],
    tables: [],
    questions: only
      ? [
          { FIFO: underFifo, LRU: underLru }[policy ?? ""] ?? pattern(`Each use, ${under}`, only, {}),
          faults(`Faults ${under}`, only),
          // OPT's victim is open among pages that are never used again.
          ...(policy === "OPT" ? [] : [writes(`Pages written to disk ${under}`, only)]),
        ]
      : [
          underFifo,
          underLru,
          faults("Faults under OPT", opt),
          faults("Faults under the clock", clock),
          writes("Pages written to disk under FIFO", fifo),
        ],
  };
};

function endOf(run: Replayed[]): Replayed {
  return run.at(-1) as Replayed;
}

export const copyOnWrite: Maker = async (random, snapshots) => {
  const size = random.between(5, 9);
  const [both = 0, childs = 0, parents = 0, looked = 0] = random.distinct(4, 0, size - 1);
  const touches = (pages: [string, number][]): [string, number][] => random.shuffled(pages);
  const child = touches([
    ["write", both],
    ["write", childs],
    ["read", looked],
    [random.pick(["read", "write"]), random.pick([both, looked])],
  ]);
  const parent = touches([
    ["write", both],
    ["write", random.pick([parents, childs])],
    [random.pick(["read", "write"]), random.pick([parents, looked])],
  ]);
  const operations = (list: [string, number][]): JsonObject[] =>
    list.map(([op, page]) => ({ op, address: pageAt(page) }));
  const scenario = {
    title,
    view: "memory",
    schemes: ["native"],
    processes: [processWith("parent", heapStart, size * 4096)],
    program: [
      { op: "fork", process: "child" },
      { op: "switch", process: "child" },
      ...operations(child),
      { op: "switch", process: "parent" },
      ...operations(parent),
    ],
  };
  const run = await replayEach(snapshots, scenario);
  const handled = (handling: string): number =>
    run.flatMap(({ all }) => all("handler")).filter((step) => step.handling === handling).length;
  const [copies, faults, proof] = [
    handled("copy-on-write"),
    endOf(run).snapshot.counters.guestFaults,
    endOf(run).proof(),
  ];
  const writes = [...child, ...parent].filter(([op]) => op === "write").length;
  const told = (list: [string, number][]): string => list.map(([op, page]) => `${op}s page ${page}`).join(", ");
  return {
    text: [
      `A process has ${size} writable pages, all in memory, and forks. The OS uses copy on write.`,
      `The child ${told(child)}. Then the parent ${told(parent)}.`,
    ],
    tables: [],
    questions: [
      {
        label: "Page faults",
        type: "count",
        answer: faults,
        mistakes: { "last-sharer-spared": copies, "every-write-faults": writes },
        proof,
      },
      {
        label: "Pages copied",
        type: "count",
        answer: copies,
        mistakes: { "last-sharer-copies": faults, "fork-copies-all": size },
        proof,
      },
      {
        label: "Frames of data in use at the end",
        type: "count",
        answer: size + copies,
        mistakes: { "last-sharer-copies": size + faults, "fork-copies-all": 2 * size },
        proof,
      },
    ],
  };
};

export const shootdowns: Maker = async (random, snapshots) => {
  const roles = random.shuffled([
    "app",
    "app",
    "other",
    "idle",
    "earlier",
    ...[0, 1].map(() => random.pick(["app", "other", "idle"])),
  ]);
  const [pages, calls] = [random.between(5, 40), random.between(2, 4)];
  const program: JsonObject[] = roles.flatMap((role, before) =>
    (({ idle: [], earlier: ["app", "other"] })[role] ?? [role]).map((process) => ({
      op: "switch",
      core: before + 1,
      process,
    })),
  );
  const protect = (first: number, count: number): JsonObject => ({
    op: "protect",
    address: pageAt(first),
    size: count * 4096,
    permissions: "r",
  });
  const events: [label: string, JsonObject[], calls: number, pages: number][] = [
    [`IPIs to protect ${pages} pages in one call`, [protect(0, pages)], 1, pages],
    [
      `IPIs for ${calls} calls that each protect a page`,
      Array.from({ length: calls }, (_, before) => protect(50 + before, 1)),
      calls,
      calls,
    ],
    ["IPIs for a demand fault", [{ op: "write", address: "fresh" }], 0, 0],
  ];
  const fresh = { name: "fresh", start: "0x5000_0000", size: "1MiB" };
  const scenario = {
    title,
    view: "cores",
    schemes: ["native", "nested"],
    machine: { cores: 8 },
    processes: [processWith("app", heapStart, "1MiB", fresh), processWith("other", heapStart, "4KiB")],
    program: [...program, ...events.flatMap(([, operations]) => operations)],
  };
  const [run, threads] = [
    (await replayEach(snapshots, scenario)).slice(program.length),
    roles.filter((role) => role === "app").length,
  ];
  const questions = events.map(([label, operations, made, changed]): Question => {
    const own = run.splice(0, operations.length);
    const mistakes =
      made === 0
        ? { "absent-entry-shot-down": threads }
        : {
            "ipi-for-each-page": threads * changed,
            "ipi-to-every-core": made * roles.length,
            "ipi-to-earlier-core": made * (threads + 1),
          };
    return {
      label,
      type: "count",
      answer: own.reduce((sum, { grown }) => sum + grown("ipis"), 0),
      mistakes,
      proof: endOf(own).proof(),
    };
  });
  const nested = await replay(snapshots, scenario, "nested", program.length + 1);
  const tasks: Record<string, string> = {
    app: "runs the same process",
    other: "runs another process",
    idle: "is idle",
    earlier: "ran the process earlier, and now runs another",
  };
  return {
    text: [
      "The OS on core 0 changes the mappings of the process that runs there. It shoots entries down as Linux does. The pages that it protects are all present.",
    ],
    tables: [
      {
        title: "The other cores",
        columns: ["core", "what it does"],
        rows: roles.map((role, before) => [String(before + 1), tasks[role] ?? ""]),
      },
    ],
    questions: [
      ...questions,
      {
        label: "VM exits for the first call, under nested paging",
        type: "count",
        answer: nested.grown("vmExits"),
        mistakes: { "one-end-exits": threads },
        proof: nested.proof(),
      },
    ],
  };
};
