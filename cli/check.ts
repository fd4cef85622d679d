import { checkStops } from "../lib/course/soundness.ts";
import { listIn, objectIn } from "../lib/engine/json.ts";
import { counted } from "../lib/engine/quantities.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { openWalkthrough } from "../lib/slides/walkthrough.ts";
import { readText } from "./files.ts";
import { failWith, print, report, Status } from "./output.ts";
import { reporting, runFile } from "./scenario-file.ts";
import { snapshotCache, sourceIn } from "./source-file.ts";

/** Whether the page and `export` can show them. */
async function hasSoundStops(file: string): Promise<boolean> {
  if (listIn(objectIn(treeOf(await readText(file))?.value).stops).length === 0) return true;
  return Boolean(
    await reporting(file, async () => {
      const source = await sourceIn(file);
      await openWalkthrough(snapshotCache(), source, { view: { screen: "Walk" } });
      await checkStops(snapshotCache(), source);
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
