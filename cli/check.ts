import { treeOf } from "../web/edit/jsonc.ts";
import { objectIn } from "../web/engine/json.ts";
import { counted } from "../web/narration/notation.ts";
import { framesOf } from "../web/walkthrough/walkthrough.ts";
import { readText } from "./files.ts";
import { failWith, print, report, Status } from "./output.ts";
import { reporting, runFile } from "./scenario-file.ts";
import { walkthroughIn } from "./walkthrough-file.ts";

async function hasSoundStops(file: string): Promise<boolean> {
  if (!objectIn(treeOf(await readText(file))?.value).stops) return true;
  const frames = reporting(file, async () => framesOf(await walkthroughIn(file, { view: { screen: "Walk" } })));
  return (await frames) !== undefined;
}

export async function check(files: string[]): Promise<void> {
  for (const file of files) {
    const results = await runFile(file);
    const mismatches = results?.flatMap((result) => result.mismatches) ?? [];
    for (const mismatch of mismatches) await report(file, "error", mismatch);
    if (mismatches.length > 0) failWith(Status.expectationFailed);
    const passed = results && (await hasSoundStops(file)) && mismatches.length === 0;
    await print([passed ? `ok    ${file} (${counted(results.length, "scheme")})` : `FAIL  ${file}`]);
  }
}
