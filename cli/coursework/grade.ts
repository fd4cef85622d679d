import { mistakes } from "../../lib/course/mistakes.ts";
import { jsonOf } from "../../lib/engine/results.ts";
import { print } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { writeAll } from "../write.ts";
import { type Course, type CourseFlags, courseOf } from "./course.ts";
import { feedbackOf, feedbackSeries, gradescopeOf, isUnmarked } from "./feedback.ts";
import { notSetUp, resultOf } from "./gradescope.ts";
import { type Owned, withOwners } from "./owners.ts";
import { type Score, scoresOf, total } from "./scores.ts";
import { spreadsheetOf } from "./spreadsheet.ts";
import { Directory } from "./students.ts";
import { submissionsIn } from "./submissions.ts";

interface Flags extends CourseFlags {
  gradescope?: string;
}

function rowOf({ student: { id, name, email }, status, note, path, parts }: Score): Record<string, string | number> {
  const sums = { score: total(parts, "score"), outOf: total(parts, "points"), unmarked: total(parts, "unmarked") };
  return {
    id,
    name,
    email,
    status,
    ...sums,
    ...Object.fromEntries(parts.map((part) => [part.name, isUnmarked(part) ? "" : part.score])),
    file: path,
    note,
  };
}

function strayRowOf({ path, flaw, file, others }: Owned): Record<string, string> {
  const why =
    others.length > 0
      ? `It may belong to any of ${others.map(({ id }) => id).join(", ")}.`
      : `The roster has no "${file?.student.id.slice(0, 80)}".`;
  return { status: flaw?.status ?? "unknown", file: path, note: flaw?.note ?? why };
}

function batchFiles(title: string, scores: Score[], strays: Owned[]): File[] {
  const tally = Object.entries(mistakes).map(([mistake, meaning]) => {
    const students = scores.filter(({ parts }) =>
      parts.some(({ marks }) => marks.some((mark) => mark.mistake === mistake)),
    ).length;
    return { slip: mistake, students, meaning };
  });
  tally.sort((a, b) => b.students - a.students);
  return [
    spreadsheetOf([...scores.map(rowOf), ...strays.map(strayRowOf)], "marks.csv"),
    spreadsheetOf(tally, "slips.csv"),
    ...scores.flatMap((score) => [
      new File([feedbackOf(title, score)], `feedback/${score.student.stem}.txt`),
      new File([jsonOf(gradescopeOf(score))], `gradescope/${score.student.stem}/results.json`),
    ]),
  ];
}

function printSummary(statuses: string[], out: string): Promise<void> {
  const counts = [...new Set(statuses)].map(
    (status) => `${statuses.filter((other) => other === status).length} ${status.replace("check", "to check")}`,
  );
  return print([`${counts.join(", ")}. The results are in ${out}.`]);
}

async function gradeClass(course: Course, folder: string, { out, force }: Flags): Promise<void> {
  const { template, students } = course;
  const submissions = withOwners(await submissionsIn(folder, out), new Directory(students), template.assignment);
  const [scores, strays] = [await scoresOf(course, students, submissions), submissions.filter(({ owner }) => !owner)];
  await writeAll(out, batchFiles(template.title, scores, strays), force, feedbackSeries);
  await printSummary([...scores.map(({ status }) => status), ...strays.map(() => "from nobody on the roster")], out);
}

export async function grade(template: string, folder: string, flags: Flags): Promise<void> {
  const [course, { gradescope, out, force }] = [await courseOf(template, flags), flags];
  if (gradescope === undefined) return course && reporting(folder, () => gradeClass(course, folder, flags));
  // Without a results.json, Gradescope tells the student only that the autograder failed.
  const result = (course && (await resultOf(course, folder, gradescope, out))) ?? notSetUp;
  await reporting(out, async () => {
    await writeAll(out, [new File([jsonOf(gradescopeOf(result))], "results.json")], force);
    await printSummary([result.status], out);
  });
}
