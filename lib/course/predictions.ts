import { refuse } from "../engine/errors.ts";
import type { Stop } from "../engine/generated.ts";
import type { Input } from "../engine/trace-store.ts";
import { type Snapshots, slideDataOf } from "../slides/slide-data.ts";
import type { Question } from "./exercise.ts";
import { counterNamed, growthOf } from "./goals.ts";

/** A stop's "ask", with its answer: the author's choice, or what the engine counts. */
export async function predictionAt(snapshots: Snapshots, input: Input, stop: Stop): Promise<Question> {
  const { question: label = "", counter, choices, right } = stop.ask ?? {};
  if (!counter) {
    const answer =
      choices?.[(right ?? 0) - 1] ??
      refuse("This question has no answer.", 'Give it a "counter", or "choices" and the number of the "right" one.');
    return { label, type: "choice", choices: choices ?? [], answer };
  }
  const { shots } = await slideDataOf(snapshots, input, { ...stop, at: "end", compare: false });
  const answer = growthOf(shots[0].snapshot, counterNamed(counter));
  return {
    label,
    type: "count",
    answer,
    mistakes: counter === "references" ? { "data-access-counted": answer + 1 } : {},
  };
}
