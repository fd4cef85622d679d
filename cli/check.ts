import { treeOf } from "../web/edit/jsonc.ts";
import { listIn, objectIn } from "../web/engine/json.ts";
import { checkStops } from "../web/learn/soundness.ts";
import { counted } from "../web/narration/notation.ts";
import { openWalkthrough } from "../web/walkthrough/walkthrough.ts";
import { readText } from "./files.ts";
import { failWith, print, report, Status } from "./output.ts";
import { reporting, runFile } from "./scenario-file.ts";
import { sourceIn, theFramer } from "./source-file.ts";

/** Whether the page and `export` can show them. */
async function hasSoundStops(file: string): Promise<boolean> {
  if (listIn(objectIn(treeOf(await readText(file))?.value).stops).length === 0) return true;
  return Boolean(
    await reporting(file, async () => {
      const source = await sourceIn(file);
      await openWalkthrough(theFramer(), source, { view: { screen: "Walk" } });
      await checkStops(theFramer(), source);
      return true;
    }),
  );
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
