// Every step of a short scenario as plain data, which a page can show without the core.

import { listSchemes } from "./core.ts";
import type { Event, Listing, Overview, SchemeInfo, Snapshot } from "./generated.ts";
import { Session } from "./session.ts";

export interface Recording {
  schemes: SchemeInfo[];
  overview: Overview;
  /** An action's events are the same at each of its steps, so they are kept once. */
  actions: { events: Event[]; steps: { snapshot: Omit<Snapshot, "events">; tlb: Listing[] }[] }[];
}

export async function recordOpening(text: string): Promise<Recording> {
  const session = new Session();
  const { value: opened, diagnostic } = await session.open({ text });
  if (!opened?.overview.steps) throw new Error(diagnostic?.message ?? "The opening example is too long to record.");
  const actions: Recording["actions"] = [];
  for (const [action, count] of opened.overview.steps.entries()) {
    const recorded: Recording["actions"][number] = { events: [], steps: [] };
    for (let event = 0; event < count; event++) {
      const { events, ...snapshot } = (await session.seek({ action, event })).value as Snapshot;
      recorded.events = events;
      recorded.steps.push({ snapshot, tlb: session.list("tlb") });
    }
    actions.push(recorded);
  }
  session.close();
  return { schemes: listSchemes(), overview: opened.overview, actions };
}
