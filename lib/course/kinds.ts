import type { Given, Maker } from "./exercise.ts";
import { agileWins, alwaysMiss, faultOnHit, modelLimits, shadowWins } from "./kinds/constructions.ts";
import { accessTime, breakEven, nestedCount, tableSize } from "./kinds/counts.ts";
import { nestedToy, rawDump, superpage, twoLevelFlags } from "./kinds/dumps.ts";
import { alwaysOrNever, shadowEvents } from "./kinds/events.ts";
import { copyOnWrite, replacement, shootdowns } from "./kinds/machine.ts";
import { agilePolicy, directArithmetic, fourSchemes, switchingRules } from "./kinds/papers.ts";
import { dirtyBit, tlbTrace, tlbWorksheet } from "./kinds/tlbs.ts";

export interface Kind {
  group: string;
  title: string;
  /** What a template may fix, each with its choices. */
  parameters: { [Key in keyof Given]: NonNullable<Given[Key]>[] };
  make: Maker;
}

const between = (least: number, most: number): number[] =>
  Array.from({ length: most - least + 1 }, (_, above) => least + above);
const hostFormat = ["sv39x4", "ept", "ept-5"];
const format = ["sv39", "x86-64", "x86-64-la57"];

const parameters: Record<string, Kind["parameters"]> = {
  "table-size": { format: ["x86-32", ...format] },
  "raw-dump": { levels: between(1, 4) },
  "tlb-worksheet": { sets: [2, 4, 8], ways: [1, 2, 4] },
  "tlb-trace": { entries: between(2, 6), policy: ["LRU", "FIFO"], length: between(6, 24) },
  "access-time": { format: ["x86-32", ...format], hostFormat },
  "nested-count": { format, hostFormat },
  "four-schemes": { levels: [4, 5] },
  replacement: { frames: between(2, 6), policy: ["FIFO", "LRU", "OPT", "clock"], length: between(8, 24) },
  "always-miss": { entries: between(2, 16) },
};

const groups: Record<string, Record<string, [title: string, Maker, hint?: string]>> = {
  "Page tables": {
    "table-size": [
      "Size the tables",
      tableSize,
      "Count the leaf tables first, rounding up, and then the tables that point to them.",
    ],
    "raw-dump": [
      "Walk a raw dump",
      rawDump,
      "An entry is at the table’s address, plus the index times the entry’s size.",
    ],
    "two-level-flags": [
      "32-bit x86, with flags",
      twoLevelFlags,
      "Cut the address into 10, 10 and 12 bits. An entry’s low 12 bits are flags.",
    ],
    superpage: [
      "Sv39, with a superpage",
      superpage,
      "A leaf above the last level ends the walk, and the unused indices join the offset.",
    ],
  },
  TLBs: {
    "tlb-worksheet": [
      "A set-associative TLB",
      tlbWorksheet,
      "Drop the offset. The low bits of what is left are the set, and the rest is the tag.",
    ],
    "tlb-trace": [
      "Trace a TLB",
      tlbTrace,
      "Keep a list of the entries, each with its process. Under LRU, move an entry to the front at every use.",
    ],
    "access-time": [
      "Effective access time",
      accessTime,
      "Add the TLB, the data, and the walk’s references times the share of accesses that miss.",
    ],
    "always-or-never": ["Always, sometimes or never", alwaysOrNever],
    "dirty-bit": [
      "Emulate the dirty bit",
      dirtyBit,
      "A write faults only if the rights that the hardware sees are read-only, in the TLB or else in the table.",
    ],
  },
  "Virtual machines": {
    "nested-walk": [
      "A nested walk, by hand",
      nestedToy,
      "Every guest-physical address, a table’s or the data’s, goes through the host’s table first.",
    ],
    "nested-count": [
      "Count a nested miss",
      nestedCount,
      "Count one host walk for each guest table and one for the data, and add the guest’s own entries.",
    ],
    "shadow-events": ["Exits under shadow paging", shadowEvents],
    "break-even": [
      "Where shadow and nested tie",
      breakEven,
      "Add the extra cycles of 1,000 instructions to their own 1,000, and divide.",
    ],
  },
  "The papers": {
    "four-schemes": [
      "Shadow, agile and TPT",
      fourSchemes,
      "A level that is shadowed costs one reference, and one that is nested costs a host walk more. TPT checks every frame that it touches.",
    ],
    "agile-policy": [
      "Agile paging’s policy",
      agilePolicy,
      "A store exits only while its table is shadowed, and each nested level adds a host walk.",
    ],
    "direct-arithmetic": [
      "DMT and HSPT arithmetic",
      directArithmetic,
      "DMT counts pages from the region’s start. HSPT adds the window’s base to the whole address.",
    ],
    "switching-rules": ["Dynamic switching’s rules", switchingRules],
  },
  "The whole machine": {
    replacement: [
      "Replace pages",
      replacement,
      "Draw a column for each use, with the frames after it. Note which pages have been written since they came in.",
    ],
    "copy-on-write": [
      "Fork and copy on write",
      copyOnWrite,
      "For each page, keep track of who shares its frame, and whose entry is still read-only.",
    ],
    shootdowns: [
      "Count a shootdown",
      shootdowns,
      "Ask which cores could use a stale entry now, and how many calls there are.",
    ],
  },
  "Build it": {
    "always-miss": ["Make every access miss", alwaysMiss],
    "fault-on-hit": ["Fault without a miss", faultOnHit],
    "shadow-wins": ["Make shadow beat nested", shadowWins],
    "agile-wins": ["Make agile beat both", agileWins],
  },
  Prose: { "model-limits": ["What the model leaves out", modelLimits] },
};

/** For the questions that have no hint of their own. */
function withHint(make: Maker, hint: string | undefined): Maker {
  return async (...inputs) => {
    const exercise = await make(...inputs);
    return { ...exercise, questions: exercise.questions.map((question) => ({ hint, ...question })) };
  };
}

/** By the names that templates use, which are a promise. */
export const kinds = new Map<string, Kind>(
  Object.entries(groups).flatMap(([group, members]) =>
    Object.entries(members).map(([name, [title, make, hint]]): [string, Kind] => [
      name,
      { group, title, parameters: parameters[name] ?? {}, make: withHint(make, hint) },
    ]),
  ),
);
