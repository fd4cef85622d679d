// The open scenario and the step that it is at, and every way of changing them. Components only read this.
import type { Engine } from "../engine/client.ts";
import type { Overview, Position, Problem, SchemeInfo, Snapshot, Sought, TableRef } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import type { Work } from "../engine/pace.ts";
import { type Answer, answer, plainProblem, problemOf } from "../engine/problems.ts";
import type { Opened, Place, Wanted } from "../engine/session.ts";
import type { Corrections } from "../import/kinds.ts";
import { Cores } from "./cores.ts";
import { exampleSource, firstExample } from "./examples.ts";
import type { Experiment } from "./experiments.ts";
import { History } from "./history.ts";
import type { Move } from "./moves.ts";
import { newId, type Source, type Version, withText, writtenIn } from "./source.ts";
import { type Comparison, comparisonAt, type Screen, type View } from "./view.ts";

export interface Trouble {
  problem: Problem;
  /** What could not be opened, or could not be run to its end. */
  source: Source;
}

export interface WalkState extends Version, Opened {
  screen: Screen;
  comparison: Comparison;
  canUndo: boolean;
  canRedo: boolean;
  trouble?: Trouble;
  /** An entry that a person opened, which the side panel shows in place of the step's own. */
  selected?: TableRef;
  /** A remark on the last thing done. The next move clears it. */
  notice?: "flipped" | `no ${Sought}`;
  /** Set while a long move is under way. */
  progress?: Work;
}

const settled = { trouble: undefined, notice: undefined, selected: undefined, progress: undefined };

export class WalkStore {
  readonly schemes: SchemeInfo[];
  readonly #cores: Cores;
  readonly #listeners = new Set<() => void>();
  #untouched = true;
  readonly #history = new History<Version & { at: Position }>();
  #state: WalkState;
  #queue: Promise<unknown> = Promise.resolve();
  #scrubs = 0;
  /** The step to stay at while typing, although a half-typed text may have fewer. */
  #anchor: Position | undefined;

  private constructor(cores: Cores, schemes: SchemeInfo[], opened: Opened) {
    this.#cores = cores;
    this.schemes = schemes;
    const source = { ...firstExample, id: newId() };
    this.#state = { source, ...opened, screen: "Walk", comparison: comparisonAt(0), ...this.#history.possible };
    cores.onProgress = (progress) => this.#set({ progress });
  }

  static async start(): Promise<WalkStore> {
    const cores = await Cores.start();
    const { value, problem } = await cores.open(firstExample);
    if (!value) throw new Error(problem?.message);
    return new WalkStore(cores, await cores.engine.schemes(), value);
  }

  get engine(): Engine {
    return this.#cores.engine;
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
      const found = await this.engine.find(sought);
      this.#arrive(found);
      const stayed = JSON.stringify(found.value?.position) === JSON.stringify(snapshot.position);
      if (stayed) this.#set({ notice: `no ${sought}` });
    });
  }

  cancel(): void {
    this.#cores.cancel();
  }

  show(screen: Screen): void {
    if (screen !== this.#state.screen) this.#set({ screen, comparison: comparisonAt(this.#state.snapshot.action) });
  }

  compare(change: Partial<Comparison>): void {
    this.#set({ comparison: { ...this.#state.comparison, ...change } });
  }

  open(source: Source): Promise<boolean> {
    return this.#inTurn(() => this.#load(source));
  }

  openExample(name: string, lane?: string): Promise<boolean> {
    return this.#inTurn(async () => this.#load({ ...(await exampleSource(name)), lane }));
  }

  /** A scenario with its traces, or a file to import. */
  openFiles(files: File[], corrections: Corrections = {}): Promise<boolean> {
    return this.#inTurn(async ({ trouble, typed }) => {
      const { sourceFrom } = await import("../import/sources.ts");
      const taken = await answer(
        async () => files[0] && (await import("../practice/desk.ts")).takeProblemFile(files[0]),
      );
      if (taken.problem) this.report({ problem: taken.problem, source: { name: files[0]?.name ?? "", text: "" } });
      if (taken.value) this.#set({ screen: "Practice", trouble: undefined });
      if (taken.problem || taken.value) return !taken.problem;
      const lacksTrace = [trouble, typed].find((refused) => refused?.problem?.path.endsWith(".file"));
      const { source, problem } = await sourceFrom(files, corrections, lacksTrace?.source);
      if (problem) this.report({ problem, source });
      if (problem || !(await this.#load(source))) return false;
      const hasOnlyFetches = source.origin && this.#state.overview.actions === 0 && corrections.fetches === undefined;
      if (!hasOnlyFetches) return true;
      const fetching = await sourceFrom(files, { ...corrections, fetches: true });
      return this.#load({ ...fetching.source, id: this.#state.source.id }, undefined, "unremembered");
    });
  }

  /** Opens a lane at a step or, from there on, at the first that is `wanted`. */
  visit(source: Source, at: Place, wanted?: Wanted): Promise<void> {
    return this.#inTurn(async () => {
      if ((await this.#load(source, at)) && wanted) this.#arrive(await this.engine.find(wanted));
    });
  }

  /** Returns to what a link, a draft or the browser's history holds. */
  restore({ source, typed }: Version, view: View = { screen: this.#state.screen }): Promise<boolean> {
    if (this.#state.progress) this.cancel();
    // Whoever arrives by a link never saw the opening example, so Undo must not lead to it.
    const undoing = this.#untouched ? "unremembered" : "remembered";
    return this.#inTurn(async () => {
      const alongside = ({ snapshot }: Opened): Partial<WalkState> => ({
        screen: view.screen,
        comparison: comparisonAt(snapshot.action, view),
        typed,
      });
      const loaded = await this.#load({ ...source, lane: view.lane }, view.at, undoing, alongside);
      if (typed) this.#judge(typed.source);
      return loaded;
    });
  }

  /** Takes new text at once, right or wrong. The picture follows if it is right. */
  type(text: string, burst?: string, at?: Position): void {
    const written = writtenIn(this.#state);
    if (text === written.text) return;
    this.#history.remember(this.#version, burst);
    this.#anchor = at ?? this.#anchor;
    this.#judge(withText(written, text));
  }

  /** Takes a refused file as text to be mended. */
  mend(source: Source): void {
    this.#history.remember(this.#version);
    this.#judge({ ...source, id: newId() });
  }

  /** Changes the scenario, and opens a lane of it at its start. */
  rewrite(document: JsonObject, lane?: string): Promise<boolean> {
    return this.#inTurn(() => this.#loadDocument(document, lane));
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
    return this.#inTurn(async ({ overview, snapshot, selected }) => {
      const { document, at } = plan(overview, snapshot);
      const loaded = await this.#loadDocument(document, overview.lane.label, at);
      if (loaded) this.#set({ notice, selected: notice === "flipped" ? selected : undefined });
      return loaded;
    });
  }

  travel(direction: "undo" | "redo"): Promise<void> {
    if (this.#state.progress) this.cancel();
    return this.#inTurn(async () => {
      const version = this.#history.travel(direction, this.#version);
      if (!version) return;
      await this.#load(version.source, version.at, "unremembered", () => ({ typed: version.typed }));
      if (version.typed) this.#judge(version.typed.source);
    });
  }

  select(selected: TableRef | undefined): void {
    this.#set({ selected });
  }

  report(trouble: Trouble | undefined): void {
    this.#set({ trouble });
  }

  get #version(): Version & { at: Position } {
    const { source, typed, snapshot } = this.#state;
    return { source, typed, at: snapshot.position };
  }

  async #loadDocument(document: JsonObject, lane?: string, at?: Position): Promise<boolean> {
    const { source, typed } = this.#state;
    if (typed) {
      const problem = plainProblem("The scenario’s text has an error.", "Mend it under Edit, or undo it, first.");
      this.report({ problem, source: { ...typed.source, edited: true } });
      return false;
    }
    const { revised } = await import("../edit/revise.ts");
    return this.#load({ ...withText(source, revised(source, document)), lane }, at);
  }

  /** If it fails, what is open stays open. */
  async #load(
    wanted: Source,
    at?: Position | Place,
    undoing: "remembered" | "unremembered" = "remembered",
    alongside?: (opened: Opened) => Partial<WalkState>,
  ): Promise<boolean> {
    const [source, before] = [wanted.id ? wanted : { ...wanted, id: newId() }, this.#version];
    const { value, problem } = await this.#cores.open(source, at);
    if (!value) {
      this.#set({ trouble: problem && { problem, source }, progress: undefined });
      return false;
    }
    const isOther = source.id !== before.source.id || source.text !== before.source.text;
    if (isOther && undoing === "remembered") this.#history.remember(before);
    const typed = isOther && this.#state.typed === before.typed ? undefined : this.#state.typed;
    this.#anchor = undefined;
    this.#set({ ...value, ...settled, source, typed, ...alongside?.(value) });
    return true;
  }

  #judge(text: Source): void {
    // The last problem stays until the next is known, so that it does not flicker.
    this.#set({ typed: { source: text, problem: this.#state.typed?.problem }, trouble: undefined });
    if (this.#state.progress) this.cancel();
    const isLatest = (): boolean => this.#state.typed?.source === text;
    this.#inTurn(async ({ source: shown, overview, snapshot }) => {
      if (!isLatest()) return;
      this.#anchor ??= snapshot.position;
      const lane = text.id === shown.id && shown.lane !== undefined ? overview : undefined;
      const { value, problem } = await this.#cores.openLike(text, lane, this.#anchor);
      const refused = { source: text, problem: problem ?? plainProblem("It was stopped.", "Change it, or undo.") };
      const shows = value && { ...value, ...settled, source: { ...text, lane: lane && value.overview.lane.label } };
      this.#set({ ...shows, ...(isLatest() && { typed: value ? undefined : refused }), progress: undefined });
    });
  }

  #arrive({ value, problem }: Answer<Snapshot>): void {
    const { snapshot, source } = this.#state;
    this.#anchor = undefined;
    this.#set({ ...settled, snapshot: value ?? snapshot, trouble: problem && { problem, source } });
  }

  #inTurn<T>(task: (state: WalkState) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => task(this.#state));
    this.#queue = result.catch((error) => {
      const problem = { ...problemOf(error), hint: "Save your work, and reload the page." };
      this.#set({ trouble: { problem, source: this.#state.source }, progress: undefined });
    });
    return result;
  }

  #set(change: Partial<WalkState>): void {
    this.#untouched = false;
    this.#state = { ...this.#state, ...change, ...this.#history.possible };
    for (const listener of this.#listeners) listener();
  }
}
