import { basename } from "node:path";
import { treeOf } from "../web/edit/jsonc.ts";
import { attach, attachmentName } from "../web/engine/attachments.ts";
import { Framer } from "../web/engine/framer.ts";
import { tracesIn } from "../web/engine/json.ts";
import type { Source } from "../web/walk/source.ts";
import { besideScenario, readText } from "./files.ts";

let framer: Framer | undefined;

/** Made at its first use, since the core is not loaded when this module is. */
export function theFramer(): Framer {
  framer ??= new Framer();
  return framer;
}

/** A scenario with its traces, as the page would hold it. */
export async function sourceIn(file: string): Promise<Source> {
  const [text, find, traces] = [await readText(file), besideScenario(file), [] as File[]];
  const paths = tracesIn(treeOf(text)?.value);
  for (const path of paths) traces.push(new File([(await find(path)) ?? ""], attachmentName(path, paths)));
  return { name: basename(file), text, attachments: attach(traces) };
}
