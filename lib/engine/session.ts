// One open scenario, stopped at one step. The same class serves in a worker and on the main thread.

import type { TimelineHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask, call } from "./core.ts";
import { type Answer, answer } from "./errors.ts";
import type {
  EntryDetail,
  FrameReport,
  Listing,
  Overview,
  Position,
  Progress,
  Site,
  Snapshot,
  StepKind,
  TableRef,
  TableView,
  ViewData,
} from "./generated.ts";
import { type Pace, Pacer } from "./pace.ts";
import type { Place } from "./place.ts";
import { type Input, TraceStore } from "./trace-store.ts";
import type { ViewRequest } from "./views.ts";

export interface Opened {
  overview: Overview;
  snapshot: Snapshot;
}

/** A kind of step; the end of a walk of some length; or a reference at one place in the walk. */
export type StepQuery = StepKind | { walk: number } | { site: Site };

export class Session extends Pacer {
  #timeline: TimelineHandle | undefined;
  readonly #traceStore: TraceStore;

  constructor(traceStore = new TraceStore()) {
    super();
    this.#traceStore = traceStore;
  }

  /** Opens a lane at a step. If that fails, whatever was open stays open. */
  open(input: Input, lane?: string, at: Position | Place = { action: 0, event: 0 }): Promise<Answer<Opened>> {
    return answer(async () => {
      const pace = this.pace();
      const scenario = await this.#traceStore.openInput(input, lane === undefined ? [] : [lane], pace);
      let spare: TimelineHandle | undefined;
      try {
        const timeline = call(() => scenario.timeline(0));
        spare = timeline;
        const overview = ask<Overview>(() => timeline.overview());
        timeline.seek(
          "action" in at ? at.action : (overview.starts[at.operation] ?? overview.actions) + at.iteration,
          at.event,
        );
        const snapshot = await finish(timeline, pace);
        [spare, this.#timeline] = [this.#timeline, timeline];
        return { overview, snapshot };
      } finally {
        spare?.free();
        scenario.free();
      }
    });
  }

  close(): void {
    this.#timeline?.free();
    this.#timeline = undefined;
  }

  seek({ action, event }: Place): Promise<Answer<Snapshot>> {
    this.#open.seek(action, event);
    return answer(() => finish(this.#open, this.pace()));
  }

  find(wanted: StepQuery): Promise<Answer<Snapshot>> {
    if (typeof wanted === "string") this.#open.find(JSON.stringify(wanted));
    else if ("walk" in wanted) this.#open.findWalk(wanted.walk);
    else this.#open.findReference(wanted.site);
    return answer(() => finish(this.#open, this.pace()));
  }

  table(table: TableRef, first: number, count: number): TableView | null {
    return ask(() => this.#open.table(JSON.stringify(table), first, count));
  }

  entry(table: TableRef): EntryDetail | null {
    return ask(() => this.#open.entry(JSON.stringify(table)));
  }

  /** Nothing for Path, which a snapshot is enough for. */
  view(request: ViewRequest): Promise<Answer<ViewData | null>> {
    return answer(async () => ask(() => this.#open.view(JSON.stringify(request))));
  }

  frame(location: string): Promise<Answer<FrameReport | null>> {
    return answer(async () => ask(() => this.#open.frame(JSON.stringify(location))));
  }

  list(structure: string): Listing[] {
    return ask(() => this.#open.list(structure));
  }

  get #open(): TimelineHandle {
    if (!this.#timeline) throw new Error("No scenario is open.");
    return this.#timeline;
  }
}

async function finish(timeline: TimelineHandle, pace: Pace): Promise<Snapshot> {
  for (;;) {
    const { done, action, actions } = ask<Progress>(() => timeline.work());
    if (done) return ask(() => timeline.snapshot());
    await pace({ done: action, total: actions });
  }
}
