// Several lanes of one scenario, all stopped at the same action.
import type { Snapshot } from "./generated.ts";
import type { Work } from "./pace.ts";
import type { Answer } from "./problems.ts";
import { type Opened, type Place, Session } from "./session.ts";
import { type Input, Shelf } from "./shelf.ts";

export class Lockstep {
  readonly #shelf = new Shelf();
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
      const session = new Session(this.#shelf);
      session.watch((work) => this.#listener(work));
      const opened = await session.open(input, label);
      this.#sessions.push(opened.value && session);
      answers.push(opened);
    }
    return answers;
  }

  /** Nothing, if it was cancelled. */
  async seek(place: Place): Promise<Answer<Snapshot>[] | undefined> {
    const answers: Answer<Snapshot>[] = [];
    for (const session of this.#sessions) {
      const arrived = (await session?.seek(place)) ?? {};
      if (session && !arrived.value && !arrived.problem) return undefined;
      answers.push(arrived);
    }
    return answers;
  }
}
