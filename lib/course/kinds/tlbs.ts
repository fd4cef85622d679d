// What a TLB holds, and what follows from it.
import type { JsonObject } from "../../engine/json.ts";
import type { Snapshots } from "../../slides/slide-data.ts";
import { hex, type Maker, type Question } from "../exercise.ts";
import { heapStart, oneProcess, processWith, read, replay, toyFormat } from "./replay.ts";

export const tlbWorksheet: Maker = async (random, snapshots) => {
  const frames = random.distinct(16, 8, 63);
  const held = [0, 1, 2, 3].flatMap((set) =>
    random.distinct(2, 1, 63).map((tag) => ({ set, tag, page: tag * 4 + set })),
  );
  const [hit = 0, invalid = 0, ...alsoInvalid] = random.distinct(4, 0, 7);
  const entries = held.map((entry, number) => {
    const valid = ![invalid, ...alsoInvalid].includes(number);
    return { ...entry, valid, mapped: frames[number] ?? 0, frame: frames[valid ? number : number + 8] ?? 0 };
  });
  const asked = random.shuffled([hit, invalid]).flatMap((number) => entries.slice(number, number + 1));
  const addresses = asked.map(({ page }) => page * 64 + random.between(1, 63));
  const scenario = {
    title: "A practice problem",
    machine: { guest: { format: toyFormat([8], 6) }, tlb: [{ entries: 8, ways: 2 }] },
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
      "A 14-bit address has an offset of 6 bits. The TLB has 4 sets of 2 ways: the low bits of a page’s number pick the set, and the rest is the tag. Translate both addresses.",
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

export const tlbTrace: Maker = async (random, snapshots) => {
  const pages = random.distinct(3, 1, 9);
  const [p = 0, q = 0, kept = 0] = pages;
  const runs = [
    [p, q, p, kept],
    [random.pick([p, q]), random.pick(pages)].slice(0, random.between(1, 2)),
    // The first outlives B’s turn, so that ASIDs always make a difference.
    [kept, ...random.shuffled([p, q])],
  ];
  const touches = (run: number[] = []): JsonObject[] => run.map((page) => read(`heap+${hex(page * 4096)}`));
  const scenario = {
    title: "A practice problem",
    schemes: [
      { scheme: "native", label: "with ASIDs" },
      { scheme: "native", label: "without", machine: { asids: false } },
      { scheme: "native", label: "FIFO", machine: { tlb: [{ entries: 3, replacement: "FIFO" }] } },
    ] as JsonObject[],
    machine: { tlb: [{ entries: 3 }] },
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
    "fifo-for-lru": await patternOf(snapshots, scenario, "FIFO"),
    "asid-ignored": await patternOf(snapshots, unswitched, "with ASIDs"),
  };
  return {
    text: [
      "A TLB of three entries starts empty, and evicts the least recently used.",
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
