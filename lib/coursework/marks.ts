// A whole class's marks, and the files in which they are handed back.

import { mistakes } from "../course/mistakes.ts";
import { jsonOf } from "../engine/results.ts";
import type { Course } from "./course.ts";
import { feedbackOf, gradescopeOf, isUnmarked } from "./feedback.ts";
import { type Owned, withOwners } from "./owners.ts";
import { type Score, scoresOf, total } from "./scores.ts";
import { spreadsheetOf } from "./spreadsheet.ts";
import { Directory } from "./students.ts";
import type { Submission } from "./submissions.ts";

export interface ClassMarks {
  scores: Score[];
  /** Files from nobody on the roster. */
  strays: Owned[];
}

export async function markClass(course: Course, handedIn: Submission[]): Promise<ClassMarks> {
  const submissions = withOwners(handedIn, new Directory(course.students), course.template.assignment);
  const scores = await scoresOf(course, course.students, submissions);
  return { scores, strays: submissions.filter(({ owner }) => !owner) };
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

export function strayRowOf({ path, flaw, file, others }: Owned): Record<string, string> {
  const why =
    others.length > 0
      ? `It may belong to any of ${others.map(({ id }) => id).join(", ")}.`
      : `The roster has no "${file?.student.id.slice(0, 80)}".`;
  return { status: flaw?.status ?? "unknown", file: path, note: flaw?.note ?? why };
}

/** How many students made each known slip, the commonest first. */
export function slipsIn(scores: Score[]): { slip: string; students: number; meaning: string }[] {
  const tally = Object.entries(mistakes).map(([slip, meaning]) => {
    const makers = scores.filter(({ parts }) =>
      parts.some(({ marks }) => marks.some(({ mistake }) => mistake === slip)),
    );
    return { slip, students: makers.length, meaning };
  });
  return tally.sort((a, b) => b.students - a.students);
}

export function markFiles(title: string, { scores, strays }: ClassMarks): File[] {
  return [
    spreadsheetOf([...scores.map(rowOf), ...strays.map(strayRowOf)], "marks.csv"),
    spreadsheetOf(slipsIn(scores), "slips.csv"),
    ...scores.flatMap((score) => [
      new File([feedbackOf(title, score)], `feedback/${score.student.stem}.txt`),
      new File([jsonOf(gradescopeOf(score))], `gradescope/${score.student.stem}/results.json`),
    ]),
  ];
}
