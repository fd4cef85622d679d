// What a TLB holds, and what follows from it.

import type { JsonObject } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import type { Snapshots } from "../../slides/slide-data.ts";
import { hex, type Maker, type Question } from "../exercise.ts";
import type { Random } from "../random.ts";
import { numberWord } from "../typed-numbers.ts";
import { heapStart, oneProcess, processWith, read, replay, toyFormat } from "./replay.ts";

export const tlbWorksheet: Maker = async (random, snapshots, { sets = 4, ways = 2 } = {}) => {
  const size = sets * ways;
  const frames = random.distinct(2 * size, 8, size > 16 ? 127 : 63);
  const held = [...Array(sets).keys()].flatMap((set) =>
    random.distinct(ways, 1, 256 / sets - 1).map((tag) => ({ set, tag, page: tag * sets + set })),
  );
  const [hit = 0, invalid = 0, ...alsoInvalid] = random.distinct(Math.max(2, size / 2), 0, size - 1);
  const entries = held.map((entry, number) => {
    const valid = ![invalid, ...alsoInvalid].includes(number);
    return { ...entry, valid, mapped: frames[number] ?? 0, frame: frames[valid ? number : number + size] ?? 0 };
  });
  const asked = random.shuffled([hit, invalid]).flatMap((number) => entries.slice(number, number + 1));
  const addresses = asked.map(({ page }) => page * 64 + random.between(1, 63));
  const scenario = {
    title: "A practice problem",
    machine: { guest: { format: toyFormat([8], 6) }, tlb: [{ entries: size, ways }] },
    registers: { guestRoot: 0 },
    pages: Object.fromEntries(entries.map(({ page, mapped }) => [page, mapped])),
    preloadTlb: entries.map(({ page, frame, valid }) => ({ page, frame, valid })),
    program: addresses.map(read),
  };
  const questions: Question[] = [];
  for (const [number, { set, tag, frame, valid }] of asked.entries()) {
    const [{ grown, physical, proof }, address = 0] = [
      await replay(snapshots, scenario, undefined, number + 1),
      addresses[number],
    ];
    const [name, choices, lookup] = [hex(address, 4), ["Hit", "Miss"], proof("step 2")];
    questions.push(
      { label: `${name}: set`, type: "count", isBitField: true, answer: set, proof: lookup },
      { label: `${name}: tag`, type: "address", answer: tag, proof: lookup },
      {
        label: `${name}: TLB`,
        type: "choice",
        choices,
        answer: choices[grown("tlbMisses")],
        mistakes: valid ? {} : { "invalid-entry-used": "Hit" },
        proof: lookup,
      },
      {
        label: `${name}: physical address`,
        type: "address",
        answer: physical,
        mistakes: { "invalid-entry-used": frame * 64 + (address % 64) },
        proof: proof(),
      },
    );
  }
  return {
    text: [
      `A 14-bit address has an offset of 6 bits. The TLB has ${sets} sets of ${counted(ways, "way")}: the low bits of a page’s number pick the set, and the rest is the tag. Translate both addresses.`,
    ],
    tables: [
      {
        title: "TLB",
        columns: ["set", "tag", "frame", "valid"],
        rows: entries.map(({ set, tag, frame, valid }) => [`${set}`, hex(tag, 2), hex(frame, 2), valid ? "1" : "0"]),
      },
      {
        title: "Page table, valid entries",
        columns: ["page", "frame"],
        rows: entries.toSorted((a, b) => a.page - b.page).map(({ page, mapped }) => [hex(page, 2), hex(mapped, 2)]),
      },
    ],
    questions,
  };
};

async function patternOf(
  snapshots: Snapshots,
  scenario: JsonObject & { program: JsonObject[] },
  lane: string,
): Promise<string> {
  let letters = "";
  for (const [index, { op }] of scenario.program.entries())
    if (op === "read") letters += (await replay(snapshots, scenario, lane, index + 1)).grown("tlbMisses") ? "M" : "H";
  return letters;
}

/** The pages that A reads, then B, and then A again. */
function shortTurns(random: Random): number[][] {
  const pages = random.distinct(3, 1, 9);
  const [p = 0, q = 0, kept = 0] = pages;
  return [
    [p, q, p, kept],
    [random.pick([p, q]), random.pick(pages)].slice(0, random.between(1, 2)),
    // The first outlives B’s turn, so that ASIDs always make a difference.
    [kept, ...random.shuffled([p, q])],
  ];
}

/** The same, among one page more than the TLB holds. */
function turnsOf(random: Random, entries: number, length: number): number[][] {
  const pages = random.distinct(entries + 1, 1, 9);
  const some = (count: number): number[] => Array.from({ length: count }, () => random.pick(pages));
  const [first, second] = [some(length >> 1), some(random.between(1, Math.min(2, entries - 1)))];
  return [first, second, [...first.slice(-1), ...some(length - first.length - second.length - 1)]];
}

export const tlbTrace: Maker = async (random, snapshots, given = {}) => {
  const { entries = 3, policy = "LRU", length = 3 * entries } = given;
  const runs = given.entries || given.length ? turnsOf(random, entries, length) : shortTurns(random);
  const [rival, slip] = policy === "LRU" ? ["FIFO", "fifo-for-lru"] : ["LRU", "lru-for-fifo"];
  const touches = (run: number[] = []): JsonObject[] => run.map((page) => read(`heap+${hex(page * 4096)}`));
  const scenario = {
    title: "A practice problem",
    schemes: [
      { scheme: "native", label: "with ASIDs" },
      { scheme: "native", label: "without", machine: { asids: false } },
      { scheme: "native", label: rival, machine: { tlb: [{ entries, replacement: rival }] } },
    ] as JsonObject[],
    machine: { tlb: [{ entries, replacement: policy }] },
    processes: ["A", "B"].map((name) => processWith(name, heapStart, "64KiB")),
    program: [
      ...touches(runs[0]),
      { op: "switch", process: "B" },
      ...touches(runs[1]),
      { op: "switch", process: "A" },
      ...touches(runs[2]),
    ],
  };
  const question = async (label: string, lane: string): Promise<Question> => ({
    label,
    type: "letters",
    answer: await patternOf(snapshots, scenario, lane),
    proof: {
      scenario,
      stop: { scheme: lane, inspect: "tlb", operation: scenario.program.length, at: "end" },
      letters: scenario.program.flatMap(({ op }, before) =>
        op === "read" ? { scheme: lane, inspect: "tlb", operation: before + 1, at: "step 2" } : [],
      ),
    },
  });
  const unswitched = { ...scenario, program: touches(runs.flat()) };
  const mistakes = {
    [slip]: await patternOf(snapshots, scenario, rival),
    "asid-ignored": await patternOf(snapshots, unswitched, "with ASIDs"),
  };
  return {
    text: [
      `A TLB of ${numberWord(entries)} entries starts empty, and evicts ${policy === "LRU" ? "the least recently used" : "the oldest arrival"}.`,
      `Process A reads pages ${runs[0]?.join(", ")}. Then B reads ${runs[1]?.join(", ")}. Then A reads ${runs[2]?.join(", ")}. Write H or M for each read.`,
    ],
    tables: [],
    questions: [
      { ...(await question("With ASIDs", "with ASIDs")), mistakes },
      await question("If every switch flushes", "without"),
    ],
  };
};

export const dirtyBit: Maker = async (random, snapshots) => {
  const steps = [
    ...random.shuffled(["read P", "write P", "write Q", "write P"]),
    "clean P",
    ...random.shuffled(["write P", "write Q", random.pick(["clean Q", "read Q", "write P"])]),
    random.pick(["write Q", "write P"]),
  ];
  const question = async (label: string, invalidates: boolean): Promise<Question> => {
    const addresses: Record<string, string> = { P: "heap", Q: "heap+0x1000" };
    const program: JsonObject[] = Object.values(addresses).map((address) => ({
      op: "set-entry",
      address,
      writable: false,
    }));
    const scenario = { title: "A practice problem", schemes: ["native"], processes: oneProcess, program };
    for (const [op = "", page = ""] of steps.map((step) => step.split(" "))) {
      const address = addresses[page] ?? "";
      const setWritable = (writable: boolean, flushes: boolean): unknown =>
        program.push({ op: "set-entry", address, writable }, ...(flushes ? [{ op: "invalidate", address }] : []));
      if (op === "clean") setWritable(false, invalidates);
      else program.push({ op, address });
      if (op === "clean" || (await replay(snapshots, scenario)).physical !== undefined) continue;
      setWritable(true, true);
      program.push({ op, address, say: "The handler has noted the page as dirty, and the write is tried again." });
    }
    const { snapshot, proof } = await replay(snapshots, scenario);
    return { label, type: "count", answer: snapshot.counters.guestFaults, proof: proof() };
  };
  const [careful, careless] = [
    await question("Faults, if cleaning invalidates the page", true),
    await question("Faults, if it forgets to", false),
  ];
  return {
    text: [
      "This hardware has no dirty bit, so the OS maps clean pages read-only. At a protection fault it notes the page as dirty, makes it writable and retries. To clean a page, it makes it read-only again. The TLB is large.",
      `P and Q start clean. Then: ${steps.join(", ")}.`,
    ],
    tables: [],
    questions: [careful, { ...careless, mistakes: { "stale-tlb-forgotten": careful.answer } }],
  };
};
