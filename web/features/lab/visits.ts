import { numberOrText } from "../../../lib/engine/json.ts";
import { last } from "../../../lib/engine/place.ts";
import type { StepQuery } from "../../../lib/engine/session.ts";
import { patched } from "../../../lib/scenario/patch.ts";
import { asOwn } from "../../../lib/scenario/revise.ts";
import { variedThroughout } from "../../../lib/scenario/sweep.ts";
import { visit } from "../../state/opening.ts";
import { schemes } from "../../state/opening-example.ts";
import type { Job } from "../../state/runs.ts";
import { useSession } from "../../state/session.ts";

/** Opens a run in Walk: at an action, by default its last, or at the first step from there on that fits `query`. */
export function visitRun(job: Job, action = last, query?: StepQuery): void {
  visit(job, { action, event: 0 }, query);
}

/** Opens one point of a sweep as a scenario of its own, which leaves the swept one as it is. */
export function visitPoint(key: string, value: string, lane: string): void {
  const { source, typed, overview } = useSession.getState();
  const { name, attachments, captioned } = source;
  const text = patched(source.text, asOwn(source, variedThroughout(overview, key, numberOrText(value), schemes)));
  visitRun({
    name,
    attachments,
    captioned,
    text,
    lane,
    swept: { setting: `${key} = ${value}`, base: { source, typed } },
  });
}
