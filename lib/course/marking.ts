import { InputError } from "../engine/errors.ts";
import type { Snapshots } from "../slides/slide-data.ts";
import { judgeConstruction } from "./construction.ts";
import type { Exercise, Question, Value } from "./exercise.ts";
import { type Mistake, mistakes } from "./mistakes.ts";
import { readingsOf } from "./typed-answers.ts";

export interface Mark {
  /** `carried` is wrong only by an earlier answer, `unmarked` is for a person to read, and `read` has been. */
  verdict: "right" | "carried" | "wrong" | "blank" | "unmarked" | "read";
  remark: string;
  mistake?: Mistake;
}

const ways: Partial<Record<Question["type"], string>> = {
  letters: "Write H or M for each access, as in MMH.",
  choice: "Pick one of the choices.",
  word: "Write it in hexadecimal, as in 0x1bd007.",
  address: "Write it as 0x1bd, 445 or 0b1_1011_1101.",
};

export const unreadRemark = "A person will read this.";

export function earns({ verdict }: Mark): boolean {
  return verdict === "right" || verdict === "carried";
}

/** The share by which a decimal may be off, since people round. */
const decimalTolerance = 0.005;

/** How far from `wanted` a value may be. It stops halfway to any known slip, which is no rounding. */
export function marginOf(wanted: number, { type, answer, mistakes = {} }: Question): number {
  if (type !== "decimal") return 0;
  const gaps = wanted === answer ? Object.values(mistakes).map((mistake) => Math.abs(Number(mistake) - wanted)) : [];
  return Math.min(wanted * decimalTolerance, ...gaps.filter((gap) => gap > 0).map((gap) => gap / 2));
}

/** Also gives the value that the student is taken to have meant. */
export function markValue(question: Question, typed: string, earlier: (Value | undefined)[] = []): [Mark, Value?] {
  const readings = readingsOf(typed, question);
  const reading = (wanted: Value | undefined): Value | undefined =>
    readings.find((given) =>
      typeof wanted === "number" ? Math.abs(Number(given) - wanted) <= marginOf(wanted, question) : given === wanted,
    );
  if (readings.length === 0)
    return [
      { verdict: "wrong", remark: `That could not be read. ${ways[question.type] ?? "Write one number, such as 24."}` },
    ];
  const right = reading(question.answer);
  if (right !== undefined) return [{ verdict: "right", remark: "Right." }, right];
  const carried = reading(question.carry?.(earlier));
  if (carried !== undefined)
    return [
      { verdict: "carried", remark: "This follows from your earlier answer, which is where the mistake is." },
      carried,
    ];
  const offBy = (value: Value): number => Math.abs(Number(reading(value)) - Number(value)) || 0;
  const [nearest] = (Object.entries(question.mistakes ?? {}) as [Mistake, Value][])
    .filter(([, value]) => reading(value) !== undefined)
    .sort(([, a], [, b]) => offBy(a) - offBy(b));
  if (nearest) return [{ verdict: "wrong", remark: mistakes[nearest[0]], mistake: nearest[0] }, reading(nearest[1])];
  // Without 0x the base is open, and a wrong address is most often near the right one.
  const distance = (given: Value): number => Math.abs(Number(given) - Number(question.answer));
  return [
    { verdict: "wrong", remark: `Not yet. ${question.hint ?? ""}`.trim() },
    readings.toSorted((a, b) => distance(a) - distance(b))[0],
  ];
}

async function markScenario(snapshots: Snapshots, { starter = {}, goal = [] }: Question, text: string): Promise<Mark> {
  try {
    const findings = await judgeConstruction(snapshots, text, starter, goal);
    const failed = findings.filter(({ holds }) => !holds).map(({ text }) => text);
    return failed.length > 0
      ? { verdict: "wrong", remark: failed.join(" ") }
      : { verdict: "right", remark: "The replay meets the goal." };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { verdict: "wrong", remark: `${error.diagnostic.message} ${error.diagnostic.hint}` };
  }
}

export async function marksOf(snapshots: Snapshots, { questions }: Exercise, answers: string[]): Promise<Mark[]> {
  const [marks, meant]: [Mark[], (Value | undefined)[]] = [[], []];
  for (const [number, question] of questions.entries()) {
    const typed = answers[number] ?? "";
    if (typed.trim() === "") marks.push({ verdict: "blank", remark: "No answer." });
    else if (question.type === "essay") marks.push({ verdict: "unmarked", remark: unreadRemark });
    else if (question.type === "scenario") marks.push(await markScenario(snapshots, question, typed));
    else [marks[number], meant[number]] = markValue(question, typed, meant);
  }
  return marks;
}
