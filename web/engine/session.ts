// One open scenario, stopped at one step. The same class serves in a worker and on the main thread.
import type { TimelineHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask, call, listSchemes, openScenario, Refused } from "./core.ts";
import type {
  EntryDetail,
  Listing,
  Overview,
  Problem,
  Progress,
  SchemeInfo,
  Snapshot,
  Sought,
  TableRef,
  TableView,
} from "./generated.ts";

/** A step, by the number of its action. Numbers past the end mean the last. */
export interface Place {
  action: number;
  event: number;
}

export interface Opened {
  overview: Overview;
  snapshot: Snapshot;
}

/** None is set if the request was cancelled. */
export interface Answer<T> {
  value?: T;
  problem?: Problem;
  /** This build of the core lacks the scheme, and the full one must be asked. */
  needsFullCore?: boolean;
}

const millisecondsPerTurn = 30;

class NotBuilt extends Error {}

export class Session {
  #timeline: TimelineHandle | undefined;
  #cancellations = 0;
  #onProgress: (progress: Progress) => void = () => {};

  schemes(): SchemeInfo[] {
    return listSchemes();
  }

  /** `listener` hears from requests that take more than a moment. */
  watch(listener: (progress: Progress) => void): void {
    this.#onProgress = listener;
  }

  cancel(): void {
    this.#cancellations++;
  }

  /**
   * Opens a lane at a step, given as an action within a top-level operation.
   * If that fails, whatever was open stays open.
   */
  open(text: string, lane: string | undefined, at = { operation: 0, iteration: 0, event: 0 }): Promise<Answer<Opened>> {
    return answer(async () => {
      const scenario = openScenario(text, lane === undefined ? [] : [lane]);
      let spare: TimelineHandle | undefined;
      try {
        if (!call(() => scenario.canRun(0))) throw new NotBuilt();
        const timeline = call(() => scenario.timeline(0));
        spare = timeline;
        const overview = ask<Overview>(() => timeline.overview());
        timeline.seek((overview.starts[at.operation] ?? overview.actions) + at.iteration, at.event);
        const snapshot = await this.#finish(timeline);
        if (!snapshot) return undefined;
        [spare, this.#timeline] = [this.#timeline, timeline];
        return { overview, snapshot };
      } finally {
        spare?.free();
        scenario.free();
      }
    });
  }

  seek({ action, event }: Place): Promise<Answer<Snapshot>> {
    this.#open.seek(action, event);
    return answer(() => this.#finish(this.#open));
  }

  find(sought: Sought): Promise<Answer<Snapshot>> {
    this.#open.find(JSON.stringify(sought));
    return answer(() => this.#finish(this.#open));
  }

  table(table: TableRef, first: number, count: number): TableView | null {
    return ask(() => this.#open.table(JSON.stringify(table), first, count));
  }

  entry(table: TableRef): EntryDetail | null {
    return ask(() => this.#open.entry(JSON.stringify(table)));
  }

  list(structure: string): Listing[] {
    return ask(() => this.#open.list(structure));
  }

  get #open(): TimelineHandle {
    if (!this.#timeline) throw new Error("No scenario is open.");
    return this.#timeline;
  }

  /** Works on a move in slices, pausing so that a cancellation or a repaint can get through. */
  async #finish(timeline: TimelineHandle): Promise<Snapshot | undefined> {
    const cancellations = this.#cancellations;
    let turnStart = performance.now();
    while (cancellations === this.#cancellations) {
      const progress = ask<Progress>(() => timeline.work());
      if (progress.done) return ask(() => timeline.snapshot());
      if (performance.now() - turnStart < millisecondsPerTurn) continue;
      this.#onProgress(progress);
      await new Promise((resume) => setTimeout(resume));
      turnStart = performance.now();
    }
    return undefined;
  }
}

async function answer<T>(task: () => Promise<T | undefined>): Promise<Answer<T>> {
  try {
    return { value: await task() };
  } catch (error) {
    if (error instanceof Refused) return { problem: error.problem };
    if (error instanceof NotBuilt) return { needsFullCore: true };
    throw error;
  }
}
