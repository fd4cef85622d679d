// Which of one student's files is graded.
import type { ProblemFile } from "../course/problem-file.ts";
import type { Owned } from "./owners.ts";
import { identityOf } from "./students.ts";

/** Files that were unpacked or copied together differ by less, and by chance. */
const leastMilliseconds = 1000;

export function answersIn(file?: ProblemFile): number {
  return file?.answers.flat().filter((answer) => answer.trim()).length ?? 0;
}

export function isFor(assignment: string, file?: ProblemFile): boolean {
  return file !== undefined && [assignment, ""].includes(file.assignment);
}

/** The last date in a path, with any time after it, as 20261001093000. */
function dateIn(path: string): number {
  const date = [...path.matchAll(/(?<!\d)20\d\d-[01]\d-[0-3]\d(?:[T _-]\d\d(?:[-:.]?\d\d){1,2})?/g)].at(-1)?.[0];
  return date ? Number(date.replace(/\D/g, "").padEnd(14, "0")) : Number.NaN;
}

/** As a browser, a site or a student counts them: "answers (2).json", "answers-2.json", "attempt 2/". */
function copyIn(path: string): number {
  const counts = [...path.matchAll(/\((\d+)\)|(?:answers-|(?<![a-z])(?:attempt|version|try|v)[ _-]?)(\d+)/gi)];
  return Number(counts.at(-1)?.slice(1).find(Boolean) ?? 0);
}

/** Above 0 if `one` is the later. The surest sign comes first, and one that either file lacks is NaN. */
function lateness(one: Owned, other: Owned): number {
  const modified = one.modified - other.modified;
  return (
    Number(one.receipt?.attempt) - Number(other.receipt?.attempt) ||
    dateIn(one.path) - dateIn(other.path) ||
    (Math.abs(modified) >= leastMilliseconds ? modified : 0) ||
    copyIn(one.path) - copyIn(other.path) ||
    answersIn(one.file) - answersIn(other.file)
  );
}

/** The latest of those that are most surely the student's own answers to this assignment. */
export function attemptToGrade(attempts: Owned[], assignment: string): Owned | undefined {
  const merits = ({ file, owner, doubt, isUnconfirmed }: Owned): boolean[] => [
    file !== undefined,
    isFor(assignment, file),
    answersIn(file) > 0,
    identityOf(file?.student.id ?? "") === identityOf(owner?.id ?? ""),
    !doubt,
    !isUnconfirmed,
  ];
  const rank = (attempt: Owned): number => merits(attempt).reduce((sum, has) => 2 * sum + Number(has), 0);
  return attempts.toSorted((a, b) => rank(b) - rank(a) || lateness(b, a))[0];
}
