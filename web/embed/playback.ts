// The stop that a walkthrough is at. Frames take time to make, so the latest wish wins.
import type { Problem } from "../engine/generated.ts";
import { problemOf } from "../engine/problems.ts";
import type { Frame } from "../walkthrough/frames.ts";
import type { Walkthrough } from "../walkthrough/walkthrough.ts";

export interface Playing {
  walkthrough?: Walkthrough;
  index: number;
  frame?: Frame;
  problem?: Problem;
}

export class Playback {
  readonly #listeners = new Set<() => void>();
  #state: Playing = { index: 0 };
  #opening: Promise<Walkthrough> | undefined;
  #walkthrough: Walkthrough | undefined;
  #wanted: number | undefined;

  getState = (): Playing => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** The walkthrough, unless it failed or a later one overtook it. A `go` in the meantime is kept. */
  async open(opening: Promise<Walkthrough>): Promise<Walkthrough | undefined> {
    [this.#opening, this.#walkthrough, this.#wanted] = [opening, undefined, undefined];
    try {
      const walkthrough = await opening;
      if (opening !== this.#opening) return undefined;
      this.#walkthrough = walkthrough;
      this.go(this.#wanted ?? walkthrough.first);
      return walkthrough;
    } catch (error) {
      if (opening === this.#opening) this.#set({ index: 0, problem: problemOf(error) });
      return undefined;
    }
  }

  /** An index past either end means that end. */
  async go(wanted: number): Promise<void> {
    const walkthrough = this.#walkthrough;
    const index = Math.max(0, Math.min(wanted, (walkthrough?.length ?? Infinity) - 1));
    this.#wanted = index;
    const made = await walkthrough?.frameAt(index).then(
      (frame) => ({ frame }),
      (error) => ({ problem: problemOf(error) }),
    );
    if (made && walkthrough === this.#walkthrough && index === this.#wanted) this.#set({ walkthrough, index, ...made });
  }

  /** False, if there is no stop that way. */
  step(by: 1 | -1): boolean {
    const index = (this.#wanted ?? 0) + by;
    const exists = index >= 0 && index < (this.#walkthrough?.length ?? 0);
    if (exists) this.go(index);
    return exists;
  }

  #set(state: Playing): void {
    this.#state = state;
    for (const listener of this.#listeners) listener();
  }
}
