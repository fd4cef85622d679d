// A scenario as it is stored. Its text goes wherever its holder does, and its files go into IndexedDB.

import { createStore, delMany, entries, get, set, type UseStore } from "idb-keyval";
import type { Attachments } from "../../lib/engine/attachments.ts";
import type { Origin, Source, Version } from "../../lib/scenario/source.ts";

export interface StoredSource extends Omit<Source, "attachments" | "origin" | "swept"> {
  /** The id of its attachments. */
  files?: string;
  origin?: Omit<Origin, "file">;
  swept?: { part: string; base: StoredVersion };
}

export interface StoredVersion {
  source: StoredSource;
  typed?: { source: StoredSource };
}

interface StoredFiles {
  files: Attachments["files"];
  /** In milliseconds since 1970. */
  saved: number;
}

const mostBytes = 256 * 2 ** 20;
/** Files that no draft names are kept this long, for a reload or Back. */
const graceMilliseconds = 24 * 3600 * 1000;
let database: UseStore | undefined;
const known = new Map<string, Attachments>();

export function storedSource({ attachments, origin, swept, ...source }: Source): StoredSource {
  return {
    ...source,
    files: attachments?.id,
    origin: origin && withoutFile(origin),
    swept: swept && { ...swept, base: storedVersion(swept.base) },
  };
}

function withoutFile({ file: _, ...rest }: Origin): StoredSource["origin"] {
  return rest;
}

export function storedVersion({ source, typed }: Version): StoredVersion {
  return { source: storedSource(source), typed: typed && { source: storedSource(typed.source) } };
}

/** Files that could not be kept are left out. The core then asks for them. */
export async function revivedSource({ files, origin, swept, ...source }: StoredSource): Promise<Source> {
  const attachments = files === undefined ? undefined : await filesOf(files);
  const file = attachments?.files.get(source.name);
  return {
    ...source,
    attachments,
    origin: origin && file instanceof File ? { ...origin, file } : undefined,
    swept: swept && { ...swept, base: await revivedVersion(swept.base) },
  };
}

export async function revivedVersion({ source, typed }: StoredVersion): Promise<Version> {
  return { source: await revivedSource(source), typed: typed && { source: await revivedSource(typed.source) } };
}

/** IndexedDB may be refused, full or missing, none of which should stop the page. */
async function quietly<T>(task: (store: UseStore) => Promise<T>): Promise<T | undefined> {
  try {
    database ??= createStore("pagewalk", "files");
    return await task(database);
  } catch {
    return undefined;
  }
}

async function filesOf(id: string): Promise<Attachments | undefined> {
  const stored = known.has(id) ? undefined : await quietly((store) => get<StoredFiles>(id, store));
  if (stored) known.set(id, { id, files: stored.files });
  return known.get(id);
}

export function storeFiles(attachments: Attachments): void {
  const { id, files } = attachments;
  if (known.has(id)) return;
  known.set(id, attachments);
  const bytes = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  if (bytes <= mostBytes) quietly((store) => set(id, { files, saved: Date.now() } satisfies StoredFiles, store));
}

export function deleteFilesExcept(ids: (string | undefined)[]): void {
  const isSpent = ([key, { saved }]: [string, StoredFiles]): boolean =>
    !ids.includes(key) && Date.now() - saved > graceMilliseconds;
  quietly(async (store) =>
    delMany(
      (await entries<string, StoredFiles>(store)).filter(isSpent).map(([key]) => key),
      store,
    ),
  );
}
