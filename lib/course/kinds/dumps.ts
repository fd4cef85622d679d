// Walks through raw memory, one address at a time.
import type { JsonObject } from "../../engine/json.ts";
import type { Snapshots } from "../../slides/slide-data.ts";
import { hex, type Maker, type Question, type Table } from "../exercise.ts";
import type { Random } from "../random.ts";
import { type Dump, indicesOf, type Layout, nextAddress } from "./paper-walk.ts";
import { read, replay, toyFormat } from "./replay.ts";

const walkSlips = [
  "index-not-scaled",
  "gpa-used-as-hpa",
  "flags-left-in-frame",
  "frame-not-shifted",
  "offset-dropped",
] as const;
const valid = 0x80;

function scenarioOf(
  { memory, guestRoot, hostRoot }: Dump,
  format: JsonObject | string,
  program: JsonObject[],
): JsonObject {
  const isNested = hostRoot !== undefined;
  return {
    title: "A practice problem",
    schemes: [isNested ? "nested" : "native"],
    machine: { guest: { format }, ...(isNested && { host: { format } }) },
    registers: { guestRoot: hex(guestRoot), ...(isNested && { hostRoot: hex(hostRoot) }) },
    memory: Object.fromEntries([...memory].map(([address, word]) => [hex(address), hex(word)])),
    program,
  };
}

async function walkQuestions(
  snapshots: Snapshots,
  dump: Dump,
  scenario: JsonObject,
  address: number,
): Promise<Question[]> {
  const { all, physical = 0, proof } = await replay(snapshots, scenario, undefined, 1);
  const [reads, isNested] = [all("entry-read"), dump.hostRoot !== undefined];
  const answers = [...reads.map((entry) => Number(entry.physical)), physical];
  return answers.map((answer, before) => {
    const table = reads[before]?.table;
    const what = table ? `${isNested ? `${table.layer} ` : ""}L${table.level} entry` : "data";
    return {
      label: `${isNested ? `${before + 1}. hPA` : "Address"} of the ${what}`,
      type: "address",
      answer,
      mistakes: Object.fromEntries(
        walkSlips.map((mistake) => [mistake, nextAddress(dump, address, answers.slice(0, before), mistake)]),
      ),
      carry: (earlier) =>
        nextAddress(
          dump,
          address,
          answers.slice(0, before).map((right, step) => Number(earlier[step] ?? right)),
        ),
      proof: proof(table ? `reference ${before + 1}` : "end"),
    };
  });
}

function byteTable(memory: Map<number, number>, width: number): Table {
  const offsets = Array.from({ length: width }, (_, offset) => offset);
  const starts = [...memory.keys()].filter((address) => address % width === 0).sort((a, b) => a - b);
  return {
    title: "Memory, in hexadecimal",
    columns: ["address", ...offsets.map((offset) => `+${offset.toString(16)}`)],
    rows: starts.map((start) => [
      hex(start, 3),
      ...offsets.map((offset) => hex(memory.get(start + offset) ?? 0, 2).slice(2)),
    ]),
  };
}

function wordTable(memory: Map<number, number>): Table {
  const rows = [...memory].sort(([a], [b]) => a - b).map((pair) => pair.map((number) => hex(number, 8)));
  return { title: "Memory", columns: ["address", "entry"], rows };
}

function toyLayout(indexBits: number[], offsetBits: number): Layout {
  return { indexBits, offsetBits, pageBits: offsetBits, entryBytes: 1, frameShift: 0, frameBits: 7 };
}

/** Decoys: most are valid, and lead to one of `targets`. */
function fill(random: Random, memory: Map<number, number>, start: number, count: number, targets: number[]): void {
  for (let offset = 0; offset < count; offset++)
    memory.set(start + offset, (random.below(4) > 0 ? valid : 0) + random.pick(targets));
}

export const rawDump: Maker = async (random, snapshots, { levels = 2 } = {}) => {
  // The tables from the root down, the data, and then spares.
  const frames = random.distinct(levels + 5, 1, 127);
  const [indices, [root = 0]] = [random.distinct(levels + 1, 1, 31), frames];
  const [memory, decoys] = [new Map<number, number>(), frames.slice(levels + 1, levels + 3)];
  fill(random, memory, root * 32, 32, levels > 1 ? decoys : random.distinct(20, 1, 127));
  for (const frame of [...frames.slice(1, levels), ...decoys])
    fill(random, memory, frame * 32, 32, random.distinct(20, 1, 127));
  for (const [depth, index] of indices.slice(0, levels).entries())
    memory.set((frames[depth] ?? 0) * 32 + index, valid + (frames[depth + 1] ?? 0));
  const [indexBits, address] = [Array<number>(levels).fill(5), indices.reduce((upper, lower) => upper * 32 + lower)];
  const dump = { layout: toyLayout(indexBits, 5), memory, guestRoot: root * 32 };
  return {
    text: [
      `A ${5 * levels + 5}-bit virtual address has ${["one index", "two indices", "three indices", "four indices"][levels - 1]} of 5 bits and an offset of 5 bits, so a page has 32 bytes. An entry is one byte: bit 7 says valid, and the rest is a frame’s number.`,
      `The root table, L${levels}, is in frame ${hex(root)}. Translate ${hex(address, 4)}.`,
    ],
    tables: [byteTable(memory, 16)],
    questions: await walkQuestions(
      snapshots,
      dump,
      scenarioOf(dump, toyFormat(indexBits, 5), [read(address)]),
      address,
    ),
  };
};

/** The entry for `index`, between decoys, and one where an index that is not scaled would land. */
function placeWord(
  memory: Map<number, number>,
  table: number,
  index: number,
  bytes: number,
  word: number,
  decoy: () => number,
): void {
  for (const other of [Math.floor(index / bytes), index - 1, index + 1]) memory.set(table + other * bytes, decoy());
  memory.set(table + index * bytes, word);
}

export const twoLevelFlags: Maker = async (random, snapshots) => {
  const [root = 0, leaf = 0, data = 0] = random.distinct(3, 2, 0xfff).map((frame) => frame * 4096);
  const [upper = 0, lower = 0] = random.distinct(2, 2, 250).map((number) => number * 4);
  const [memory, [upperFlags, lowerFlags]] = [
    new Map<number, number>(),
    random.pick([
      [5, 7],
      [5, 7],
      [7, 5],
      [7, 7],
    ] as const),
  ];
  const decoy = (): number => random.between(2, 0xfff) * 4096 + random.pick([3, 5, 7]);
  placeWord(memory, root, upper, 4, leaf + upperFlags, decoy);
  placeWord(memory, leaf, lower, 4, data + lowerFlags, decoy);
  const layout = { indexBits: [10, 10], offsetBits: 12, pageBits: 12, entryBytes: 4, frameShift: 12, frameBits: 20 };
  const [dump, address] = [
    { layout, memory, guestRoot: root },
    upper * 2 ** 22 + lower * 4096 + random.between(0x100, 0xffe),
  ];
  const scenario = scenarioOf(dump, "x86-32", [read(address), { op: "flush" }, { op: "write", address: hex(address) }]);
  const store = await replay(snapshots, scenario);
  const choices = ["It succeeds", "It faults"];
  return {
    text: [
      "A 32-bit x86 address is split 10, 10 and 12. An entry has 4 bytes: bit 0 says present, bit 1 writable and bit 2 user, and bits 12 and up are the frame.",
      `CR3 holds ${hex(root)}. A user program loads from ${hex(address, 8)}.`,
    ],
    tables: [wordTable(memory)],
    questions: [
      ...(await walkQuestions(snapshots, dump, scenario, address)),
      {
        label: "A store to the same address",
        type: "choice",
        choices,
        answer: choices[store.grown("guestFaults")],
        mistakes: { "leaf-rights-only": choices[lowerFlags === 7 ? 0 : 1] },
        proof: store.proof(),
      },
    ],
  };
};

export const superpage: Maker = async (random, snapshots) => {
  const [root = 0, middle = 0] = random.distinct(2, 0x80010, 0x80fff);
  const [upper = 0, lower = 0] = random.distinct(2, 1, 31).map((number) => number * 8);
  const memory = new Map<number, number>();
  const leaf = (): number => random.between(0x410, 0x5ff) * 512 * 1024 + 0xdf;
  placeWord(memory, root * 4096, upper, 8, middle * 1024 + 1, () => random.between(0x81000, 0x81fff) * 1024 + 1);
  placeWord(memory, middle * 4096, lower, 8, leaf(), leaf);
  const layout = { indexBits: [9, 9], offsetBits: 21, pageBits: 12, entryBytes: 8, frameShift: 10, frameBits: 44 };
  const [dump, address] = [
    { layout, memory, guestRoot: root * 4096 },
    upper * 2 ** 30 + lower * 2 ** 21 + random.between(0x1_0000, 0x1f_fff0),
  ];
  return {
    text: [
      "An Sv39 address is split 9, 9, 9 and 12. An entry has 8 bytes, and its frame’s number starts at bit 10. Bit 0 says valid. If any of bits 1 to 3 is set, the entry is a leaf, at whatever level, and the rest of the address is the offset.",
      `satp gives the root table, L3, as frame ${hex(root)}. Translate ${hex(address)}.`,
    ],
    tables: [wordTable(memory)],
    questions: await walkQuestions(snapshots, dump, scenarioOf(dump, "sv39", [read(address)]), address),
  };
};

export const nestedToy: Maker = async (random, snapshots) => {
  const [layout, memory] = [toyLayout([2, 2], 4), new Map<number, number>()];
  // Host frames lie above all guest-physical ones, so no address maps to itself.
  const [hostRoot = 0, ...frames] = random.distinct(10, 0x10, 0x7f);
  const [hostLeaves, backing, decoys] = [frames.slice(0, 4), frames.slice(4, 7), frames.slice(7)];
  const guestFrames = random.distinct(3, 1, 15);
  for (const [index, frame] of hostLeaves.entries()) {
    memory.set(hostRoot * 16 + index, valid + frame);
    fill(random, memory, frame * 16, 4, decoys);
  }
  const [upper = 0, lower = 0] = random.distinct(2, 0, 3);
  for (const frame of [...backing.slice(0, 2), ...decoys])
    fill(random, memory, frame * 16, 4, random.distinct(6, 1, 15));
  for (const [depth, frame] of guestFrames.entries()) {
    const [[hostUpper = 0, hostLower = 0], real = 0] = [indicesOf(frame * 16, layout), backing[depth]];
    memory.set((hostLeaves[hostUpper] ?? 0) * 16 + hostLower, valid + real);
    if (depth < 2) memory.set(real * 16 + (depth === 0 ? upper : lower), valid + (guestFrames[depth + 1] ?? 0));
  }
  const dump = { layout, memory, guestRoot: (guestFrames[0] ?? 0) * 16, hostRoot: hostRoot * 16 };
  const address = upper * 64 + lower * 16 + random.between(1, 15);
  return {
    text: [
      "A gVA and a gPA both have two indices of 2 bits and an offset of 4 bits. An entry is one byte: bit 7 says valid, and the rest is the number of a 16-byte frame. Nothing is cached.",
      `The guest’s root is at gPA ${hex(dump.guestRoot)}, and the host’s at hPA ${hex(dump.hostRoot)}. Give every read that gVA ${hex(address, 2)} takes, in order.`,
    ],
    tables: [{ ...byteTable(memory, 4), title: "Host memory, in hexadecimal" }],
    questions: await walkQuestions(snapshots, dump, scenarioOf(dump, toyFormat([2, 2], 4), [read(address)]), address),
  };
};
