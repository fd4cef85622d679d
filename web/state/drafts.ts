// Drafts in the browser's storage, one key each, so that no tab writes over another's.
import { newId, type Source, type Version, writtenIn } from "../../lib/scenario/source.ts";

const prefix = "pagewalk.draft.";

/** As it is stored, which later releases must still read. */
interface Stored {
  version: 1;
  name: string;
  title: string | null;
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
export function resumeDraft({ id, text, edited }: Source): void {
  const draft = edited && listDrafts().find((draft) => draft.text === text);
  if (draft) slots.set(id, draft);
}

export function reopened(draft: Draft): Version {
  const source = { id: newId(), name: draft.name, text: draft.text, edited: true };
  slots.set(source.id, draft);
  return draft.lastGood === undefined ? { source } : { source: { ...source, text: draft.lastGood }, typed: { source } };
}

/** It throws if storage is refused or full. */
export function saveDraft(version: Version, title: string | null): void {
  const { id, name, text } = writtenIn(version);
  const slot = slots.get(id);
  const held = slot && read(slot.key);
  // If another tab has written there, the two go their own ways.
  const key = slot && (!held || held.text === slot.text) ? slot.key : prefix + newId();
  const lastGood = version.typed && version.source.text;
  if (held?.key === key && held.text === text && held.lastGood === lastGood) return;
  const stored: Stored = { version: 1, name, title, text, lastGood, saved: Date.now() };
  localStorage.setItem(key, JSON.stringify(stored));
  slots.set(id, { key, text });
}
