import { InputError } from "../engine/errors.ts";
import { placed } from "../engine/syntax.ts";
import type { Source } from "../scenario/source.ts";
import { reach, type Snapshots, slideDataOf } from "../slides/slide-data.ts";
import { predictionAt } from "./predictions.ts";
import { checkTask } from "./tasks.ts";

/** Refuses the first stop that names no step, asks without an answer, or sets a task that its solution fails. */
export async function checkStops(snapshots: Snapshots, source: Source): Promise<void> {
  for (const [index, stop] of (await reach(snapshots, source)).overview.stops.entries()) {
    try {
      await slideDataOf(snapshots, source, stop);
      if (stop.ask) await predictionAt(snapshots, source, stop);
      if (stop.try) await checkTask(snapshots, source, stop);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(placed(error.diagnostic, source.text, ["stops", index]))
        : error;
    }
  }
}
