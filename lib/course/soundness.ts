import { InputError } from "../engine/errors.ts";
import type { Stop } from "../engine/generated.ts";
import { placed } from "../engine/syntax.ts";
import type { Input } from "../engine/trace-store.ts";
import type { Source } from "../scenario/source.ts";
import { reach, type Snapshots, slideDataOf } from "../slides/slide-data.ts";
import { predictionAt } from "./predictions.ts";
import { checkTask } from "./tasks.ts";

/** Refuses the first stop that names no step, asks without an answer, or sets a task that its solution fails. */
export async function checkStops(snapshots: Snapshots, source: Source): Promise<void> {
  for (const [index, stop] of (await reach(snapshots, source)).overview.stops.entries()) {
    try {
      await checkStop(snapshots, source, stop);
      if (stop.try) await checkTask(snapshots, source, stop);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(placed(error.diagnostic, source.text, ["stops", index]))
        : error;
    }
  }
}

/** Refuses a stop that cannot be shown. */
export async function checkStop(snapshots: Snapshots, input: Input, stop: Stop): Promise<void> {
  await slideDataOf(snapshots, input, stop);
  if (stop.ask) await predictionAt(snapshots, input, stop);
}
