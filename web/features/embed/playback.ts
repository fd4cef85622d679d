import { createStore } from "zustand";
import { diagnosticOf } from "../../../lib/engine/errors.ts";
// The stop that a walkthrough is at. Frames take time to make, so the latest wish wins.
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import type { SlideData } from "../../../lib/slides/slide-data.ts";
import type { Walkthrough } from "../../../lib/slides/walkthrough.ts";

export interface Playing {
  walkthrough?: Walkthrough;
  index: number;
  slide?: SlideData;
  diagnostic?: Diagnostic;
}

export class Playback {
  readonly store = createStore<Playing>(() => ({ index: 0 }));
  #opening: Promise<Walkthrough> | undefined;
  #walkthrough: Walkthrough | undefined;
  #wanted: number | undefined;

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
      if (opening === this.#opening) this.store.setState({ index: 0, diagnostic: diagnosticOf(error) }, true);
      return undefined;
    }
  }

  /** An index past either end means that end. */
  async go(wanted: number): Promise<void> {
    const walkthrough = this.#walkthrough;
    const index = Math.max(0, Math.min(wanted, (walkthrough?.length ?? Infinity) - 1));
    this.#wanted = index;
    const made = await walkthrough?.slideAt(index).then(
      (slide) => ({ slide }),
      (error) => ({ diagnostic: diagnosticOf(error) }),
    );
    if (made && walkthrough === this.#walkthrough && index === this.#wanted)
      this.store.setState({ walkthrough, index, ...made }, true);
  }

  /** False, if there is no stop that way. */
  step(by: 1 | -1): boolean {
    const index = (this.#wanted ?? 0) + by;
    const exists = index >= 0 && index < (this.#walkthrough?.length ?? 0);
    if (exists) this.go(index);
    return exists;
  }
}
