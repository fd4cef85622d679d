import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { snapshotCache } from "../cli/source-file.ts";
import { statementOf, valueText } from "../lib/course/exercise.ts";
import { nextReference } from "../lib/course/kinds/next-reference.ts";
import { kinds } from "../lib/course/kinds.ts";
import { marksOf, markValue } from "../lib/course/marking.ts";
import { Random } from "../lib/course/random.ts";
import { slideDataOf } from "../lib/slides/slide-data.ts";
import { jsonOf, textOf } from "./support/files.ts";

const make = (kind, seed) => kinds.get(kind).make(new Random(BigInt(seed)), snapshotCache());
const keyOf = ({ questions }) => questions.map((question) => valueText(question.answer, question));
const verdicts = async (exercise, answers) =>
  (await marksOf(snapshotCache(), exercise, answers)).map(({ verdict, mistake }) => mistake ?? verdict);
const seeds = (count) => Array.from({ length: count }, (_, before) => before + 1);
const numbersIn = (text) => text.match(/0x[\da-f]+|\d[\d,]*/g).map((digits) => Number(digits.replaceAll(",", "")));

test("the generator is SplitMix64", () => {
  // The low halves of the published outputs for the seed 1234567.
  const random = new Random(1234567n);
  const outputs = [6457827717110365317n, 3203168211198807973n, 9817491932198370423n];
  expect(outputs.map(() => random.below(2 ** 32))).toEqual(outputs.map((output) => Number(output % 2n ** 32n)));
});

// A set that was handed out must give the same problems for ever.
const digests = {
  ...jsonOf("tests/released/1/problems.json"),
  replacement: "54ab9338a18a4147",
  "copy-on-write": "e9c7ab5d6539f032",
  shootdowns: "83656ce7b8c62ede",
};

describe.each([...kinds.keys()])("%s", (kind) => {
  test("gives the problems and the answers that it first gave", async () => {
    const digest = createHash("sha256");
    for (const seed of seeds(5)) {
      const exercise = await make(kind, seed);
      digest.update(
        JSON.stringify([statementOf(exercise), keyOf(exercise), exercise.questions.map(({ goal }) => goal)]),
      );
    }
    expect(digest.digest("hex").slice(0, 16)).toBe(digests[kind]);
  });

  test("marks its own key right, and can show each answer", async () => {
    for (const seed of seeds(5)) {
      const exercise = await make(kind, seed);
      expect(JSON.stringify(statementOf(exercise))).not.toMatch(/NaN|undefined|null/);
      const marks = await verdicts(exercise, keyOf(exercise));
      for (const [number, { type, proof }] of exercise.questions.entries()) {
        expect(marks[number]).toBe(["scenario", "essay"].includes(type) ? "blank" : "right");
        if (proof) await slideDataOf(snapshotCache(), { text: JSON.stringify(proof.scenario) }, proof.stop);
      }
    }
  });
});

test.each([
  ["raw-dump", ["flags-left-in-frame", "frame-not-shifted", "offset-dropped"]],
  ["two-level-flags", ["index-not-scaled", "flags-left-in-frame"]],
  ["superpage", ["index-not-scaled", "offset-dropped"]],
  ["nested-walk", ["gpa-used-as-hpa", "flags-left-in-frame"]],
])("%s: a walk on paper agrees with the engine, and its slips always show", async (kind, mistakes) => {
  for (const seed of seeds(60)) {
    const steps = (await make(kind, seed)).questions.filter(({ carry }) => carry);
    const answers = steps.map(({ answer }) => answer);
    expect(steps.map(({ carry }) => carry(answers))).toEqual(answers);
    for (const mistake of mistakes) expect(steps.map((step) => step.mistakes[mistake])).not.toEqual(answers);
  }
});

test("the engine's counts are the textbook's", async () => {
  for (const seed of seeds(20)) {
    for (const { label, answer } of (await make("nested-count", seed)).questions) {
      const [levels, hostLevels] = numbersIn(label);
      const [guest, host] = [levels - /guest pages|both/.test(label), hostLevels - /host pages|both/.test(label)];
      expect(answer, label).toBe(label.includes("walk cache") ? 1 + host : (guest + 1) * (host + 1) - 1);
    }
    for (const { label, answer } of (await make("shadow-events", seed)).questions) {
      const each = /on demand/.test(label) ? 3 : 1;
      expect(answer, label).toBe(/switches/.test(label) ? 2 : /misses/.test(label) ? 0 : each * numbersIn(label)[0]);
    }
    const size = await make("table-size", seed);
    const [[levels, , entries], [pages]] = size.text.map(numbersIn);
    expect(size.questions[0].answer).toBe(Math.ceil(pages / entries) + levels - 1);
    const agile = await make("agile-policy", seed);
    const [[threshold], [stores, level]] = agile.text.map(numbersIn);
    expect(keyOf(agile).map(Number)).toEqual([stores, threshold, 4 + 4 * level]);
  }
});

test("the machine's problems agree with their texts, worked on paper", async () => {
  for (const seed of seeds(12)) {
    const paging = await make("replacement", seed);
    const pattern = (refreshes) => {
      const frames = [];
      const outcomeOf = (page) => {
        const isHit = frames.includes(page);
        if (isHit && refreshes) frames.push(...frames.splice(frames.indexOf(page), 1));
        if (!isHit && frames.push(page) > 3) frames.shift();
        return isHit ? "H" : "M";
      };
      return numbersIn(paging.text[1]).map(outcomeOf).join("");
    };
    expect(keyOf(paging).slice(0, 2)).toEqual([pattern(false), pattern(true)]);

    const fork = await make("copy-on-write", seed);
    const [child, parent] = fork.text[1].split("Then").map((half) => new Set(half.match(/(?<=writes page )\d+/g)));
    const copies = new Set([...child, ...parent]).size;
    expect(keyOf(fork).map(Number)).toEqual([child.size + parent.size, copies, numbersIn(fork.text[0])[0] + copies]);

    const cores = await make("shootdowns", seed);
    const threads = cores.tables[0].rows.filter(([, task]) => task === "runs the same process").length;
    const [calls] = numbersIn(cores.questions[1].label);
    expect(keyOf(cores).map(Number)).toEqual([threads, calls * threads, 0, 2 * threads]);
  }
});

test.each([
  ["replacement", 0, "lru-for-fifo"],
  ["replacement", 2, "cold-faults-left-out"],
  ["copy-on-write", 0, "last-sharer-spared"],
  ["copy-on-write", 1, "last-sharer-copies"],
  ["shootdowns", 0, "ipi-for-each-page"],
  ["shootdowns", 3, "one-end-exits"],
])("%s, question %i, diagnoses %s", async (kind, number, mistake) => {
  for (const seed of seeds(5)) {
    const question = (await make(kind, seed)).questions[number];
    expect(markValue(question, String(question.mistakes[mistake]))[0]).toMatchObject({ verdict: "wrong", mistake });
  }
});

test("each claim has the answer that the manuals give", async () => {
  const found = new Map();
  for (const seed of seeds(8))
    for (const { label, answer } of (await make("always-or-never", seed)).questions) found.set(label, answer);
  expect(Object.fromEntries(found)).toEqual({
    "A page fault follows a TLB miss": "Sometimes",
    "A TLB miss leads to a page fault": "Sometimes",
    "Without a walk cache, a TLB miss reads a page table": "Always",
    "A read that hits in the TLB, and may go on, reads a page table": "Never",
    "Under nested paging, a TLB hit makes a host walk": "Never",
    "Under nested paging, with every page backed, the guest’s page fault exits": "Never",
    "Under shadow paging, the guest’s page fault exits": "Always",
    "Under shadow paging, a TLB miss exits": "Sometimes",
  });
});

test("one wrong address costs one mark, and what follows from it is carried", async () => {
  const exercise = await make("raw-dump", 1);
  const [{ rows }] = exercise.tables;
  const [root, leaf, data] = exercise.questions.map(({ answer }) => answer);
  const byteAt = (address) => Number(`0x${rows.find(([start]) => start >> 4 === address >> 4)[1 + (address % 16)]}`);
  const slideAt = (address) => (byteAt(address) % 128) * 32;
  const [ownRoot, ownLeaf] = [root ^ 1, slideAt(root ^ 1) + (leaf % 32)];
  const own = [ownRoot, ownLeaf, slideAt(ownLeaf) + (data % 32)];
  expect(await verdicts(exercise, own.map(String))).toEqual(["wrong", "carried", "carried"]);
  expect(await verdicts(exercise, [root, leaf, data - (data % 32)].map(String))).toContain("offset-dropped");
});

test.each([
  [
    "address",
    0x1bd,
    ["0x1bd", "0X1BD", "1bd", "1BDh", "$1bd", "445", "0b1_1011_1101", "1 1011 1101", " hPA = 0x01bd. "],
  ],
  ["address", 0x7f0000123456, ["0x7f00_0012_3456", "7f00`00123456", "0x7F00 0012 3456"]],
  ["count", 1024, ["1024", "1,024", "1 024", "0x400", "1024 references", "１０２４", "1 KiB"]],
  ["count", 0, ["none", "Zero", "no exits", "0 VM exits."]],
  [
    "count",
    24,
    [
      "twenty-four",
      "Twenty four reads",
      "24refs",
      "24 (not counting the data)",
      "5*5-1 = 24",
      "24 (20 host, 4 guest)",
      "Answer: 24",
      "(24)",
    ],
  ],
  ["count", 4, ["four", "four entries", "about 4", "4.0"]],
  ["decimal", 176.4, ["~176", "≈ 176.4", "approx. 176 ns", "176.4 ns/access", "0.1764 µs"]],
  ["decimal", 0.024, [".024", "2.4e-2", "0,024", "0.024 faults per 1,000 instructions", "0.024/1000"]],
  ["letters", "MMHMM", ["MMHM | M", "MMHM / M", "A: MMHM, B: M", "[M, M, H, M, M]", "m–m–h–m–m"]],
  ["decimal", 84.2, ["84.2", "84,2", "84.20 ns", "84.2ns", "84"]],
  ["letters", "MMH", ["mmh", "M, M, H", "miss miss hit"]],
])("the %s %s is taken as people type it", (type, answer, spellings) => {
  const isRight = (typed) => markValue({ type, answer }, typed)[0].verdict === "right";
  expect(spellings.filter((typed) => !isRight(typed))).toEqual([]);
  expect(["", "0x", "7", "?", `${answer} or 3`, "MMM"].filter(isRight)).toEqual([]);
});

test.each([
  [
    24,
    ["24 or more", "not 24", "-24", ">24", "<= 24", "2,4", "2 4", "24 thousand", "24k", "11000", "24 (or 25)", "24%"],
  ],
  [22, ["2²"]],
  [0, ["no idea", "no clue", "0x", "n/a"]],
  [1, ["one hundred", "one two"]],
])("what only looks like %i earns nothing", (answer, spellings) => {
  expect(spellings.filter((typed) => markValue({ type: "count", answer }, typed)[0].verdict === "right")).toEqual([]);
});

test("a size may have any unit that makes it right", async () => {
  const [, size] = (await make("table-size", 1)).questions;
  const typed = [
    `${size.answer}KiB`,
    `${size.answer} kB`,
    `${size.answer * 1024} bytes`,
    `${size.answer} MiB`,
    `${size.answer} B`,
  ];
  expect(typed.map((text) => markValue(size, text)[0].verdict)).toEqual(["right", "right", "right", "wrong", "wrong"]);
});

test("a set may be typed as its bits", async () => {
  for (const seed of seeds(8)) {
    const [set] = (await make("tlb-worksheet", seed)).questions;
    const rights = ["00", "01", "10", "11"].map((bits) => markValue(set, bits)[0].verdict === "right");
    expect(rights).toEqual([0, 1, 2, 3].map((number) => number === set.answer));
  }
});

test("a choice is its own answer, whatever its letters", () => {
  const choices = ["2²⁰ entries…", "gPA", "GPA", "It faults"];
  for (const answer of choices)
    expect(
      choices.filter((typed) => markValue({ type: "choice", choices, answer }, typed)[0].verdict === "right"),
    ).toEqual([answer]);
});

test("a known slip never passes for rounding", async () => {
  for (const seed of seeds(40))
    for (const question of (await make("access-time", seed)).questions) {
      for (const value of Object.values(question.mistakes))
        expect(markValue(question, value.toFixed(2))[0]).toMatchObject({
          verdict: "wrong",
          mistake: expect.any(String),
        });
      expect(markValue(question, question.answer.toFixed(1))[0].verdict).toBe("right");
    }
});

test.each(["raw-dump", "two-level-flags", "superpage", "nested-walk", "table-size", "break-even", "direct-arithmetic"])(
  "%s carries nothing from answers without a method",
  async (kind) => {
    for (const seed of seeds(20)) {
      const exercise = await make(kind, seed);
      const { questions } = exercise;
      // The last is what each step would give if memory outside the dump held zeros: the address's own digits.
      const digits = questions.map(
        ({ answer }, step) => (Number(answer) % (kind === "nested-walk" ? 16 : 32)) * Number(step > 0),
      );
      const guesses = [questions.map(() => 0), ...(/dump|walk/.test(kind) ? [digits] : [])];
      for (const guess of guesses) expect(await verdicts(exercise, guess.map(String))).not.toContain("carried");
    }
  },
);

describe("a construction", () => {
  const reads = (count, region = "buffer") => ({ op: "workload", pattern: "random", region, count });
  const protect = (permissions) => ({ op: "protect", address: "heap", size: "64KiB", permissions });
  const solutions = {
    "always-miss": [{ op: "workload", pattern: "strided", region: "heap", count: 20 }],
    "fault-on-hit": [
      { op: "map", name: "text", start: "0x6000_0000", size: "8KiB", permissions: "r" },
      ...["text", "text+0x1000"].flatMap((address) => ["read", "write"].map((op) => ({ op, address }))),
    ],
    "shadow-wins": [reads(5000)],
    "agile-wins": [
      { op: "repeat", times: 20, program: [reads(300), { op: "read", address: "heap" }, protect("r"), protect("rw")] },
    ],
  };
  const judged = async (exercise, change) =>
    (await marksOf(snapshotCache(), exercise, [JSON.stringify({ ...exercise.questions[0].starter, ...change })]))[0];

  test.each(Object.entries(solutions))("%s starts unsolved, and can be solved", async (kind, program) => {
    for (const seed of seeds(6)) {
      const exercise = await make(kind, seed);
      expect((await judged(exercise, {})).verdict).toBe("wrong");
      expect(await judged(exercise, { program })).toMatchObject({ verdict: "right" });
    }
  });

  test.each([
    [{ machine: { costs: { emulatingExit: 0 } } }, /Cycles.* under shadow .* must be below/],
    [{ program: [reads(1000), { op: "reset-counters" }, reads(1000)] }, /"reset-counters" is not allowed/],
    [{ program: [reads(1e8)] }, /200,000/],
    [{ program: [{ op: "raed" }] }, /read/],
  ])("is replayed on the task's own terms (%#)", async (change, remark) => {
    expect(await judged(await make("shadow-wins", 1), change)).toEqual({
      verdict: "wrong",
      remark: expect.stringMatching(remark),
    });
  });
});

test.each([
  "basics/1-cold-miss",
  "basics/7-textbook-dump",
  "shadow/1-first-touch",
  "agile/2-every-level",
  "formats/2-sections",
])("the next reference in %s follows from what is given", async (example) => {
  for (const wanted of seeds(12)) {
    const { text, questions } = await nextReference(
      snapshotCache(),
      { text: textOf(`scenarios/${example}.json`) },
      wanted,
    );
    const plain = text.map((sentence) => sentence.replaceAll("_", "").replace("one byte", "1"));
    const [input, high, low, bytes] = numbersIn(plain[1]);
    const within = (Math.floor(input / 2 ** low) % 2 ** (high - low + 1)) * bytes;
    const tables = [...plain[0].matchAll(/0x[\da-f]+/g)].map(Number);
    if (/hPA 0x/.test(plain[0])) expect(questions[0].answer).toBe(tables.at(-1) + within);
    else expect(questions[0].mistakes["gpa-used-as-hpa"]).toBe(tables[0] + within);
  }
});

test("every kind answers an unknown mistake with a hint", async () => {
  for (const [name, { make }] of kinds) {
    const { questions } = await make(new Random(1n), snapshotCache());
    const bare = questions.filter(({ type, hint }) => !hint && type !== "scenario" && type !== "essay");
    expect(bare, name).toEqual([]);
  }
});
