import { utimesSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { courseOf } from "../cli/coursework/course.ts";
import { submissionsIn } from "../cli/coursework/submissions.ts";
import { withOwners } from "../lib/coursework/owners.ts";
import { scoresOf, total } from "../lib/coursework/scores.ts";
import { Directory } from "../lib/coursework/students.ts";
import { at, course, pagewalk, put, solvedIn } from "./support/coursework.ts";

const template = put("hw.json", { assignment: "hw", parts: ["raw-dump"] });
const roster = put(
  "class.csv",
  `id,name,email,username
bchen,Bo Chen,b.chen@example.edu,
chen,Li Chen,chen@example.edu,
2026,Zoë Ray,,z_ray
448812,"Lee, Ann",,
20261001,Max Day,,
s1001,Sam Kim,,
s1002,Sam Kim,,`,
);
let [theCourse, files, piles] = [undefined, {}, 0];

beforeAll(async () => {
  pagewalk("generate", template, ...course(roster, "set"));
  files = solvedIn("set");
  files.draft = { ...files.bchen, answers: [["0x1", "0x1", "0x1"]] };
  files.revised = { ...files.bchen, answers: [files.bchen.answers[0].slice(0, 2)] };
  files.fenced = `\`\`\`json\n${JSON.stringify(files.bchen)}\n\`\`\`\n`;
  files.untouched = { ...files.bchen, answers: [] };
  files.lastWeek = { ...files.draft, assignment: "hw0" };
  theCourse = await courseOf(template, { roster, salt: "a private phrase" });
});

/** Each path holds one of `files`, or else the text given, and is as many days old as it says. */
async function graded(pile) {
  const folder = `pile${piles++}`;
  for (const [path, contents] of Object.entries(pile)) {
    const [name, days = 0] = [contents].flat();
    const time = 1.8e9 - days * 86_400;
    utimesSync(put(`${folder}/${path}`, files[name] ?? name), time, time);
  }
  const { students } = theCourse;
  const owned = withOwners(await submissionsIn(at(folder), at(`${folder}/marks`)), new Directory(students), "hw");
  return (await scoresOf(theCourse, students, owned))
    .filter(({ status }) => status !== "missing")
    .map(({ student, status, parts }) => `${student.id} ${status} ${total(parts, "score")}`);
}

test.each([
  "Bo Chen/answers.json",
  "b.chen@example.edu.json",
  "chen_bo-answers.json",
  "2026-10-01/answers.json",
  "2026/hw-2026.json",
  "a/b/c/d/e/f/g/answers.json",
  "Bo Chen_448812_assignsubmission_file_/hw-bchen-answers.json",
  "Chen Bo_2026_assignsubmission_file_answers.json",
  "Participant_448812_assignsubmission_file/answers.json",
  "chenbo_448812_2026_answers.json",
  "chenbo_LATE_2026_448812_answers-1.json",
  "HW 2026_bchen_attempt_2026-10-01-09-30-00_answers.json",
  "448812-2026 - Bo Chen - Oct 1, 2026 930 AM/answers.json",
  "submission_448812/answers.json",
])("%s stays with the student it was made for", async (path) => {
  expect(await graded({ [path]: "bchen" })).toEqual(["bchen graded 10"]);
});

test.each([
  ["chen", "Li Chen_7_assignsubmission_file_/hw-bchen-answers.json"],
  ["2026", "Zoe Ray_7_assignsubmission_file_hw-bchen-answers.json"],
  ["448812", "leeann_7_5512_hw-bchen-answers.json"],
  ["2026", "HW_1_z_ray_attempt_2026-10-01-09-30-00_hw-bchen-answers.json"],
  ["s1001", "s1001/hw-bchen-answers.json"],
  ["s1001", "homework_s1001.json"],
  ["448812", "lee_448812.json"],
  ["chen", "Li Chen/answers.json"],
  ["chen", "CS_101_2026_fall/Li Chen_7_assignsubmission_file_/answers.json"],
  ["2026", "hw-2026-answers.json"],
])("%s gains nothing by a friend's file at %s, and the friend loses nothing", async (id, path) => {
  expect(await graded({ "mine.json": ["bchen", 1], [path]: "bchen" })).toEqual(["bchen graded 10", `${id} check 0`]);
  expect(await graded({ [path]: "bchen" })).toEqual(["bchen check 0", `${id} check 0`]);
});

test.each([
  [
    "Gradescope's export",
    {
      "export/submission_metadata.yml":
        "---\nsubmission_1:\n  :submitters:\n  - :name: L\n    :sid: ''\n    :email: chen@example.edu\n  :score: 0.0\nsubmission_2:\n  :submitters:\n  - :name: S\n    :sid: 's1002'\n",
      "export/submission_1/a.json": "bchen",
      "export/submission_2/a.json": "s1002",
      "export/submission_2/metadata.yml": "---",
    },
    ["bchen check 0", "chen check 0", "s1002 graded 10"],
  ],
  [
    "Blackboard's cover notes",
    {
      "HW_chen_attempt_2026-10-01-09-30-00.txt": "Name: Li Chen",
      "HW_chen_attempt_2026-10-01-09-30-00_a.json": "chen",
    },
    ["chen graded 10"],
  ],
  [
    "namesakes",
    { "Sam Kim_1_assignsubmission_file_/a.json": "s1002", "Sam Kim_2_assignsubmission_file_/a.json": "s1001" },
    ["s1001 graded 10", "s1002 graded 10"],
  ],
  ["a section's folder", { "448812/a.json": "bchen", "448812/b.json": "chen" }, ["bchen graded 10", "chen graded 10"]],
  ["a surname that is an ID", { "chen/a.json": "bchen" }, ["bchen check 10", "chen check 0"]],
  ["an unknown site's number", { "upload-448812/a.json": "bchen" }, ["bchen check 10", "448812 check 0"]],
  ["a day that is an ID", { "20261001/a.json": "bchen" }, ["bchen check 10", "20261001 check 0"]],
  ["a broken file", { "leeann_7_5512_a.json": "{" }, ["448812 malformed 0"]],
  ["one file twice", { "a.json": "bchen", "a (1).json": "bchen" }, ["bchen graded 10"]],
  ["earlier marks", { "a.json": "bchen", "marks/feedback/student-bchen.txt": "10" }, ["bchen graded 10"]],
  ["a file in a code fence", { "a.json": "fenced" }, ["bchen graded 10"]],
  ["an untouched file", { "a.json": "untouched" }, ["bchen check 0"]],
])("a download with %s", async (_, pile, rows) => expect(await graded(pile)).toEqual(rows));

test.each([
  { "a.json": ["draft", 2], "b.json": ["revised", 1] },
  { "a (1).json": ["draft", 2], "a.json": ["revised", 1] },
  { "a (9).json": "draft", "a (10).json": "revised" },
  { "2026-10-01/a.json": "draft", "2026-10-02/a.json": ["revised", 1] },
  { "chenbo_7_999_a.json": "draft", "chenbo_LATE_7_1000_a.json": ["revised", 1] },
  {
    "HW_bchen_attempt_2026-10-01-09-30-00_z.json": "draft",
    "HW_bchen_attempt_2026-10-01-21-00-00_a.json": ["revised", 1],
  },
  { "1-2 - Bo Chen - Oct 9, 2026 1130 AM/a.json": "draft", "1-2 - Bo Chen - Oct 9, 2026 105 PM/a.json": "revised" },
  { "a.json": ["revised", 1], "b.json": "untouched", "c.json": "lastWeek", "bchen.json": "{" },
  { "Bo Chen_1_assignsubmission_file_/a.json": ["revised", 1], "No Body_2_assignsubmission_file_/a.json": "draft" },
])("of %j, the latest answers are graded", async (pile) => expect(await graded(pile)).toEqual(["bchen check 6.67"]));
