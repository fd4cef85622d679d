// The papers that a student can be given: one for each draw.
import { toBase64, toBase64url } from "@exodus/bytes/base64.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { type Exercise, type Statement, statementOf } from "../course/exercise.ts";
import type { ProblemFile } from "../course/problem-file.ts";
import { Random } from "../course/random.ts";
import { InputError, plainDiagnostic, refuse } from "../engine/errors.ts";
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

function digestOf(...parts: unknown[]): Uint8Array<ArrayBuffer> {
  return sha256(utf8ToBytes(JSON.stringify(parts)));
}

export function fingerprintOf(parts: Statement[]): string {
  const givens = parts.map(({ text, tables, blanks }) => [text, tables, blanks.map(({ label }) => label)]);
  return toBase64(digestOf(givens));
}

export function sealOf({ salt, template }: Course, { id }: Student, draw: number): string {
  return toBase64url(digestOf(salt, template.assignment, identityOf(id), "seal", draw).subarray(0, 12));
}

async function* exercisesOf(
  { salt, template, snapshots }: Course,
  { id }: Student,
  draw: number,
): AsyncGenerator<Exercise> {
  for (const [index, { name, kind }] of template.parts.entries()) {
    const seed = new DataView(
      digestOf(salt, template.assignment, identityOf(id), index, name, draw).buffer,
    ).getBigUint64(0);
    yield await kind.make(new Random(seed), snapshots).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      const { message, hint } = error.diagnostic;
      throw new InputError({ ...plainDiagnostic(`Part ${index + 1}: ${message}`, hint), path: `parts[${index}]` });
    });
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
  for (const student of course.students) {
    await course.pace?.({ done: papers.length, total: course.students.length });
    papers.push(
      (await takePaper(course, student, taken)) ??
        refuse(
          `These parts give only about ${papers.length} different papers.`,
          'Add a part with more variety, such as "raw-dump".',
        ),
    );
  }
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
