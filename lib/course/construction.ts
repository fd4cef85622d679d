// Judges a scenario that a student built. Only its processes and program count: the machine and the prices are the task's.

import { Cancelled, refuse } from "../engine/errors.ts";
import type { JsonValue } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { reach, type Snapshots } from "../slides/slide-data.ts";
import { type Finding, findingsOf } from "./goals.ts";

const mostActions = 200_000;
const patienceSeconds = 10;
/** What a program can do. The others change the machine or its counters from outside. */
const allowed =
  "read write execute map unmap protect resize switch fork exit invalidate flush compute tick workload repeat".split(
    " ",
  );

function checkOperations(program: JsonValue | undefined): void {
  for (const { op, program: inner } of listIn(program).map(objectIn)) {
    if (!allowed.includes(String(op).trim().toLowerCase()))
      refuse(`"${op}" is not allowed in this task.`, `Use only: ${allowed.join(", ")}.`);
    checkOperations(inner);
  }
}

export async function judgeConstruction(
  snapshots: Snapshots,
  text: string,
  starter: JsonObject,
  goal: string[],
): Promise<Finding[]> {
  const patience = setTimeout(() => snapshots.cancel(), patienceSeconds * 1000);
  try {
    const { processes = null, program = [] } = objectIn((await reach(snapshots, { text })).overview.document);
    checkOperations(program);
    const input = { text: JSON.stringify({ ...starter, processes, program }) };
    if ((await reach(snapshots, input)).overview.actions > mostActions)
      refuse("It makes more than 200,000 accesses and calls, which is the limit.", "Shorten its loops and workloads.");
    return await findingsOf(snapshots, input, goal);
  } catch (error) {
    if (error instanceof Cancelled) refuse(`Its replay took more than ${patienceSeconds} seconds.`, "Make it smaller.");
    throw error;
  } finally {
    clearTimeout(patience);
  }
}
