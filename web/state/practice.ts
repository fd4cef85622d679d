// What a student has open under Practice. It is stored, so later releases must still read it.

import { type ProblemFile, problemFileIn, problemFileLimit } from "../../lib/course/problem-file.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import { createStored } from "./stored.ts";

interface PracticeState {
  /** A kind of problem, or the key of a problem set. */
  open: string;
  /** For each kind, the number of its present problem, and what is typed in it. */
  drills: Record<string, { number: number; answers: string[] }>;
  sets: Record<string, ProblemFile>;
}

export const practiceKey = "pagewalk.practice.1";
export const usePractice = createStored<PracticeState>("localStorage", practiceKey, {
  open: "raw-dump",
  drills: {},
  sets: {},
});

/** False, if it is some other kind of file. Opening the blank problems again wipes no answer. */
export async function takeProblemFile(file: File): Promise<boolean> {
  if (file.size > problemFileLimit.bytes) return false;
  const text = await wholeText(file, problemFileLimit).catch(() => "");
  if (!/"pagewalk"\s*:\s*"problems"/.test(text)) return false;
  const [opened, { sets }] = [problemFileIn(text), usePractice.getState()];
  const first = `set:${opened.assignment}:${opened.student.id}`;
  const held = sets[first];
  const isSame = (part: "parts" | "answers"): boolean => JSON.stringify(held?.[part]) === JSON.stringify(opened[part]);
  const isKept = isSame("parts") && (isSame("answers") || !opened.answers.flat().some(Boolean));
  // Answers that differ from those held open beside them.
  const key = isKept || !held?.answers.flat().some(Boolean) ? first : `${first}:${Object.keys(sets).length}`;
  usePractice.setState({
    open: key,
    sets: isKept
      ? sets
      : { ...sets, [key]: key === first ? opened : { ...opened, title: `${opened.title} (${file.name})` } },
  });
  return true;
}
