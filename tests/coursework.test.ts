import { cpSync, existsSync, readdirSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { templateIn } from "../lib/coursework/template.ts";
import { at, course, pagewalk, put, rowsOf, solvedIn } from "./support/coursework.ts";
import { jsonOf, textOf } from "./support/files.ts";

const shipped = "public/problem-set.json";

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
    expect(JSON.stringify(papers)).not.toMatch(/"answer"|"goal"|"mistakes"|private phrase/);
    expect(readdirSync(at("class/sheets"))).toHaveLength(200);
  });

  test("gets the marks that its slips deserve", () => {
    const rows = rowsOf("marks/marks.csv");
    expect(rows.map(({ id, status, outOf }) => [id, status, outOf])).toEqual(ids.map((id) => [id, "graded", "100"]));
    expect(rows.map(({ score }) => score)).toEqual(wanted.map((score) => `${Number(score.toFixed(2))}`));
  });

  test("is told of its slips, which are tallied", () => {
    const tally = rowsOf("marks/slips.csv").flatMap(({ slip: mistake, students }) =>
      students > 0 ? `${students} ${mistake}` : [],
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

test("a template that is not JSON is refused at the line that lacks its comma", () => {
  const template = put("broken.json", '{\n  "assignment": "a"\n  "parts": []\n}');
  const { stderr } = pagewalk("generate", template, ...course(put("one.csv", "id\n1"), "broken"));
  expect(stderr).toMatch(/broken\.json:2\b.*not JSON/);
});

test("a template's empty values are not taken for a title or for points", () => {
  expect(templateIn('{ "assignment": "a", "title": null, "parts": ["raw-dump"] }').title).toBe("a");
  expect(() => templateIn('{ "assignment": "a", "parts": [{ "kind": "raw-dump", "points": "" }] }')).toThrow(/Points/);
});

describe("what is handed back", () => {
  const template = put("prose.json", { assignment: "prose", parts: ["raw-dump", "model-limits"] });
  const roster = put("prose.csv", 'id,name\nalee,Ann Lee\nabsent,"=1+1\nx"\nidle,I\ncopier,C\n');
  const feedback = (id) => textOf(at(`back/feedback/student-${id}.txt`));
  let files = {};

  beforeAll(() => {
    pagewalk("generate", template, ...course(roster, "prose"));
    files = solvedIn("prose");
    files.alee.answers[1] = ["Caches."];
    put("essays/a.json", files.alee);
    put("essays/b.json", { ...files.idle, answers: [["", " ", ""], [""]] });
    put("essays/copier.json", files.alee);
    put("essays/=2+2\ny.json", "");
    pagewalk("grade", template, at("essays"), ...course(roster, "back"));
  });

  test("holds no key for a student who has yet to answer", () => {
    expect(rowsOf("back/marks.csv").map(({ status }) => status)).toEqual([
      "graded",
      "missing",
      "check",
      "check",
      "malformed",
    ]);
    for (const id of ["absent", "idle", "copier"])
      expect(feedback(id) + textOf(at(`back/gradescope/student-${id}/results.json`))).not.toContain("The answer is");
  });

  test("shows no 0 for prose that waits", () => {
    expect(feedback("alee")).toMatch(
      /10 of 20 points so far\. 10 of the points are not marked.*leaves out: not marked yet/s,
    );
    expect(jsonOf(at("back/gradescope/student-alee/results.json")).tests.map(({ score }) => score)).toEqual([
      10,
      undefined,
    ]);
    expect(rowsOf("back/marks.csv")[0]).toMatchObject({ unmarked: "10", "2. What the model leaves out": "" });
  });

  test("has no formula behind a line break", () => {
    const rows = rowsOf("back/marks.csv");
    expect([rows[1].name, rows[4].file]).toEqual(["'=1+1 x", "'=2+2 y.json"]);
  });

  test.each([
    ["a name", { users: [{ email: "x@example.edu", id: 1234, name: "Ann Lee" }] }, 10, /received/],
    ["a middle name", { users: [{ email: "x@example.edu", name: "Ann B. Lee" }] }, 10, /received/],
    ["a login", { users: [{ email: "alee@example.edu", name: "Annie" }] }, 10, /received/],
    ["a group", { users: [{ sid: "idle" }, { sid: "alee" }] }, 10, /received/],
    ["a friend's file", { users: [{ email: "copier@example.edu" }] }, 0, /not the ones made for you/],
    ["a stranger", { users: [{ email: "x@example.edu", name: "Student User" }] }, 0, /no mark.*x@example.edu/],
    ["broken metadata", "{", 0, /no mark/],
  ])("Gradescope gets a result for %s", (name, metadata, score, output) => {
    put("sent/answers.json", files.alee);
    pagewalk("grade", template, at("sent"), ...course(roster, name), "--gradescope", put("metadata.json", metadata));
    expect(jsonOf(at(`${name}/results.json`))).toMatchObject({ score, output: expect.stringMatching(output) });
  });

  test("--force removes what we wrote for a student who has left, and nothing else", () => {
    for (const out of ["prose", "back"]) cpSync(at(out), at("again"), { recursive: true });
    const gone = [
      "problems/student-absent.json",
      "sheets/student-absent.html",
      "feedback/student-absent.txt",
      "gradescope/student-absent",
    ];
    const kept = [
      put("again/problems/student-idle.json", files.idle),
      put("again/feedback/student-notes.txt", "mine"),
      put("again/feedback/student-alee-copy.txt", feedback("alee")),
      put("again/gradescope/student-idle/notes.txt", "mine"),
    ];
    const flags = [...course(put("fewer.csv", "id\nalee"), "again"), "--force"];
    pagewalk("generate", template, ...flags);
    pagewalk("grade", template, at("essays"), ...flags);
    expect([...gone.map((path) => at(`again/${path}`)), ...kept].filter(existsSync)).toEqual(kept);
  });
});
