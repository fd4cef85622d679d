// An image that is being looked over: what it says of itself, its roots, and trial walks through it.

import { ImageHandle } from "../../../../wasm-core/pkg/pagewalk_core.js";
import { ask, call } from "../../../engine/core.ts";
import type { FoundRoot, ImageFacts, Mapping } from "../../../engine/generated.ts";
import { randomAccessTo } from "../../../engine/images.ts";
import type { JsonObject } from "../../../engine/json.ts";
import type { Pace } from "../../../engine/pace.ts";
import { runScenario, withFirstLane } from "../../../engine/runs.ts";
import { TraceStore } from "../../../engine/trace-store.ts";

/** A scenario's keys that make a machine of an image. */
export interface ImageSetup {
  machine: JsonObject;
  registers: JsonObject;
}

/** A search that need not be whole stops at a multiple of this, once it has found something. */
const searchedAtOnce = 2 ** 30;
const mostMappings = 4096;

export class OpenImage {
  readonly facts: ImageFacts;
  readonly memory: JsonObject;
  readonly #file: Blob;
  readonly #handle: ImageHandle;
  readonly #store = new TraceStore();
  readonly #searches = new Map<string, FoundRoot[]>();

  constructor(file: Blob, memory: JsonObject) {
    [this.#file, this.memory] = [file, memory];
    this.#handle = call(() => new ImageHandle(randomAccessTo(file), JSON.stringify(memory)));
    this.facts = ask(() => this.#handle.facts());
  }

  /** The pages that look like roots of any of `machines`, in the first GiB, as far as it takes to find some, or in all of it. */
  async roots(machines: JsonObject[], extent: "first" | "some" | "all", pace: Pace): Promise<FoundRoot[]> {
    const key = JSON.stringify([machines, extent]);
    const known = this.#searches.get(key);
    if (known) return known;
    const found = (): FoundRoot[] => ask(() => this.#handle.roots());
    call(() => this.#handle.beginSearch(JSON.stringify(machines)));
    for (
      let [done, checked]: [number | undefined, number] = [0, 0];
      done !== undefined;
      done = call(() => this.#handle.search())
    ) {
      await pace({ done, total: this.facts.bytes, file: String(this.memory.file) });
      if (extent === "all" || done < checked + searchedAtOnce) continue;
      if (extent === "first" || found().length > 0) break;
      checked = done;
    }
    const roots = found();
    this.#searches.set(key, roots);
    return roots;
  }

  #text(setup: ImageSetup, rest: JsonObject): string {
    return JSON.stringify({ ...setup, memory: this.memory, ...rest });
  }

  /** Those of `accesses` that complete. */
  async completing(setup: ImageSetup, accesses: JsonObject[], schemes?: string[]): Promise<JsonObject[]> {
    const text = this.#text(setup, { program: accesses, ...(schemes && { schemes }) });
    const [result] = await runScenario(text, { accesses: true, find: () => this.#file, traceStore: this.#store });
    return accesses.filter((_, index) => "physical" in (result?.accesses?.[index] ?? {}));
  }

  async maps(setup: ImageSetup, address: string | undefined, op = "read"): Promise<boolean> {
    return address !== undefined && (await this.completing(setup, [{ op, mode: "supervisor", address }])).length > 0;
  }

  /** The lowest few. */
  async mappings(setup: ImageSetup): Promise<Mapping[]> {
    const scenario = await this.#store.open(this.#text(setup, {}), [], () => this.#file);
    return withFirstLane(scenario, (run) => ask(() => run.firstMappings(mostMappings)));
  }

  free(): void {
    this.#handle.free();
    this.#store.free();
  }
}
