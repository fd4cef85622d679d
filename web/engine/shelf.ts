// Opens scenarios, reading the traces that they name.
import { isFullBuild, ScenarioHandle, ShelfHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { type Attachments, baseName } from "./attachments.ts";
import { call } from "./core.ts";
import type { Pace } from "./pace.ts";
import { NotBuilt, Refused } from "./problems.ts";

/** Finds the file that a scenario names. */
export type Finder = (path: string) => Blob | undefined | Promise<Blob | undefined>;

export interface Input {
  text: string;
  attachments?: Attachments;
}

export class Shelf {
  #handle = new ShelfHandle();
  #edition: number | undefined;

  openInput({ text, attachments }: Input, lanes: string[], pace: Pace): Promise<ScenarioHandle> {
    if (attachments?.edition !== this.#edition) {
      this.#handle.free();
      [this.#handle, this.#edition] = [new ShelfHandle(), attachments?.edition];
    }
    return this.open(text, lanes, (path) => attachments?.files.get(baseName(path)), pace);
  }

  /** Each of `lanes` is a label or a scheme's name. With none, the scenario's own lanes are used. */
  async open(text: string, lanes: string[], find?: Finder, pace?: Pace): Promise<ScenarioHandle> {
    for (;;) {
      try {
        const scenario = call(() => new ScenarioHandle(text, JSON.stringify(lanes), this.#handle));
        this.#handle.tidy();
        return scenario;
      } catch (error) {
        const path = this.#handle.beginMissing();
        if (path === undefined || !(error instanceof Refused)) throw error;
        if (!isFullBuild()) throw new NotBuilt();
        // If it cannot be found, the place to mend is where the scenario names it.
        const file = await rephrased(
          async () => find?.(path),
          ({ message, hint }) => ({ ...error.problem, message, hint }),
        );
        if (!file) throw error;
        await rephrased(
          () => this.#read(path, file, pace),
          (problem) => ({ ...problem, file: path }),
        );
      }
    }
  }

  free(): void {
    this.#handle.free();
  }

  async #read(path: string, file: Blob, pace?: Pace): Promise<void> {
    const { streamedText } = await import("./text.ts");
    for await (const [text, done] of streamedText(file)) {
      call(() => this.#handle.push(text, done / file.size));
      await pace?.({ done, total: file.size, file: path });
    }
    call(() => this.#handle.finish());
  }
}

function rephrased<T>(task: () => Promise<T>, change: (problem: Refused["problem"]) => Refused["problem"]): Promise<T> {
  return task().catch((error) => {
    throw error instanceof Refused ? new Refused(change(error.problem)) : error;
  });
}
