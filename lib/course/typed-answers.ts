// Answers as people type them, for Practice, lessons and the grader alike.
import { hex, type Question, type Value } from "./exercise.ts";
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

/** Exactly, where a number would round. Without its 0x it may be in any base. */
function wordsIn(text: string): string[] {
  const digits = text.replace(/^[a-z ]*[=:]/, "").replace(/[\s_`'’]|\.$/g, "");
  const spellings = /^0x/.test(digits) ? [digits] : [`0x${digits.replace(/h$/, "")}`, digits];
  return spellings.filter((spelling) => /^(0x[\da-f]+|0b[01]+|\d+)$/.test(spelling)).map((spelling) => hex(spelling));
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
  if (question.type === "word") return wordsIn(text);
  return question.type === "letters" ? lettersIn(text) : numbersIn(text, question);
}
