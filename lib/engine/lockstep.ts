// Several lanes of one scenario, all stopped at the same action.

import type { Answer } from "./errors.ts";
import type { Snapshot, ViewData } from "./generated.ts";
import type { Work } from "./pace.ts";
import type { Place } from "./place.ts";
import { type Opened, Session } from "./session.ts";
import { type Input, TraceStore } from "./trace-store.ts";
import type { ViewRequest } from "./views.ts";

export class Lockstep {
  readonly #traceStore = new TraceStore();
  /** None for a lane that could not be opened. */
  #sessions: (Session | undefined)[] = [];
  #listener: (work: Work) => void = () => {};

  watch(listener: (work: Work) => void): void {
    this.#listener = listener;
  }

  cancel(): void {
    for (const session of this.#sessions) session?.cancel();
  }

  async open(input: Input, labels: string[]): Promise<Answer<Opened>[]> {
    for (const session of this.#sessions.splice(0)) session?.close();
    const answers: Answer<Opened>[] = [];
    for (const label of labels) {
      const session = new Session(this.#traceStore);
      session.watch((work) => this.#listener(work));
      const opened = await session.open(input, label);
      this.#sessions.push(opened.value && session);
      answers.push(opened);
    }
    return answers;
  }

  async view(lane: number, request: ViewRequest): Promise<ViewData | undefined> {
    return (await this.#sessions[lane]?.view(request))?.value ?? undefined;
  }

  /** Nothing, if it was cancelled. */
  async seek(place: Place): Promise<Answer<Snapshot>[] | undefined> {
    const answers: Answer<Snapshot>[] = [];
    for (const session of this.#sessions) {
      const arrived = (await session?.seek(place)) ?? {};
      if (session && !arrived.value && !arrived.diagnostic) return undefined;
      answers.push(arrived);
    }
    return answers;
  }
}
