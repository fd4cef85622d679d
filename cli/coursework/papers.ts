// The papers that a student can be given: one for each draw.
import { createHash } from "node:crypto";
import { type Exercise, type Statement, statementOf } from "../../lib/course/exercise.ts";
import type { ProblemFile } from "../../lib/course/problem-file.ts";
import { Random } from "../../lib/course/random.ts";
import { refuse } from "../../lib/engine/errors.ts";
import { snapshotCache } from "../source-file.ts";
import type { Course } from "./course.ts";
import { identityOf, type Student } from "./students.ts";

export interface Paper {
  student: Student;
  draw: number;
  exercises: Exercise[];
  /** The same for any two papers that pose the same problems. */
  fingerprint: string;
}

export const draws = Array.from({ length: 50 }, (_, draw) => draw);

function digestOf(...parts: unknown[]): Buffer {
  return createHash("sha256").update(JSON.stringify(parts)).digest();
}

export function fingerprintOf(parts: Statement[]): string {
  const givens = parts.map(({ text, tables, blanks }) => [text, tables, blanks.map(({ label }) => label)]);
  return digestOf(givens).toString("base64");
}

export function sealOf({ salt, template }: Course, { id }: Student, draw: number): string {
  return digestOf(salt, template.assignment, identityOf(id), "seal", draw).toString("base64url", 0, 12);
}

async function* exercisesOf({ salt, template }: Course, { id }: Student, draw: number): AsyncGenerator<Exercise> {
  for (const [index, { name, kind }] of template.parts.entries()) {
    const seed = digestOf(salt, template.assignment, identityOf(id), index, name, draw).readBigUInt64BE();
    yield kind.make(new Random(seed), snapshotCache());
  }
}

export async function paperOf(course: Course, student: Student, draw: number): Promise<Paper> {
  const exercises: Exercise[] = [];
  for await (const exercise of exercisesOf(course, student, draw)) exercises.push(exercise);
  return { student, draw, exercises, fingerprint: fingerprintOf(exercises.map(statementOf)) };
}

/** The student's first draw that poses these problems. Each is given up at its first part that differs. */
export async function paperPosing(course: Course, student: Student, parts: Statement[]): Promise<Paper | undefined> {
  if (parts.length !== course.template.parts.length) return undefined;
  const wanted = parts.map((part) => fingerprintOf([part]));
  for (const draw of draws) {
    const exercises: Exercise[] = [];
    for await (const exercise of exercisesOf(course, student, draw)) {
      if (fingerprintOf([statementOf(exercise)]) !== wanted[exercises.length]) break;
      exercises.push(exercise);
    }
    if (exercises.length === parts.length) return { student, draw, exercises, fingerprint: fingerprintOf(parts) };
  }
  return undefined;
}

/** The student's first draw that is not `taken`, which it then is. */
export async function takePaper(course: Course, student: Student, taken: Set<string>): Promise<Paper | undefined> {
  for (const draw of draws) {
    const paper = await paperOf(course, student, draw);
    if (taken.has(paper.fingerprint)) continue;
    taken.add(paper.fingerprint);
    return paper;
  }
  return undefined;
}

/** A paper that an earlier student has is drawn again, so adding students at the roster's end changes nobody's. */
export async function papersOf(course: Course): Promise<Paper[]> {
  const [papers, taken] = [[] as Paper[], new Set<string>()];
  for (const student of course.students)
    papers.push(
      (await takePaper(course, student, taken)) ??
        refuse(
          `These parts give only about ${papers.length} different papers.`,
          'Add a part with more variety, such as "raw-dump".',
        ),
    );
  return papers;
}

/** What the student is given. */
export function problemFileOf(course: Course, { student, draw, exercises }: Paper): ProblemFile {
  const { assignment, title, parts } = course.template;
  return {
    pagewalk: "problems",
    version: 1,
    assignment,
    title,
    student: { id: student.id, name: student.name },
    seal: sealOf(course, student, draw),
    parts: parts.map(({ kind, points }, index) => ({
      title: kind.title,
      points,
      ...statementOf(exercises[index] as Exercise),
    })),
    answers: [],
  };
}
