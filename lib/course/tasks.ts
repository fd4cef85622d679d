// Judging what a reader has made of a lesson's "try".

import { refuse } from "../engine/errors.ts";
import type { Stop } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { objectIn } from "../engine/json.ts";
import type { Input } from "../engine/trace-store.ts";
import { programOf, withOperations } from "../scenario/documents.ts";
import { fingerprint } from "../scenario/patch.ts";
import type { Snapshots } from "../slides/slide-data.ts";
import { reach } from "../slides/slide-data.ts";
import type { Finding } from "./goals.ts";
import { findingsOf } from "./goals.ts";

/** Which of `now`'s operations the reader has added. Most stand just after the first `anchor` of the lesson's own. */
function addedIn(own: JsonObject[], now: JsonObject[], anchor: number): number[] {
  const [wanted, held] = [own.map(fingerprint), now.map(fingerprint)];
  const kept = new Set<number>();
  let [head, tail] = [0, held.length];
  for (const print of wanted.slice(0, anchor)) {
    const index = held.indexOf(print, head);
    if (index >= 0) head = index + 1;
    kept.add(index);
  }
  for (const print of wanted.slice(anchor).reverse()) {
    const index = held.slice(0, tail).lastIndexOf(print);
    if (index < head) continue;
    tail = index;
    kept.add(index);
  }
  return [...held.keys()].filter((index) => !kept.has(index));
}

/**
 * The goal is met if it holds for any operation that the reader has added, or for the next one because of them. So it
 * does not depend on the step that is on screen. If it is not met, these are the findings for their last.
 */
export async function judgeTask(snapshots: Snapshots, lesson: Input, tried: Input, stop: Stop): Promise<Finding[]> {
  const [goal, lane, anchor] = [stop.try?.goal ?? [], stop.scheme, stop.operation ?? 1];
  const programIn = async (input: Input): Promise<JsonObject[]> =>
    programOf((await reach(snapshots, input, lane)).overview);
  const findingsAt = async (input: Input, operation: number): Promise<Finding[]> => {
    const { starts, actions } = (await reach(snapshots, input, lane)).overview;
    return findingsOf(snapshots, input, goal, { lane, action: Math.max(1, starts[operation + 1] ?? actions) - 1 });
  };
  const isMet = (findings: Finding[]): boolean => findings.every(({ holds }) => holds);

  const added = addedIn(await programIn(lesson), await programIn(tried), anchor);
  const latest = added.at(-1) ?? anchor - 1;
  const next = await findingsAt(tried, latest + 1);
  if (isMet(next) && !isMet(await findingsAt(lesson, latest + 1 - added.length))) return next;
  for (const operation of added) {
    const findings = await findingsAt(tried, operation);
    if (isMet(findings)) return findings;
  }
  const findings = await findingsAt(tried, latest);
  // The lesson's own operation may do what the reader is to do again.
  return isMet(findings) && isMet(await findingsAt(lesson, latest)) ? [] : findings;
}

/** Refuses a "try" that its own solution does not meet. */
export async function checkTask(snapshots: Snapshots, input: Input, stop: Stop): Promise<void> {
  const { overview } = await reach(snapshots, input, stop.scheme);
  const solution = (stop.try?.solution ?? []).map(objectIn);
  const solved = { ...input, text: JSON.stringify(withOperations(overview, stop.operation ?? 1, solution)) };
  const failed = (await judgeTask(snapshots, input, solved, stop)).find(({ holds }) => !holds);
  if (failed) refuse(`Its solution does not reach its goal. ${failed.text}`, 'Change the "solution" or the "goal".');
}
