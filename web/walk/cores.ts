import { proxy } from "comlink";
import { type Engine, type Started, startEngine } from "../engine/client.ts";
import type { Overview, Position } from "../engine/generated.ts";
import type { Work } from "../engine/pace.ts";
import type { Answer } from "../engine/problems.ts";
import type { Opened, Place } from "../engine/session.ts";
import type { Source } from "./source.ts";

/** Walk's engine: the small core, until a scenario that needs the full one has opened there. */
export class Cores {
  onProgress: (work: Work) => void = () => {};
  #current: Started;
  #full: Started | undefined;

  private constructor(first: Started) {
    this.#current = first;
  }

  static async start(): Promise<Cores> {
    const cores = new Cores(await startEngine("first-screen"));
    await cores.#watch(cores.#current);
    return cores;
  }

  get engine(): Engine {
    return this.#current.engine;
  }

  async open({ text, attachments, lane }: Source, at?: Position | Place): Promise<Answer<Opened>> {
    const answer = await this.engine.open({ text, attachments }, lane, at);
    if (!answer.needsFullCore) return answer;
    this.#full ??= await this.#watch(await startEngine("full"));
    const second = await this.#full.engine.open({ text, attachments }, lane, at);
    if (second.value) {
      this.#current.stop();
      this.#current = this.#full;
    }
    return second;
  }

  /** Opens a changed text at the lane that was open `before` or, if that has gone, at the one in its place. */
  async openLike(source: Source, before: Overview | undefined, at: Position): Promise<Answer<Opened>> {
    const label = before?.lane.label;
    const same = await this.open({ ...source, lane: label }, at);
    const index = before?.lanes.findIndex(([other]) => other === label) ?? -1;
    if (index < 0 || same.value?.overview.lanes.some(([other]) => other === label) || same.problem?.line) return same;
    const first = await this.open({ ...source, lane: undefined }, at);
    const lane = first.value?.overview.lanes[index]?.[0];
    const successor = index > 0 && lane !== undefined ? await this.open({ ...source, lane }, at) : first;
    return successor.value ? successor : first;
  }

  cancel(): void {
    this.engine.cancel();
    this.#full?.engine.cancel();
  }

  async #watch(core: Started): Promise<Started> {
    await core.engine.watch(proxy((work) => this.onProgress(work)));
    return core;
  }
}
