// Any lane of any scenario at any step, for walkthroughs, which jump between them.

import type { Answer } from "./errors.ts";
import type { Listing, ViewData } from "./generated.ts";
import type { Place } from "./place.ts";
import { type Opened, Session } from "./session.ts";
import { type Input, TraceStore } from "./trace-store.ts";
import type { ViewRequest } from "./views.ts";

export interface Reached extends Opened {
  listings?: Listing[];
  data?: ViewData;
}

/** What to fetch beside the snapshot. */
export interface Extras {
  structure?: string;
  view?: ViewRequest;
}

/** Enough for every lane of a comparison. */
const mostSessions = 16;

export class SnapshotCache {
  readonly #traceStore = new TraceStore();
  /** The one last used comes last. */
  readonly #sessions = new Map<string, { session: Session; opened: Opened }>();
  #queue: Promise<unknown> = Promise.resolve();

  reach(input: Input, lane: string | undefined, place: Place, extras: Extras = {}): Promise<Answer<Reached>> {
    const reached = this.#queue.then(() => this.#reach(input, lane, place, extras));
    this.#queue = reached.catch(() => {});
    return reached;
  }

  cancel(): void {
    for (const { session } of this.#sessions.values()) session.cancel();
  }

  async #reach(
    input: Input,
    lane: string | undefined,
    place: Place,
    { structure, view }: Extras,
  ): Promise<Answer<Reached>> {
    const key = JSON.stringify([input.text, input.attachments?.id, lane]);
    let held = this.#sessions.get(key);
    if (!held) {
      const session = new Session(this.#traceStore);
      const opening = await session.open(input, lane);
      if (!opening.value) return opening;
      held = { session, opened: opening.value };
    }
    this.#sessions.delete(key);
    this.#sessions.set(key, held);
    for (const [oldest, { session }] of [...this.#sessions].slice(0, -mostSessions)) {
      session.close();
      this.#sessions.delete(oldest);
    }
    const { value: snapshot, diagnostic } = await held.session.seek(place);
    if (!snapshot) return { diagnostic };
    const listings = structure === undefined ? undefined : held.session.list(structure);
    const shown = view && (await held.session.view(view));
    if (shown?.diagnostic) return { diagnostic: shown.diagnostic };
    return { value: { overview: held.opened.overview, snapshot, listings, data: shown?.value ?? undefined } };
  }
}
