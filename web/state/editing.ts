// Changing the open scenario. Each change is one to its text, which is what makes undo and saving work.

import { plainDiagnostic } from "../../lib/engine/errors.ts";
import type { Overview, Position, Snapshot, Word } from "../../lib/engine/generated.ts";
import { newId } from "../../lib/engine/ids.ts";
import type { JsonObject } from "../../lib/engine/json.ts";
import type { Experiment } from "../../lib/scenario/experiments.ts";
import { firstDifference, flip } from "../../lib/scenario/experiments.ts";
import { patched } from "../../lib/scenario/patch.ts";
import { asOwn } from "../../lib/scenario/revise.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { withText, writtenIn } from "../../lib/scenario/source.ts";
import { presentEntry, remember, takeEntry } from "./history.ts";
import { load, loadTyped } from "./loading.ts";
import { reportFailure, useSession } from "./session.ts";
import { arrive } from "./stepping.ts";
import { useWalkScreen } from "./walk.ts";
import { cancelRun, seek, withEngine } from "./walk-engine.ts";

/** Takes new text at once, right or wrong. */
export function typeText(text: string, burst?: string, at?: Position): void {
  const written = writtenIn(useSession.getState());
  if (text === written.text) return;
  remember(presentEntry(), burst);
  loadTyped(withText(written, text), at);
}

/** Gives up a text that has an error. Undo brings it back. */
export function returnToLastGood(): void {
  remember(presentEntry());
  useSession.setState({ typed: undefined });
}

/** Takes a refused file as text to be mended. */
export function mend(source: Source): void {
  remember(presentEntry());
  loadTyped({ ...source, id: newId() });
}

/** Changes the scenario, and opens a lane of it at its start. */
export function rewrite(document: JsonObject, lane?: string): Promise<boolean> {
  return withEngine(() => loadDocument(document, lane));
}

/** Changes the machine or the options, and stays at the same step. */
export function editScenario(change: (overview: Overview) => JsonObject): Promise<boolean> {
  return experiment((overview, snapshot) => ({ document: change(overview), at: snapshot.position }));
}

export function experiment(plan: (overview: Overview, snapshot: Snapshot) => Experiment): Promise<boolean> {
  return withEngine(({ overview, snapshot }) => {
    const { document, at } = plan(overview, snapshot);
    return loadDocument(document, overview.lane.label, at);
  });
}

/** The entry that is open stays open, so that its bit can be flipped back. */
export function flipBit(word: Word, bit: number): Promise<boolean> {
  return withEngine(async ({ overview, snapshot: before }) => {
    const { selected } = useWalkScreen.getState();
    const { document, at } = flip(word, bit, overview, before);
    if (!(await loadDocument(document, overview.lane.label, at))) return false;
    // If the walk had already passed that entry, it goes back to where the flip first shows.
    const { snapshot } = useSession.getState();
    const event = at.event > 0 ? firstDifference(before, snapshot) : undefined;
    if (event !== undefined) arrive(await seek({ action: snapshot.action, event }));
    useWalkScreen.setState({ notice: "flipped", selected });
    return true;
  });
}

export function travel(direction: "undo" | "redo"): Promise<boolean> {
  if (useSession.getState().progress) cancelRun();
  return withEngine(async () => {
    const entry = takeEntry(direction);
    if (!entry) return;
    await load(entry.source, {
      at: entry.at,
      unremembered: true,
      onOpened: () => useSession.setState({ typed: entry.typed }),
    });
    if (entry.typed) loadTyped(entry.typed.source);
  });
}

async function loadDocument(document: JsonObject, lane?: string, at?: Position): Promise<boolean> {
  const { source, typed } = useSession.getState();
  if (typed) {
    const diagnostic = plainDiagnostic("The scenario’s text has an error.", "Mend it under Edit, or undo it, first.");
    reportFailure({ diagnostic, source: { ...typed.source, edited: true } });
    return false;
  }
  return load({ ...withText(source, patched(source.text, asOwn(source, document))), lane }, { at });
}
