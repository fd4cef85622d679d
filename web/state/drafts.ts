// Drafts in the browser's storage, one key each, so that no tab writes over another's.

import { create } from "zustand";
import type { Overview } from "../../lib/engine/generated.ts";
import { newId } from "../../lib/engine/ids.ts";
import { filesIn } from "../../lib/engine/json.ts";
import { counted, shortened } from "../../lib/engine/quantities.ts";
import { operationLabel, programOf } from "../../lib/scenario/documents.ts";
import { type Source, type Version, writtenIn } from "../../lib/scenario/source.ts";
import { useSession } from "./session.ts";
import type { StoredSource } from "./stored-sources.ts";
import { deleteFilesExcept, revivedSource, storedSource, storeFiles } from "./stored-sources.ts";

const prefix = "pagewalk.draft.";

/** As it is stored, which later releases must still read. */
interface Stored extends Pick<StoredSource, "files" | "origin" | "captioned"> {
  version: 1;
  name: string;
  title: string | null;
  /** What tells it from others of that title. */
  summary?: string;
  text: string;
  /** What the picture showed, if the text has an error. */
  lastGood?: string;
  /** In milliseconds since 1970. */
  saved: number;
}

export interface Draft extends Stored {
  key: string;
}

/** For each scenario that this tab has opened, its key and the text that it last saw there. */
const slots = new Map<string | undefined, { key: string; text: string }>();

function read(key: string): Draft | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "");
    return typeof stored.text === "string" && typeof stored.name === "string" ? { ...stored, key } : undefined;
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function listDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.flatMap((key) => read(key) ?? []).sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

export function deleteDraft({ key }: Draft): void {
  localStorage.removeItem(key);
}

/** After a reload, further edits go on in the draft that holds this text. */
export function resumeDraft({ id, text, edited }: Pick<Source, "id" | "text" | "edited">): void {
  const draft = edited && listDrafts().find((draft) => draft.text === text);
  if (draft) slots.set(id, draft);
}

export async function reopened(draft: Draft): Promise<Version> {
  const { name, text, files, origin, captioned, lastGood } = draft;
  const source = await revivedSource({ id: newId(), name, text, files, origin, captioned, edited: true });
  slots.set(source.id, draft);
  return lastGood === undefined ? { source } : { source: { ...source, text: lastGood }, typed: { source } };
}

/** It throws if storage is refused or full. */
function saveDraft(version: Version, overview: Overview): void {
  const { id, name, text, files, origin, captioned } = storedSource(writtenIn(version));
  const slot = slots.get(id);
  const held = slot && read(slot.key);
  // If another tab has written there, the two go their own ways.
  const key = slot && (!held || held.text === slot.text) ? slot.key : prefix + newId();
  const lastGood = version.typed && version.source.text;
  if (held?.key === key && held.text === text && held.lastGood === lastGood) return;
  const stored: Stored = {
    version: 1,
    name,
    title: overview.title,
    summary: summaryOf(overview),
    text,
    lastGood,
    files,
    origin,
    captioned,
    saved: Date.now(),
  };
  localStorage.setItem(key, JSON.stringify(stored));
  slots.set(id, { key, text });
}

function summaryOf(overview: Overview): string {
  const [program, labels] = [programOf(overview), overview.lanes.map(([label]) => label)];
  const ending = program.slice(-1).map((operation) => `, the last “${operationLabel(operation)}”`);
  return `${shortened(labels.join(", "), 40)} · ${counted(program.length, "operation")}${ending.join("")}`;
}

/** Why the latest change could not be saved. */
export const useDraftFailure = create<string | undefined>(() => undefined);

/** Saves each change in the same breath as it is made. */
export function keepDrafts(): void {
  const save = (): void => {
    const state = useSession.getState();
    try {
      if (writtenIn(state).edited) saveDraft(state, state.overview);
      useDraftFailure.setState(undefined, true);
    } catch (error) {
      const isFull = (error as Error).name === "QuotaExceededError";
      useDraftFailure.setState(isFull ? "This browser’s storage is full" : "This browser refuses storage", true);
    }
  };
  useSession.subscribe(({ source, typed, overview }, before) => {
    if (source === before.source && typed === before.typed) return;
    const isFetched = source.url || source.inside;
    if (source.attachments && !isFetched && (source.origin || filesIn(overview.document).length > 0))
      storeFiles(source.attachments);
    save();
  });
  // Another tab may have written over this one's draft, or deleted it on purpose.
  addEventListener("storage", ({ key, newValue }) => key?.startsWith(prefix) && newValue !== null && save());
  deleteFilesExcept(listDrafts().map(({ files }) => files));
}
