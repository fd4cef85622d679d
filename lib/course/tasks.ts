import { refuse } from "../engine/errors.ts";
import type { Stop } from "../engine/generated.ts";
import { objectIn } from "../engine/json.ts";
import type { Input } from "../engine/trace-store.ts";
import { withOperations } from "../scenario/documents.ts";
import { reach, type Snapshots } from "../slides/slide-data.ts";
import { findingsOf } from "./goals.ts";

/** Refuses a "try" that its own solution does not meet. */
export async function checkTask(snapshots: Snapshots, input: Input, stop: Stop): Promise<void> {
  const [{ goal = [], solution = [] } = {}, operation] = [stop.try ?? undefined, stop.operation ?? 1];
  const { overview } = await reach(snapshots, input, stop.scheme);
  const solved = { ...input, text: JSON.stringify(withOperations(overview, operation, solution.map(objectIn))) };
  const { starts, actions } = (await reach(snapshots, solved, stop.scheme)).overview;
  const action = (starts[operation + solution.length] ?? actions) - 1;
  const failed = (await findingsOf(snapshots, solved, goal, { lane: stop.scheme, action })).find(({ holds }) => !holds);
  if (failed) refuse(`Its solution does not reach its goal. ${failed.text}`, 'Change the "solution" or the "goal".');
}
