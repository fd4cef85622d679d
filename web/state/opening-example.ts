// The opening example as it was recorded at build time.

import recording from "virtual:opening";
import type { Listing, Overview, SchemeInfo, Snapshot } from "../../lib/engine/generated.ts";
import type { Place } from "../../lib/engine/place.ts";

/** What forms and pickers need to know about every scheme. */
export const schemes: SchemeInfo[] = recording.schemes;
export const openingOverview: Overview = recording.overview;

/** As in the core, numbers past the end mean the last. */
export function recordedAt({ action, event }: Place): { snapshot: Snapshot; tlb: Listing[] } {
  const { actions } = recording;
  const { events = [], steps = [] } = actions[action] ?? actions.at(-1) ?? {};
  const { snapshot, tlb } = ((action < actions.length && steps[event]) || steps.at(-1)) as (typeof steps)[number];
  return { snapshot: { ...snapshot, events }, tlb };
}
