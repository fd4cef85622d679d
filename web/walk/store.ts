// The Walk screen's state, and every way of changing it. Components only read it and call these methods.
import { proxy } from "comlink";
import { type Engine, type Started, startEngine } from "../engine/client.ts";
import type { Overview, Position, Problem, SchemeInfo, Snapshot, Sought, TableRef } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import type { Work } from "../engine/pace.ts";
import { type Answer, plainProblem } from "../engine/problems.ts";
import type { Opened, Place, Wanted } from "../engine/session.ts";
import type { Input } from "../engine/shelf.ts";
import type { Corrections } from "../import/kinds.ts";
import type { Origin } from "../import/sources.ts";
import { exampleText, firstExample } from "./examples.ts";
import type { Experiment } from "./experiments.ts";
import type { Move } from "./moves.ts";

export interface Source extends Input {
  /** A file's name, or an example's id. */
  name: string;
  /** A label or a scheme; the default is the scenario's first. */
  lane?: string;
  edited?: boolean;
  /** The file that it was made from, if that was no scenario. */
  origin?: Origin;
}

export interface Trouble {
  problem: Problem;
  /** What could not be opened, or could not be run to its end. */
  source: Source;
}

export interface WalkState {
  source: Source;
  overview: Overview;
  snapshot: Snapshot;
  canUndo: boolean;
  trouble?: Trouble;
  /** An entry that a person opened, which the side panel shows in place of the step's own. */
  selected?: TableRef;
  /** A remark on the last thing done. The next move clears it. */
  notice?: "flipped" | `no ${Sought}`;
  /** Set while a long move is under way. */
  progress?: Work;
}

export function edited({ name, attachments }: Source, document: JsonObject, lane?: string): Source {
  return { name, attachments, lane, text: JSON.stringify(document, null, 2), edited: true };
}

export class WalkStore {
  readonly schemes: SchemeInfo[];
  #core: Started;
  #fullCore: Started | undefined;
  #state: WalkState;
  #listeners = new Set<() => void>();
  #history: { source: Source; at: Position }[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #scrubs = 0;

  private constructor(core: Started, schemes: SchemeInfo[], state: WalkState) {
    this.#core = core;
    this.schemes = schemes;
    this.#state = state;
  }

  static async start(): Promise<WalkStore> {
    const core = await startEngine("first-screen");
    const { engine } = core;
    const { value, problem } = await engine.open(firstExample);
    if (!value) throw new Error(problem?.message);
    const store = new WalkStore(core, await engine.schemes(), { source: firstExample, ...value, canUndo: false });
    await store.#watch(core);
    return store;
  }

  get engine(): Engine {
    return this.#core.engine;
  }

  getState = (): WalkState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Moves wait their turn, so that each of several quick presses counts. */
  move(move: Move): Promise<void> {
    return this.#inTurn(async ({ snapshot, overview }) =>
      this.#arrive(await this.engine.seek(move(snapshot, overview))),
    );
  }

  /** As `move`, but a later scrub overtakes it. */
  scrub(move: Move): Promise<void> {
    const scrub = ++this.#scrubs;
    if (this.#state.progress) this.cancel();
    return this.#inTurn(async ({ snapshot, overview }) => {
      if (scrub === this.#scrubs) this.#arrive(await this.engine.seek(move(snapshot, overview)));
    });
  }

  find(sought: Sought): Promise<void> {
    return this.#inTurn(async ({ snapshot }) => {
      const answer = await this.engine.find(sought);
      this.#arrive(answer);
      const stayed = JSON.stringify(answer.value?.position) === JSON.stringify(snapshot.position);
      if (stayed) this.#set({ notice: `no ${sought}` });
    });
  }

  cancel(): void {
    this.engine.cancel();
    this.#fullCore?.engine.cancel();
  }

  open(source: Source): Promise<boolean> {
    return this.#inTurn(() => this.#load(source));
  }

  openExample(name: string, lane?: string): Promise<boolean> {
    return this.#inTurn(async () => this.#load({ name, text: await exampleText(name), lane }));
  }

  /** A scenario with its traces, or a file to import. */
  openFiles(files: File[], corrections: Corrections = {}): Promise<boolean> {
    return this.#inTurn(async ({ trouble }) => {
      const { sourceFrom } = await import("../import/sources.ts");
      const lacksTrace = trouble?.problem.path.endsWith(".file");
      const { source, problem } = await sourceFrom(files, corrections, lacksTrace ? trouble?.source : undefined);
      if (problem) this.#set({ trouble: { problem, source } });
      if (problem || !(await this.#load(source))) return false;
      const hasOnlyFetches = source.origin && this.#state.overview.actions === 0 && corrections.fetches === undefined;
      if (!hasOnlyFetches) return true;
      return this.#load((await sourceFrom(files, { ...corrections, fetches: true })).source, undefined, this.#history);
    });
  }

  /** Opens a lane at a step or, from there on, at the first that is `wanted`. */
  visit(source: Source, at: Place, wanted?: Wanted): Promise<void> {
    return this.#inTurn(async () => {
      if ((await this.#load(source, at)) && wanted) this.#arrive(await this.engine.find(wanted));
    });
  }

  /** Changes the scenario, and opens a lane of it at its start. */
  rewrite(document: JsonObject, lane?: string): Promise<boolean> {
    return this.#inTurn(({ source }) => this.#load(edited(source, document, lane)));
  }

  /** Stays at the same operation, whose steps differ from scheme to scheme. */
  chooseLane(lane: string): Promise<boolean> {
    return this.#inTurn(({ source, snapshot }) => this.#load({ ...source, lane }, { ...snapshot.position, event: 0 }));
  }

  /** Changes the machine or the options, and stays at the same step. */
  edit(change: (overview: Overview) => JsonObject): Promise<boolean> {
    return this.experiment((overview, snapshot) => ({ document: change(overview), at: snapshot.position }));
  }

  experiment(
    plan: (overview: Overview, snapshot: Snapshot) => Experiment,
    notice?: WalkState["notice"],
  ): Promise<boolean> {
    return this.#inTurn(async ({ source, overview, snapshot, selected }) => {
      const { document, at } = plan(overview, snapshot);
      const loaded = await this.#load(edited(source, document, overview.lane.label), at);
      if (loaded) this.#set({ notice, selected: notice === "flipped" ? selected : undefined });
      return loaded;
    });
  }

  undo(): Promise<void> {
    return this.#inTurn(async () => {
      const earlier = this.#history.at(-1);
      if (earlier) await this.#load(earlier.source, earlier.at, this.#history.slice(0, -1));
    });
  }

  select(selected: TableRef | undefined): void {
    this.#set({ selected });
  }

  dismissTrouble(): void {
    this.#set({ trouble: undefined });
  }

  /** If it fails, what is open stays open. */
  async #load(
    source: Source,
    at?: Position | Place,
    history = [...this.#history, { source: this.#state.source, at: this.#state.snapshot.position }],
  ): Promise<boolean> {
    const { value, problem } = await this.#openInCore(source, at);
    if (value) this.#history = history;
    const outcome = value
      ? { ...value, source, canUndo: history.length > 0, notice: undefined, selected: undefined }
      : {};
    this.#set({ ...outcome, trouble: problem && { problem, source }, progress: undefined });
    return value !== undefined;
  }

  /** Changes over to the full core once a scenario that needs it has opened there. */
  async #openInCore({ text, attachments, lane }: Source, at?: Position | Place): Promise<Answer<Opened>> {
    const answer = await this.engine.open({ text, attachments }, lane, at);
    if (!answer.needsFullCore) return answer;
    this.#fullCore ??= await this.#watch(await startEngine("full"));
    const second = await this.#fullCore.engine.open({ text, attachments }, lane, at);
    if (second.value) {
      this.#core.stop();
      this.#core = this.#fullCore;
    }
    return second;
  }

  async #watch(core: Started): Promise<Started> {
    await core.engine.watch(proxy((progress) => this.#set({ progress })));
    return core;
  }

  #arrive({ value, problem }: Answer<Snapshot>): void {
    const { snapshot, source } = this.#state;
    this.#set({
      snapshot: value ?? snapshot,
      trouble: problem && { problem, source },
      notice: undefined,
      selected: undefined,
      progress: undefined,
    });
  }

  #inTurn<T>(task: (state: WalkState) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => task(this.#state));
    this.#queue = result.catch((error) => {
      const problem = plainProblem(`The simulator stopped: ${error}.`, "Save your work and reload the page.");
      this.#set({ trouble: { problem, source: this.#state.source }, progress: undefined });
    });
    return result;
  }

  #set(change: Partial<WalkState>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
