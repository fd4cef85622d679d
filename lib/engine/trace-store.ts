// Opens scenarios, with the traces, the scripts and the memory image that they name.

import { ScenarioHandle, TraceStoreHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { type Attachments, baseName, namesakeOf } from "./attachments.ts";
import { call } from "./core.ts";
import { InputError, refuse } from "./errors.ts";
import type { Diagnostic } from "./generated.ts";
import { randomAccessTo } from "./images.ts";
import { filesIn } from "./json.ts";
import type { Pace } from "./pace.ts";
import { treeOf } from "./syntax.ts";

/** Finds the file that a scenario names. */
export type Finder = (path: string) => Blob | undefined | Promise<Blob | undefined>;

export interface Input {
  text: string;
  attachments?: Attachments;
}

export class TraceStore {
  #handle = new TraceStoreHandle();
  #attachmentsId: string | undefined;

  openInput({ text, attachments }: Input, lanes: string[], pace: Pace): Promise<ScenarioHandle> {
    if (attachments?.id !== this.#attachmentsId) {
      this.#handle.free();
      [this.#handle, this.#attachmentsId] = [new TraceStoreHandle(), attachments?.id];
    }
    return this.open(text, lanes, (path) => attached(path, { text, attachments }), pace);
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
        if (path === undefined || !(error instanceof InputError)) throw error;
        const source = this.#handle.awaitedSource;
        if (source !== undefined) {
          await this.#compile(source);
          continue;
        }

        // If it cannot be found, the place to mend is where the scenario names it.
        const file = await rephrased(
          async () => find?.(path),
          ({ message, hint }) => ({ ...error.diagnostic, message, hint }),
        );
        if (!file) throw error;
        await rephrased(
          () => this.#read(path, file, pace),
          (diagnostic) => ({ ...diagnostic, file: path }),
        );
      }
    }
  }

  free(): void {
    this.#handle.free();
  }

  async #compile(source: string): Promise<void> {
    const { compileScript } = await import("./interpreter.ts");
    this.#handle.setScript(await compileScript(source));
  }

  async #read(path: string, file: Blob, pace?: Pace): Promise<void> {
    if (this.#handle.awaitsImage) return call(() => this.#handle.setImage(randomAccessTo(file)));
    const { checkPacking, streamedText, wholeText } = await import("./file-text.ts");
    if (this.#handle.awaitsScript) return this.#compile(await wholeText(file));
    for await (const [text, done] of streamedText(file)) {
      try {
        call(() => this.#handle.push(text, done / file.size));
      } catch (error) {
        await checkPacking(file);
        throw error;
      }
      await pace?.({ done, total: file.size, file: path });
    }
    call(() => this.#handle.finish());
  }
}

async function attached(path: string, { text, attachments }: Input): Promise<Blob | undefined> {
  const file = attachments?.files.get(path);
  if (file) return file;

  const namesake = namesakeOf(path, filesIn(treeOf(text)?.value));
  if (namesake)
    refuse(`The files "${path}" and "${namesake}" have one name, and a page knows no folders.`, "Rename one of them.");
  return attachments?.files.get(baseName(path));
}

function rephrased<T>(task: () => Promise<T>, change: (diagnostic: Diagnostic) => Diagnostic): Promise<T> {
  return task().catch((error) => {
    throw error instanceof InputError ? new InputError(change(error.diagnostic)) : error;
  });
}
