import { Cancelled } from "./errors.ts";

/** How far a long task has come: in actions or, while it reads a `file`, in bytes. */
export interface Work {
  done: number;
  total: number;
  file?: string;
  /** What its copy of the core holds. */
  bytes?: number;
}

/** Called between slices of a long task. It may report, wait, or throw `Cancelled`. */
export type Pace = (work: Work) => void | Promise<void>;

const millisecondsPerTurn = 30;

/** Makes long tasks pause now and then, so that a cancellation or a repaint can get through. */
export class Pacer {
  #cancellations = 0;
  #listener: (work: Work) => void = () => {};

  /** `listener` hears from tasks that take more than a moment. */
  watch(listener: (work: Work) => void): void {
    this.#listener = listener;
  }

  cancel(): void {
    this.#cancellations++;
  }

  protected pace(): Pace {
    const cancellations = this.#cancellations;
    let turnStart = performance.now();
    return async (work) => {
      if (performance.now() - turnStart < millisecondsPerTurn) return;
      this.#listener(work);
      await new Promise((resume) => setTimeout(resume));
      if (cancellations !== this.#cancellations) throw new Cancelled();
      turnStart = performance.now();
    };
  }
}
