import { writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { valueText } from "../lib/course/exercise.ts";
import { kinds } from "../lib/course/kinds.ts";
import { marksOf, markValue } from "../lib/course/marking.ts";
import { Random } from "../lib/course/random.ts";
import { questionAbout } from "../lib/coursework/ask-about.ts";
import { handoutsOf } from "../lib/coursework/handouts.ts";
import { markClass } from "../lib/coursework/marks.ts";
import { papersOf, problemFileOf } from "../lib/coursework/papers.ts";
import { proseKey, withProseMarks } from "../lib/coursework/prose.ts";
import { rosterIn } from "../lib/coursework/roster.ts";
import { total } from "../lib/coursework/scores.ts";
import { submissionsAmong } from "../lib/coursework/submissions.ts";
import { templateIn } from "../lib/coursework/template.ts";
import { entriesOfZip } from "../lib/coursework/zips.ts";
import { answer } from "../lib/engine/errors.ts";
import { Session } from "../lib/engine/session.ts";
import { SnapshotCache } from "../lib/engine/snapshot-cache.ts";
import { at, pagewalk, put, rowsOf, solvedIn } from "./support/coursework.ts";
import { textOf } from "./support/files.ts";
import { open } from "./support/pictures.ts";

const snapshots = new SnapshotCache();
const students = rosterIn("id,name\ns1001,First Student\ns1002,Second Student\ns1003,Third Student");
const templateOf = (...parts) => templateIn(JSON.stringify({ assignment: "hw", parts }));
const courseOf = (...parts) => ({ template: templateOf(...parts), students, salt: "a private phrase", snapshots });
const made = (part, seed = 1n) => templateOf(part).parts[0].kind.make(new Random(seed), snapshots);
const example = JSON.parse(/```jsonc\n(.*?)```/s.exec(textOf("docs/homework.md"))[1]);

describe("a built-in kind's parameters", () => {
  const choices = [...kinds].flatMap(([kind, { parameters }]) =>
    Object.entries(parameters).flatMap(([key, all]) =>
      (all.length > 4 ? [all[0], all.at(-1)] : all).map((choice) => ({ kind, [key]: choice })),
    ),
  );
  const corners = [
    { kind: "tlb-worksheet", sets: 8, ways: 4 },
    { kind: "tlb-worksheet", sets: 2, ways: 1 },
    { kind: "tlb-trace", entries: 6, length: 6, policy: "FIFO" },
    { kind: "replacement", frames: 6, length: 8, policy: "OPT" },
  ];
  test.each([...choices, ...corners])("%j has answers, which earn their marks", async (part) => {
    const exercise = await made(part);
    const answered = { ...exercise, questions: exercise.questions.filter(({ type }) => type !== "scenario") };
    const marks = await marksOf(
      snapshots,
      answered,
      answered.questions.map((question) => valueText(question.answer, question)),
    );
    expect(marks.filter(({ verdict }) => verdict !== "right")).toEqual([]);
    expect(JSON.stringify([exercise.text, exercise.tables])).not.toMatch(/undefined|NaN/);
  });

  test("null leaves a parameter unset", async () => {
    expect((await made({ kind: "raw-dump", levels: null })).text).toEqual((await made({ kind: "raw-dump" })).text);
  });

  test("a walk of three levels can be followed in its dump", async () => {
    const { text, tables, questions } = await made({ kind: "raw-dump", levels: 3 });
    const [root, address] = text[1].match(/0x\w+/g).map(Number);
    const byteAt = (place) =>
      Number.parseInt(tables[0].rows.find(([start]) => Number(start) === (place & ~15))[1 + (place & 15)], 16);
    const places = [];
    for (const low of [15, 10, 5, 0]) {
      const frame = places.length > 0 ? byteAt(places.at(-1)) & 127 : root;
      places.push(frame * 32 + ((address >> low) & 31));
    }
    expect(questions.map(({ answer }) => answer)).toEqual(places);
  });

  test.each(["FIFO", "LRU"])("a string under %s has the textbook's hits", async (policy) => {
    const { text, questions } = await made({ kind: "replacement", frames: 4, length: 20, policy });
    let held = [];
    const letters = text[1].match(/\d/g).map((page) => {
      const isHit = held.includes(page);
      if (!isHit || policy === "LRU") held = [...held.filter((other) => other !== page), page].slice(-4);
      return isHit ? "H" : "M";
    });
    expect([letters.length, questions[0].answer]).toEqual([20, letters.join("")]);
  });
});

describe("a question of one's own", () => {
  const [own] = example.parts.filter(({ kind }) => kind === "own");

  test("differs by student, and its dump leads to its answers", async () => {
    const papers = await papersOf(courseOf(own));
    expect(new Set(papers.map(({ exercises }) => exercises[0].questions[0].answer)).size).toBe(3);
    for (const [{ text, tables, questions }] of papers.map(({ exercises }) => exercises)) {
      const memory = new Map(tables.at(-1).rows);
      const address = 0x40_0000n + BigInt(/0x\w+/.exec(text[0])[0]);
      let [table, entry] = [BigInt(memory.get("CR3")), 0n];
      for (const low of [39n, 30n, 21n, 12n]) {
        entry = BigInt(memory.get(`0x${(table + 8n * ((address >> low) & 511n)).toString(16)}`));
        table = entry & 0xf_ffff_ffff_f000n;
      }
      expect(entry >> 63n).toBe(1n);
      expect(questions.map(({ answer }) => answer)).toEqual([
        Number(table + (address & 0xfffn)),
        `0x${entry.toString(16)}`,
        4,
        "A page fault",
      ]);
    }
  });

  test("is on the sheet and in the quiz, and a student's file has neither its scenario nor its answers", async () => {
    const files = new Map((await handoutsOf(courseOf(own))).map((file) => [file.name, file.text()]));
    expect(await files.get("sheets/student-s1001.html")).toMatch(
      /Follow a load.*Memory before operation 1.*☐ No fault/s,
    );
    expect((await files.get("key/moodle.xml")).match(/\{1:(SHORTANSWER|NUMERICAL|MULTICHOICE)/g)).toHaveLength(12);
    expect(await files.get("problems/student-s1001.json")).not.toMatch(/"(scenario|answer|salt)"/);
  });

  test.each([
    ["0x8000_0002_3000_1007", "right"],
    ["80000002`30001007", "right"],
    ["PTE = 0X8000000230001007", "right"],
    ["0x8000000230001006", "wrong"],
    ["0x230001007", "wrong"],
  ])("an entry typed as %s is %s", (typed, verdict) => {
    expect(markValue({ type: "word", answer: "0x8000000230001007" }, typed)[0].verdict).toBe(verdict);
  });

  test.each([
    [{ values: { offset: "9 to 1" } }, /range is empty/, "parts[0].values.offset"],
    [{ values: { offset: "1 to" } }, /neither a range nor a list/, "parts[0].values.offset"],
    [{ values: {} }, /No value is called "offset"/, "parts[0].values"],
    [{ blanks: [{ ask: "counter", counter: "misses" }] }, /cannot be "misses"/, "parts[0].blanks[0].counter"],
    [
      { blanks: [{ ask: "entry", reference: 9, operation: 1 }] },
      /Part 1: Reference 9 .* reads 4 entries.*drawn with offset = 0x/,
      "parts[0]",
    ],
    [{ blanks: [{ ask: "address", operation: 2 }] }, /faults, so it reaches no address/, "parts[0]"],
    [{ scenario: "{ oops" }, /not JSON/, "parts[0].scenario"],
    [
      {
        kind: "replacement",
        title: undefined,
        text: undefined,
        values: undefined,
        scenario: undefined,
        blanks: undefined,
        frames: 1,
      },
      /"frames" cannot be 1/,
      "parts[0].frames",
    ],
  ])("%j is refused", async (change, words, path) => {
    const { diagnostic } = await answer(() => papersOf(courseOf({ ...own, ...change })));
    expect(diagnostic).toMatchObject({ message: expect.stringMatching(words), path });
  });

  test.each([
    ["basics/1-cold-miss", "nested", "reference", ["address", "word"]],
    ["os/1-demand-paging", "native", "end", ["choice", "count"]],
    ["shadow/1-first-touch", "shadow", "exit", ["count"]],
    ["formats/4-xv6", "native", "end", ["address", "count"]],
    ["designs/3-coalescing-tlb", "CoLT", "end", ["address", "count"]],
  ])("can be made from %s", async (name, lane, step, types) => {
    const { session, overview, snapshot: start } = await open(name, lane);
    const kind = { reference: "entry-read", end: "done", exit: "exit" }[step];
    const snapshot = (await session.seek({ action: 0, event: start.events.findIndex((event) => event.kind === kind) }))
      .value;
    const papers = await papersOf(courseOf(questionAbout({ overview, snapshot })));
    expect(papers[2].exercises[0].questions.map(({ type }) => type)).toEqual(types);
  });
});

test.each([
  [{ tlb: [{ entries: 8, ways: 2 }] }, "The TLB has 8 entries in 2 ways."],
  [
    { tlb: [{ entries: 4, pageSizes: ["4KiB"] }, { entries: 2, pageSizes: ["2MiB", "1GiB"] }, { entries: 16 }] },
    "4 entries for pages of 4KiB; 2 entries for pages of 2MiB and 1GiB; 16 entries.",
  ],
  [{ preset: "xeon-6138" }, /64 entries in \d ways for data; 128 entries in \d ways for fetches; 1536 entries/],
])("a question about %j says what each TLB holds", async (machine, words) => {
  const processes = [{ name: "app", regions: [{ name: "heap", start: "0x400000", size: "4KiB", populate: true }] }];
  const text = JSON.stringify({ machine, processes, program: [{ op: "read", address: "heap" }] });
  expect(questionAbout((await new Session().open({ text })).value).text).toMatch(words);
});

describe("submissions in a zip", () => {
  const course = courseOf("raw-dump", "model-limits");
  const handedIn = async () => {
    const files = (await papersOf(course)).map((paper) => ({
      ...problemFileOf(course, paper),
      answers: [paper.exercises[0].questions.map(({ answer }) => `0x${answer.toString(16)}`), ["It leaves out time."]],
    }));
    return Object.fromEntries(
      files.map((file, number) => [
        `${file.student.name}_${number}_assignsubmission_file_/a.json`,
        strToU8(JSON.stringify(file)),
      ]),
    );
  };
  const marked = async (bytes) => markClass(course, await submissionsAmong(await entriesOfZip(new Blob([bytes]))));

  test("are marked, and prose waits for a person", async () => {
    const { scores, strays } = await marked(
      zipSync({ ...(await handedIn()), "__MACOSX/._a.json": strToU8("x"), "vast.json": new Uint8Array(2 ** 25) }),
    );
    expect(scores.map(({ status, parts }) => [status, total(parts, "score"), total(parts, "unmarked")])).toEqual(
      Array(3).fill(["graded", 10, 10]),
    );
    expect(strays.map(({ flaw }) => flaw.status)).toEqual(["too large"]);
    const given = (mark) =>
      withProseMarks(scores[0], {
        [proseKey(students[0], 1)]: { answer: "It leaves out time.", comment: "Say $& more.", ...mark },
      }).parts[1];
    expect(given({ points: "7,5" })).toMatchObject({
      score: 7.5,
      unmarked: 0,
      feedback: expect.stringContaining("Say $& more."),
    });
    for (const mark of [{ points: "11" }, { points: "" }, { points: "5", answer: "An earlier one." }])
      expect(given(mark).unmarked).toBe(10);
  });

  test("get no mark from a changed byte, and a cut zip is refused", async () => {
    const bytes = Buffer.from(zipSync(await handedIn(), { level: 0 }));
    expect((await answer(() => marked(bytes.subarray(0, bytes.length >> 1)))).diagnostic.message).toMatch(/cut short/);
    bytes[bytes.indexOf("It leaves")] = "i".charCodeAt(0);
    expect((await marked(bytes)).scores.map(({ status }) => status)).toEqual(["malformed", "graded", "graded"]);
  });

  test("are taken by the command too, with the salt that is saved in the set", () => {
    const [set, roster] = [
      put("own.json", { ...example, salt: "saved with the set" }),
      put("own.csv", "id\ns1001\ns1002"),
    ];
    expect(pagewalk("generate", set, "--roster", roster, "--out", at("own")).status).toBe(0);
    const zip = zipSync(
      Object.fromEntries(
        Object.entries(solvedIn("own")).map(([id, file]) => [`${id}.json`, strToU8(JSON.stringify(file))]),
      ),
    );
    writeFileSync(at("own.zip"), zip);
    expect(pagewalk("grade", set, at("own.zip"), "--roster", roster, "--out", at("own-marks")).status).toBe(0);
    expect(rowsOf("own-marks/marks.csv").map(({ score, outOf }) => [score, outOf])).toEqual(
      Array(2).fill(["20", "20"]),
    );
    expect(pagewalk("grade", set, at("own.zip"), "--roster", roster, "--salt", "another phrase").stderr).toMatch(
      /salt of its own/,
    );
  });
});
