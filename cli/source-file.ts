import { basename } from "node:path";
import { attach, attachmentName } from "../lib/engine/attachments.ts";
import { tracesIn } from "../lib/engine/json.ts";
import { SnapshotCache } from "../lib/engine/snapshot-cache.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import type { Source } from "../lib/scenario/source.ts";
import { besideScenario, readText } from "./files.ts";

let snapshots: SnapshotCache | undefined;

/** Made at its first use, since the core is not loaded when this module is. */
export function snapshotCache(): SnapshotCache {
  snapshots ??= new SnapshotCache();
  return snapshots;
}

/** A scenario with its traces, as the page would hold it. */
export async function sourceIn(file: string): Promise<Source> {
  const [text, find, traces] = [await readText(file), besideScenario(file), [] as File[]];
  const paths = tracesIn(treeOf(text)?.value);
  for (const path of paths) traces.push(new File([(await find(path)) ?? ""], attachmentName(path, paths)));
  return { name: basename(file), text, attachments: attach(traces) };
}
