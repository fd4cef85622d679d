// Undo and redo.

import { create } from "zustand";
import type { Position } from "../../lib/engine/generated.ts";
import type { Version } from "../../lib/scenario/source.ts";
import { useSession } from "./session.ts";

export type UndoEntry = Version & { at: Position };

const mostEntries = 200;
const burstMilliseconds = 1500;

export const useHistory = create<{ past: UndoEntry[]; future: UndoEntry[] }>(() => ({ past: [], future: [] }));

let latestBurst: { name?: string; time: number } = { time: 0 };

export function presentEntry(): UndoEntry {
  const { source, typed, snapshot } = useSession.getState();
  return { source, typed, at: snapshot.position };
}

/** Changes in one `burst`, such as the letters of a word, are undone together. */
export function remember(before: UndoEntry, burst?: string): void {
  const continues =
    burst !== undefined && burst === latestBurst.name && Date.now() - latestBurst.time < burstMilliseconds;
  useHistory.setState(({ past }) => ({
    past: continues ? past : [...past.slice(1 - mostEntries), before],
    future: [],
  }));
  latestBurst = { name: burst, time: Date.now() };
}

/** Takes the entry to go to, and keeps the present one for the other direction. */
export function takeEntry(direction: "undo" | "redo"): UndoEntry | undefined {
  const [from, to] = direction === "undo" ? (["past", "future"] as const) : (["future", "past"] as const);
  const { [from]: source, [to]: target } = useHistory.getState();
  if (source.length > 0) useHistory.setState({ [from]: source.slice(0, -1), [to]: [...target, presentEntry()] });
  latestBurst = { time: 0 };
  return source.at(-1);
}
