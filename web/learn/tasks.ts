import type { Stop } from "../engine/generated.ts";
import { objectIn } from "../engine/json.ts";
import { refuse } from "../engine/problems.ts";
import type { Input } from "../engine/shelf.ts";
import { findingsOf } from "../practice/goals.ts";
import { withOperations } from "../walk/documents.ts";
import { type Framer, reach } from "../walkthrough/frames.ts";

/** Refuses a "try" that its own solution does not meet. */
export async function checkTask(framer: Framer, input: Input, stop: Stop): Promise<void> {
  const [{ goal = [], solution = [] } = {}, operation] = [stop.try ?? undefined, stop.operation ?? 1];
  const { overview } = await reach(framer, input, stop.scheme);
  const solved = { ...input, text: JSON.stringify(withOperations(overview, operation, solution.map(objectIn))) };
  const { starts, actions } = (await reach(framer, solved, stop.scheme)).overview;
  const action = (starts[operation + solution.length] ?? actions) - 1;
  const failed = (await findingsOf(framer, solved, goal, { lane: stop.scheme, action })).find(({ holds }) => !holds);
  if (failed) refuse(`Its solution does not reach its goal. ${failed.text}`, 'Change the "solution" or the "goal".');
}
