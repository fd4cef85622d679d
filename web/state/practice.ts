// What a student has open under Practice. It is stored, so later releases must still read it.

import type { Mark } from "../../lib/course/marking.ts";
import { type ProblemFile, problemFileIn, problemFileLimit } from "../../lib/course/problem-file.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import { createStored } from "./stored.ts";

export interface DrillState {
  number: number;
  answers: string[];
  /** What was typed in its other problems, by their numbers. */
  others?: Record<number, string[]>;
}

interface PracticeState {
  /** A kind of problem, or the key of a problem set. */
  open: string;
  /** For each kind, the number of its present problem, and what is typed in it. */
  drills: Record<string, DrillState>;
  sets: Record<string, ProblemFile>;
  /** By a blank's key, the answer that the open scenario took the place of. */
  replaced: Record<string, string>;
}

export const practiceKey = "pagewalk.practice.1";
export const usePractice = createStored<PracticeState>("localStorage", practiceKey, {
  open: "raw-dump",
  drills: {},
  sets: {},
  replaced: {},
});

/** False, if it is some other kind of file. Opening the blank problems again wipes no answer. */
export async function takeProblemFile(file: File): Promise<boolean> {
  if (file.size > problemFileLimit.bytes) return false;
  const text = await wholeText(file, problemFileLimit).catch(() => "");
  if (!/"pagewalk"\s*:\s*"problems"/.test(text)) return false;
  const [opened, { sets }] = [problemFileIn(text), usePractice.getState()];
  const first = `set:${opened.assignment}:${opened.student.id}`;
  const addsNothingTo = (held: ProblemFile): boolean =>
    JSON.stringify(held.parts) === JSON.stringify(opened.parts) &&
    opened.answers.every((part, number) =>
      part.every((text, blank) => !text || text === held.answers[number]?.[blank]),
    );
  const [known] =
    Object.entries(sets).find(([key, held]) => `${key}:`.startsWith(`${first}:`) && addsNothingTo(held)) ?? [];

  // Answers that differ from those held open beside them.
  let key = first;
  for (let copy = 1; sets[key]?.answers.flat().some(Boolean); copy++) key = `${first}:${copy}`;
  const added = key === first ? opened : { ...opened, title: `${opened.title} (${file.name})` };
  usePractice.setState(known ? { open: known } : { open: key, sets: { ...sets, [key]: added } });
  return true;
}

export function removeSet(key: string): void {
  usePractice.setState(({ sets: { [key]: _, ...sets } }) => ({ sets, open: Object.keys(sets)[0] ?? "raw-dump" }));
}

/** The marks of one problem, which outlast a visit to Walk. */
export const useMarks = createStored<{ problem?: string; marks: (Mark | null)[]; told: boolean }>(
  "sessionStorage",
  "pagewalk.marks",
  { marks: [], told: false },
);
