// A template, a roster and a salt give every student's problems, the same for `generate` and for `grade`.
import { createHash } from "node:crypto";
import { refuse } from "../../web/engine/problems.ts";
import { type Exercise, statementOf } from "../../web/practice/exercise.ts";
import type { ProblemFile } from "../../web/practice/problem-file.ts";
import { Random } from "../../web/practice/random.ts";
import { readText } from "../files.ts";
import { reporting } from "../scenario-file.ts";
import { theFramer } from "../source-file.ts";
import { identityOf, rosterIn, type Student } from "./roster.ts";
import { type Template, templateIn } from "./template.ts";

export interface CourseFlags {
  roster: string;
  salt?: string;
  saltFile?: string;
  out: string;
  force?: boolean;
}

export interface Paper {
  student: Student;
  exercises: Exercise[];
  /** What the student is given. */
  file: ProblemFile;
}

export interface Course {
  template: Template;
  papers: Paper[];
}

const [leastSaltLetters, mostDraws] = [8, 50];

function seedOf(...parts: (string | number)[]): bigint {
  return createHash("sha256").update(JSON.stringify(parts)).digest().readBigUInt64BE();
}

/** A paper that an earlier student has is drawn again, so adding students at the roster's end changes nobody's. */
async function papersOf({ assignment, title, parts }: Template, students: Student[], salt: string): Promise<Paper[]> {
  const [papers, taken] = [[] as Paper[], new Set<string>()];
  for (const student of students) {
    for (let draw = 0; papers.at(-1)?.student !== student; draw++) {
      if (draw === mostDraws)
        refuse(
          `These parts give only about ${papers.length} different papers.`,
          'Add a part with more variety, such as "raw-dump".',
        );
      const exercises: Exercise[] = [];
      for (const [index, { name, kind }] of parts.entries())
        exercises.push(
          await kind.make(new Random(seedOf(salt, assignment, identityOf(student.id), index, name, draw)), theFramer()),
        );
      const given = parts.map(({ kind, points }, index) => ({
        title: kind.title,
        points,
        ...statementOf(exercises[index] as Exercise),
      }));
      if (taken.has(JSON.stringify(given))) continue;
      taken.add(JSON.stringify(given));
      const file: ProblemFile = {
        pagewalk: "problems",
        version: 1,
        assignment,
        title,
        student: { id: student.id, name: student.name },
        parts: given,
        answers: [],
      };
      papers.push({ student, exercises, file });
    }
  }
  return papers;
}

async function saltOf({ salt, saltFile }: CourseFlags): Promise<string> {
  const given = (saltFile === undefined ? (salt ?? "") : await readText(saltFile)).normalize("NFKC").trim();
  if (given.length >= leastSaltLetters) return given;
  return refuse(
    `The salt must have at least ${leastSaltLetters} characters.`,
    "Give a private phrase with --salt or --salt-file, and keep it for grading.",
  );
}

/** Nothing, if some input is bad. That has then been reported. */
export async function courseOf(path: string, flags: CourseFlags): Promise<Course | undefined> {
  const template = await reporting(path, async () => templateIn(await readText(path)));
  const students = await reporting(flags.roster, async () => rosterIn(await readText(flags.roster)));
  const salt = await reporting(flags.saltFile ?? "--salt", () => saltOf(flags));
  if (!template || !students || !salt) return undefined;
  return reporting(path, async () => ({ template, papers: await papersOf(template, students, salt) }));
}
