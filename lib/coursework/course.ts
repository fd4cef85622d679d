// A template, a roster and a salt give every student's problems: the same in the page and from the command, and for
// handing out as for marking.

import { refuse } from "../engine/errors.ts";
import type { Pace } from "../engine/pace.ts";
import type { Snapshots } from "../slides/slide-data.ts";
import type { Student } from "./students.ts";
import type { Template } from "./template.ts";

export interface Course {
  template: Template;
  students: Student[];
  salt: string;
  snapshots: Snapshots;
  /** Hears how many students are done. */
  pace?: Pace;
}

const leastSaltLetters = 8;

/** The one that is `given`, or else the one that is saved with the set. */
export function saltOf({ salt: saved }: Template, given?: string): string {
  const [own, other] = [saved, given].map((salt) => salt?.normalize("NFKC").trim());
  if (own && other && own !== other)
    refuse(
      "The template has a salt of its own, and this is another.",
      "Leave the salt out, or take the template’s away.",
    );
  const salt = own || other || "";
  if (salt.length >= leastSaltLetters) return salt;
  return refuse(
    `The salt must have at least ${leastSaltLetters} characters.`,
    "Give a private phrase with --salt or --salt-file, and keep it for grading.",
  );
}
