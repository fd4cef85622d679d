import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { rosterIn } from "../cli/coursework/roster.ts";
import { jsonOf, textOf } from "./support/files.ts";

const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
afterAll(() => rmSync(folder, { recursive: true }));

const at = (path) => join(folder, path);
const rowsOf = (path) => Papa.parse(textOf(at(path)), { header: true, skipEmptyLines: true }).data;
const pagewalk = (...args) =>
  spawnSync(process.execPath, [jsonOf("package.json").bin.pagewalk, ...args], { encoding: "utf8" });
const course = (roster, out, salt = "a private phrase") => ["--roster", roster, "--salt", salt, "--out", at(out)];
const shipped = "public/problem-set.json";

function put(path, contents) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), typeof contents === "string" ? contents : JSON.stringify(contents));
  return at(path);
}

describe("a class of 200", () => {
  const ids = Array.from({ length: 200 }, (_, number) => `s${1000 + number}`);
  const roster = put("class.csv", ["id,name", ...ids.map((id) => `${id},Student ${id}`)].join("\n"));
  const problemsOf = (id) => jsonOf(at(`class/problems/student-${id}.json`));
  const hex = (number) => `0x${number.toString(16)}`;
  const [nestedWalk, nestedCount, direct] = [2, 3, 7];

  /** Each changes the right answers, and gives the points that it should lose. */
  const habits = [
    () => 0,
    (answers) => {
      answers[nestedCount] = answers[nestedCount].map((count) => `${Number(count) + 1}`);
      return 10;
    },
    (answers) => {
      const [index, entry] = answers[direct].map(Number);
      answers[direct][1] = hex(entry - 7 * index);
      return 1.5;
    },
    // The last host entry keeps its valid bit.
    (answers) => {
      answers[nestedWalk][8] = `${Number(answers[nestedWalk][8]) + 0x800}`;
      return 20 / 9;
    },
    // A wrong index, then used rightly.
    (answers) => {
      answers[direct].splice(0, 2, hex(Number(answers[direct][0]) + 1), hex(Number(answers[direct][1]) + 8));
      return 1.5;
    },
  ];
  const wanted = [];

  beforeAll(() => {
    expect(pagewalk("generate", shipped, ...course(roster, "class"))).toMatchObject({ status: 0, stderr: "" });
    const key = rowsOf("class/key/answers.csv");
    for (const [number, id] of ids.entries()) {
      const own = key.filter((row) => row.id === id);
      const answers = [1, 2, 3, 4, 5, 6, 7, 8].map((part) =>
        own.flatMap((row) => (Number(row.part) === part ? row.answer : [])),
      );
      wanted.push(75 - habits[number % habits.length](answers));
      put(`handed/${number}.json`, { ...problemsOf(id), answers });
    }
    expect(pagewalk("grade", shipped, at("handed"), ...course(roster, "marks"))).toMatchObject({
      status: 0,
      stderr: "",
    });
  }, 360_000);

  test("gets different problems of one shape, with no answer or salt in them", () => {
    const papers = ids.map(problemsOf);
    const kindsOf = (form) => new Set(papers.map((paper) => JSON.stringify(form(paper)))).size;
    expect(kindsOf(({ parts }) => parts[nestedWalk])).toBe(200);
    expect(kindsOf(({ parts }) => parts.map(({ points, blanks }) => [points, blanks.map(({ type }) => type)]))).toBe(1);
    expect(JSON.stringify(papers)).not.toMatch(/"answer"|"goal"|"slips"|private phrase/);
    expect(readdirSync(at("class/sheets"))).toHaveLength(200);
  });

  test("gets the marks that its slips deserve", () => {
    const rows = rowsOf("marks/marks.csv");
    expect(rows.map(({ id, status, outOf }) => [id, status, outOf])).toEqual(ids.map((id) => [id, "graded", "100"]));
    expect(rows.map(({ score }) => score)).toEqual(wanted.map((score) => `${Number(score.toFixed(2))}`));
  });

  test("is told of its slips, which are tallied", () => {
    const tally = rowsOf("marks/slips.csv").flatMap(({ slip, students }) =>
      students > 0 ? `${students} ${slip}` : [],
    );
    expect(tally.sort()).toEqual(["40 data-access-counted", "40 flags-left-in-frame", "40 index-not-scaled"]);
    expect(textOf(at("marks/feedback/student-s1001.txt"))).toContain("You counted the read of the data too.");
    expect(textOf(at("marks/feedback/student-s1004.txt"))).toContain("follows from your earlier answer");
    const { score, tests } = jsonOf(at("marks/gradescope/student-s1001/results.json"));
    expect([score, tests[nestedCount]]).toMatchObject([65, { score: 0, max_score: 10, visibility: "after_published" }]);
  });

  test("has a Moodle question for each variant that Moodle can mark", () => {
    const xml = textOf(at("class/key/moodle.xml"));
    expect([xml.split('type="category"').length - 1, xml.split('type="cloze"').length - 1]).toEqual([8, 8 * 200]);
    expect(xml).toContain(`{1:SHORTANSWER:=${rowsOf("class/key/answers.csv")[0].answer}~`);
  });
});

describe("a small, awkward class", () => {
  const template = put("quiz.json", { assignment: "quiz", parts: ["raw-dump"] });
  const names = ["whole", "absent", "huge", "broken", "copier", "../../up", "CON"];
  const roster = put(
    "small.csv",
    ["id,name,email", ...names.map((id, number) => `${id},=1+${number} <b>,${number}@example.edu`)].join("\n"),
  );
  const grade = (out, ...more) => pagewalk("grade", template, at("pile"), ...course(roster, out), ...more);

  beforeAll(() => {
    pagewalk("generate", template, ...course(roster, "small"));
    const answers = [rowsOf("small/key/answers.csv").flatMap(({ id, answer }) => (id === "whole" ? answer : []))];
    const whole = { ...jsonOf(at("small/problems/student-whole.json")), answers };
    put("pile/whole/answers.json", whole);
    put("pile/huge.json", " ".repeat(2 ** 21));
    put("pile/broken.json", JSON.stringify(whole).slice(0, 200));
    put("pile/copier.json", { ...whole, score: 10 });
    put("pile/stranger.json", { ...whole, student: { id: "nobody" } });
  });

  test("each bad submission gets its own row, and stops nothing", () => {
    expect(grade("rows").status).toBe(0);
    expect(rowsOf("rows/marks.csv").map(({ id, status, score }) => `${id} ${status} ${score}`.trim())).toEqual([
      "whole graded 10",
      "absent missing 0",
      "huge too large 0",
      "broken malformed 0",
      "copier check 0",
      "../../up missing 0",
      "CON missing 0",
      "unknown",
    ]);
  });

  test("a name becomes no formula, markup or path", () => {
    expect(rowsOf("small/key/answers.csv")[0].name).toBe("'=1+0 <b>");
    expect(textOf(at("small/sheets/student-whole.html"))).toContain("=1+0 &lt;b&gt;");
    expect(readdirSync(at("small/problems")).filter((name) => /^student-[\w-]+\.json$/.test(name))).toHaveLength(7);
  });

  test("another salt is noticed", () => {
    pagewalk("grade", template, at("pile"), ...course(roster, "salted", "another phrase"));
    expect(rowsOf("salted/marks.csv")[0]).toMatchObject({
      status: "check",
      note: expect.stringContaining("Check the salt"),
    });
  });

  test("Gradescope's sender is graded alone", () => {
    const metadata = put("submission_metadata.json", { users: [{ email: "0@Example.edu" }] });
    cpSync(at("pile/whole"), at("one"), { recursive: true });
    pagewalk("grade", template, at("one"), ...course(roster, "results"), "--gradescope", metadata);
    expect(jsonOf(at("results/results.json")).score).toBe(10);
  });

  test("a mistake in the template is placed", () => {
    const { status, stderr } = pagewalk(
      "generate",
      put("typo.json", '{ "assignment": "a",\n"parts": ["raw-dmp"] }'),
      ...course(roster, "typo"),
    );
    expect([status, stderr]).toEqual([2, expect.stringMatching(/typo.json:2.*"raw-dump"/s)]);
  });
});

test("an answer file of version 1 gets the marks that it got", () => {
  const released = "tests/released/1/coursework";
  pagewalk("grade", `${released}/template.json`, `${released}/handed`, ...course(`${released}/roster.csv`, "released"));
  expect(rowsOf("released/marks.csv")).toMatchObject([{ status: "graded", score: "82", unmarked: "10" }]);
});

test("a template that is not JSON is refused at its line", () => {
  const template = put("broken.json", '{\n  "assignment": "a"\n  "parts": []\n}');
  const { stderr } = pagewalk("generate", template, ...course(put("one.csv", "id\n1"), "broken"));
  expect(stderr).toMatch(/broken\.json:3\b.*not JSON/);
});

describe("a roster", () => {
  test.each([
    "id,name\n007,Zoë A\n",
    "Week 3, section B\n# Exported: 2026-01-19\n\nid;name\n007;Zoë A\n",
    "id,name\n007.0,Zoë A\n",
    "ID: 4411\nid,name\n007,Zoë A\n",
    "sep=;\r\nStudent ID;Full name\r\n007;Zoë A\r\n;\r\n",
    "First name\tLast name\tID number\nZoë\tA\t007",
    'Student,ID,SIS User ID\n    Points Possible,,\n"Zoë A",55,007\n',
  ])("opens as saved: %j", (text) => expect(rosterIn(text)).toMatchObject([{ id: "007", name: "Zoë A" }]));

  test.each([
    ["id,name\n7,a\n007,b", /also in row 2/],
    ["id,name\n1.23E+11,a", /rounded this ID/],
    ["name\na", /No column/],
    ["Matrikel,name\nid1001,a\nid1002,b", /No column/],
    ['id,name\n1,"a\n2,b', /never closed/],
    ["id,name\n1,Zo\ufffd", /not UTF-8/],
  ])("is refused with its cause: %j", (text, cause) => expect(() => rosterIn(text)).toThrow(cause));

  test("keeps an ID whose thousands are set off", () => expect(rosterIn("id;name\n12.000;a")[0].id).toBe("12.000"));
});
