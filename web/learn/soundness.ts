import { placed } from "../edit/jsonc.ts";
import { Refused } from "../engine/problems.ts";
import type { Source } from "../walk/source.ts";
import { type Framer, frameOf, reach } from "../walkthrough/frames.ts";
import { predictionAt } from "./predictions.ts";
import { checkTask } from "./tasks.ts";

/** Refuses the first stop that names no step, asks without an answer, or sets a task that its solution fails. */
export async function checkStops(framer: Framer, source: Source): Promise<void> {
  for (const [index, stop] of (await reach(framer, source)).overview.stops.entries()) {
    try {
      await frameOf(framer, source, stop);
      if (stop.ask) await predictionAt(framer, source, stop);
      if (stop.try) await checkTask(framer, source, stop);
    } catch (error) {
      throw error instanceof Refused ? new Refused(placed(error.problem, source.text, ["stops", index])) : error;
    }
  }
}
