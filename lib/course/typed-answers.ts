// Answers as people type them, for Practice, lessons and the grader alike.
import type { Question, Value } from "./exercise.ts";
import { numbersIn } from "./typed-numbers.ts";

const mostLetters = 200;

/** Without its punctuation and its "it" or "an". */
function gistOf(choice: string): string {
  return choice
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^\s*(it|an?|the)\s+|[.!]\s*$/g, "")
    .replace(/\s/g, "");
}

function choicesIn(typed: string, choices: string[]): string[] {
  if (choices.includes(typed)) return [typed];
  const alike = choices.filter((choice) => gistOf(choice) === gistOf(typed));
  return alike.length === 1 ? alike : [];
}

function lettersIn(text: string): string[] {
  const letters = text
    .replace(/\b(process\s+)?[ab]\s*[:=]/g, "")
    .replace(/hit/g, "h")
    .replace(/miss/g, "m")
    .replace(/[\s,;.|/_>→·()[\]"'`\p{Pd}]/gu, "");
  return /^[hm]+$/.test(letters) ? [letters.toUpperCase()] : [];
}

/** Every way to read it, the likeliest first. */
export function readingsOf(typed: string, question: Question): Value[] {
  if (question.type === "choice") return choicesIn(typed, question.choices ?? []);
  // Normalizing would make 2² into 22.
  if (typed.trim().length > mostLetters || /\p{No}/u.test(typed)) return [];
  const text = typed
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
  return question.type === "letters" ? lettersIn(text) : numbersIn(text, question);
}
