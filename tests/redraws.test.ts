import { beforeAll, describe, expect, test } from "vitest";
import { valueText } from "../lib/course/exercise.ts";
import { paperOf, papersOf, problemFileOf } from "../lib/coursework/papers.ts";
import { rosterIn } from "../lib/coursework/roster.ts";
import { scoresOf, total } from "../lib/coursework/scores.ts";
import { templateIn } from "../lib/coursework/template.ts";
import { SnapshotCache } from "../lib/engine/snapshot-cache.ts";

// This kind has so few variants that some of 60 students are drawn again.
const template = templateIn('{ "assignment": "a", "parts": ["agile-policy"] }');
const students = rosterIn(["id", ...Array.from({ length: 60 }, (_, number) => `s${number}`)].join("\n"));
const snapshots = new SnapshotCache();
const courseWith = (roster) => ({ template, students: roster, salt: "a private phrase", snapshots });
let [papers, redrawn] = [[], []];

beforeAll(async () => {
  papers = await papersOf(courseWith(students));
  redrawn = papers.filter(({ draw }) => draw > 0);
  expect(redrawn.length).toBeGreaterThan(3);
});

function solved(paper, change = {}) {
  const answers = paper.exercises.map(({ questions }) => questions.map((each) => valueText(each.answer, each)));
  return { ...problemFileOf(courseWith(students), paper), answers, ...change };
}

async function rowsOf(roster, files) {
  const owned = files.map((file) => ({ file, owner: students.find(({ id }) => id === file.student.id), others: [] }));
  const scores = await scoresOf(courseWith(roster), roster, owned);
  return new Map(scores.map(({ student, status, parts }) => [student, `${status} ${total(parts, "score")}`]));
}

describe.each([
  ["with a seal", {}],
  ["of version 0.1", { seal: undefined }],
])("a file %s", (_, age) => {
  test("gets its marks under any order of the roster, whoever else hands in", async () => {
    for (const roster of [students, students.toReversed()])
      for (const handed of [papers, redrawn]) {
        const rows = await rowsOf(
          roster,
          handed.map((paper) => solved(paper, age)),
        );
        expect(handed.map(({ student }) => rows.get(student))).toEqual(handed.map(() => "graded 10"));
      }
  });

  test("gets its marks when everyone else has left", async () => {
    for (const paper of redrawn)
      expect([...(await rowsOf([paper.student], [solved(paper, age)])).values()]).toEqual([
        "seal" in age ? "check 10" : "graded 10",
      ]);
  });
});

test.each([
  ["their own seal", (own) => own.seal],
  ["the friend's seal", (_, friends) => friends.seal],
  ["no seal", () => undefined],
])("a friend's problems and answers, under %s, do not pass", async (_, sealOf) => {
  const [friend, ...copiers] = papers.slice(0, 5);
  const copies = copiers.map((paper) =>
    solved(friend, { student: paper.student, seal: sealOf(solved(paper), solved(friend)) }),
  );
  const rows = await rowsOf(students, [solved(friend), ...copies]);
  expect(rows.get(friend.student)).toBe("graded 10");
  expect(copiers.filter(({ student }) => !rows.get(student).startsWith("check"))).toEqual([]);
});

test("without a seal, a later draw of one's own that is a friend's earns only what one's real paper gives", async () => {
  const [own, friend] = await firstCoincidence();
  const copy = solved(friend, { student: own.student, seal: undefined });
  const honest = await rowsOf([own.student], [solved(own, { answers: copy.answers })]);
  for (const handed of [[copy], [copy, solved(friend)]])
    expect((await rowsOf(students, handed)).get(own.student)).toBe(honest.get(own.student).replace("graded", "check"));
  expect(honest.get(own.student)).not.toBe("graded 10");
});

/** A student, and the classmate whose paper is that student's tenth draw. */
async function firstCoincidence() {
  for (const own of papers) {
    const { fingerprint } = await paperOf(courseWith(students), own.student, 9);
    const friend = papers.find((paper) => paper !== own && paper.fingerprint === fingerprint);
    if (friend) return [own, friend];
  }
  throw new Error("No draw coincides.");
}
