import { basename } from "node:path";
import { treeOf } from "../web/edit/jsonc.ts";
import { attach, baseName } from "../web/engine/attachments.ts";
import { Framer } from "../web/engine/framer.ts";
import { tracesIn } from "../web/engine/json.ts";
import { type Choice, openWalkthrough, type Walkthrough } from "../web/walkthrough/walkthrough.ts";
import { besideScenario, readText } from "./files.ts";

let framer: Framer | undefined;

export async function walkthroughIn(file: string, choice: Choice): Promise<Walkthrough> {
  const [text, find, traces] = [await readText(file), besideScenario(file), [] as File[]];
  for (const path of tracesIn(treeOf(text)?.value)) traces.push(new File([(await find(path)) ?? ""], baseName(path)));
  framer ??= new Framer();
  return openWalkthrough(framer, { name: basename(file), text, attachments: attach(traces) }, choice);
}
