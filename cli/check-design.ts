import { checkDesign } from "../lib/designs/check.ts";
import { refuse } from "../lib/engine/errors.ts";
import { listIn, objectIn } from "../lib/engine/json.ts";
import { counted } from "../lib/engine/quantities.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { TraceStore } from "../lib/engine/trace-store.ts";
import { labelsIn } from "../lib/scenario/revise.ts";
import { scriptScheme } from "../lib/scenario/scripts.ts";
import { besideScenario, readText } from "./files.ts";
import { failWith, print, Status } from "./output.ts";
import { reporting } from "./scenario-file.ts";
import { sourceIn } from "./source-file.ts";

/** A counterexample goes to standard output, so that it can be saved and opened. */
export async function checkDesigns(file: string): Promise<void> {
  await reporting(file, async (progress) => {
    // For its errors, at their places in the files.
    (await new TraceStore().open(await readText(file), [], besideScenario(file))).free();
    const document = objectIn(treeOf((await sourceIn(file)).text)?.value);
    const lanes = listIn(document.schemes).map((lane) =>
      typeof lane === "string" ? { scheme: lane } : objectIn(lane),
    );
    if (!lanes.some(({ scheme }) => scheme === scriptScheme))
      refuse("No scheme of this scenario is a script.", 'Add { "scheme": "script", "file": "design.rhai" }.');
    for (const [index, lane] of lanes.entries()) {
      if (lane.scheme !== scriptScheme) continue;
      progress.subject = labelsIn(document)[index] ?? scriptScheme;
      const { programs, counterexample } = await checkDesign({ lane, machine: document.machine }, progress.pace);
      progress.clear();
      console.error(
        counterexample
          ? `FAIL  ${progress.subject}: ${counterexample.sentence}`
          : `ok    ${progress.subject} (${counted(programs, "random program")})`,
      );
      if (!counterexample) continue;
      await print([counterexample.text]);
      return failWith(Status.expectationFailed);
    }
  });
}
