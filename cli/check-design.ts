import { checkDesign } from "../lib/designs/check.ts";
import { refuse } from "../lib/engine/errors.ts";
import type { JsonValue, LaneOutline } from "../lib/engine/generated.ts";
import { objectIn } from "../lib/engine/json.ts";
import { counted } from "../lib/engine/quantities.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { TraceStore } from "../lib/engine/trace-store.ts";
import { laneIn } from "../lib/scenario/lane-items.ts";
import { scriptScheme } from "../lib/scenario/scripts.ts";
import { besideScenario, readText } from "./files.ts";
import { failWith, print, Status } from "./output.ts";
import { reporting } from "./scenario-file.ts";
import { sourceIn } from "./source-file.ts";

/** A counterexample goes to standard output, so that it can be saved and opened. */
export async function checkDesigns(file: string): Promise<void> {
  await reporting(file, async (progress) => {
    const scenario = await new TraceStore().open(await readText(file), [], besideScenario(file));
    const [, lanes]: [JsonValue, LaneOutline[]] = JSON.parse(scenario.outline());
    scenario.free();
    // This has the scripts that are files written into it.
    const document = objectIn(treeOf((await sourceIn(file)).text)?.value);
    const labels = lanes.flatMap(([label, scheme]) => (scheme === scriptScheme ? [label] : []));
    if (labels.length === 0)
      refuse("No scheme of this scenario is a script.", 'Add { "scheme": "script", "file": "design.rhai" }.');
    for (const label of labels) {
      const lane = laneIn(document, lanes, [label, scriptScheme]);
      progress.subject = label;
      const { programs, counterexample } = await checkDesign({ lane, machine: document.machine }, progress.pace);
      progress.clear();
      const verdict = counterexample
        ? `FAIL  ${label}: ${counterexample.sentence}`
        : `ok    ${label} (${counted(programs, "random program")})`;
      await print([verdict], process.stderr);
      if (!counterexample) continue;
      await print(counterexample.text.split("\n"));
      return failWith(Status.expectationFailed);
    }
  });
}
