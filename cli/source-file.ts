import { basename } from "node:path";
import { attach, attachmentName } from "../lib/engine/attachments.ts";
import { filesIn } from "../lib/engine/json.ts";
import { SnapshotCache } from "../lib/engine/snapshot-cache.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { withScriptsInside } from "../lib/scenario/scripts.ts";
import type { Source } from "../lib/scenario/source.ts";
import { besideScenario, readText } from "./files.ts";

let snapshots: SnapshotCache | undefined;

/** Made at its first use, since the core is not loaded when this module is. */
export function snapshotCache(): SnapshotCache {
  snapshots ??= new SnapshotCache();
  return snapshots;
}

/** A scenario with its files, as the page would hold it. */
export async function sourceIn(file: string): Promise<Source> {
  return withScriptsInside(await sourceOf(await readText(file), file));
}

/** The same, for a `text` that stands where `file` does. */
export async function sourceOf(text: string, file: string): Promise<Source> {
  const [find, files] = [besideScenario(file), [] as File[]];
  const paths = filesIn(treeOf(text)?.value);
  for (const path of paths) files.push((await find(path)).renamed(attachmentName(path, paths)));
  return { name: basename(file), text, attachments: attach(files) };
}
