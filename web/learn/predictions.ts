import type { Stop } from "../engine/generated.ts";
import { refuse } from "../engine/problems.ts";
import type { Input } from "../engine/shelf.ts";
import type { Question } from "../practice/exercise.ts";
import { counterNamed, growthOf } from "../practice/goals.ts";
import { type Framer, frameOf } from "../walkthrough/frames.ts";

/** A stop's "ask", with its answer: the author's choice, or what the engine counts. */
export async function predictionAt(framer: Framer, input: Input, stop: Stop): Promise<Question> {
  const { question: label = "", counter, choices, right } = stop.ask ?? {};
  if (!counter) {
    const answer =
      choices?.[(right ?? 0) - 1] ??
      refuse("This question has no answer.", 'Give it a "counter", or "choices" and the number of the "right" one.');
    return { label, type: "choice", choices: choices ?? [], answer };
  }
  const { shots } = await frameOf(framer, input, { ...stop, at: "end", compare: false });
  const answer = growthOf(shots[0].snapshot, counterNamed(counter));
  return { label, type: "count", answer, slips: counter === "references" ? { "data-access-counted": answer + 1 } : {} };
}
