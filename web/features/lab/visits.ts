import { last } from "../../../lib/engine/place.ts";
import type { StepQuery } from "../../../lib/engine/session.ts";
import { visit } from "../../state/opening.ts";
import type { Job } from "../../state/runs.ts";

/** Opens a run in Walk: at an action, by default its last, or at the first step from there on that fits `query`. */
export function visitRun(job: Job, action = last, query?: StepQuery): void {
  visit(job, { action, event: 0 }, query);
}
