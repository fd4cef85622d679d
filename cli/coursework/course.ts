// A template, a roster and a salt give every student's problems, the same for `generate` and for `grade`.
import { refuse } from "../../lib/engine/errors.ts";
import { readText } from "../files.ts";
import { report } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { rosterIn } from "./roster.ts";
import type { Student } from "./students.ts";
import { type Template, templateIn } from "./template.ts";

export interface CourseFlags {
  roster: string;
  salt?: string;
  saltFile?: string;
  out: string;
  force?: boolean;
}

export interface Course {
  template: Template;
  students: Student[];
  salt: string;
}

const leastSaltLetters = 8;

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
  const students = await reporting(flags.roster, async () =>
    rosterIn(await readText(flags.roster), (diagnostic) => report(flags.roster, "warning", diagnostic)),
  );
  const salt = await reporting(flags.saltFile ?? "--salt", () => saltOf(flags));
  return template && students && salt ? { template, students, salt } : undefined;
}
