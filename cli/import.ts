import { resolve } from "node:path";
import { ask, call } from "../web/engine/core.ts";
import type { TraceSummary } from "../web/engine/generated.ts";
import type { Pace } from "../web/engine/pace.ts";
import { Refused, refuse } from "../web/engine/problems.ts";
import { type Finder, Shelf } from "../web/engine/shelf.ts";
import { convert } from "../web/import/convert.ts";
import { type Corrections, describeTrace, isBareNumbers, kindNames } from "../web/import/kinds.ts";
import { besideScenario, openFile, readWhole } from "./files.ts";
import { print } from "./output.ts";
import { reporting } from "./scenario-file.ts";

export async function importFile(path: string, corrections: Corrections): Promise<void> {
  const imported = await reporting(path, ({ pace }) => scenarioFrom(path, corrections, pace));
  if (!imported) return;
  await print(imported.notes, process.stderr);
  process.stdout.write(`${imported.text}\n`);
}

async function scenarioFrom(
  path: string,
  corrections: Corrections,
  pace: Pace,
): Promise<{ text: string; notes: string[] }> {
  const isPiped = path === "-";
  const file = await (isPiped ? readWhole(path) : openFile(path));
  // Nobody knows where the scenario will be saved, so it names a trace by its full path.
  const { text, kind, found } = await convert(isPiped ? "standard input" : resolve(path), file, corrections);
  if (isPiped && !kind)
    refuse("This seems to be a trace, which a scenario must name by its file.", "Save it, and import the file.");
  const trace = await tryOut(text, kind === "scenario" ? besideScenario(path) : () => file, pace).catch((error) => {
    // The scenario's own lines are none that the person has seen.
    const isOwn = error instanceof Refused && kind !== "scenario" && error.problem.file === undefined;
    throw isOwn ? new Refused({ ...error.problem, path: "", line: null }) : error;
  });
  if (kind === "scenario") return { text, notes: [`Read ${path} as ${kindNames.scenario}.`] };
  if (trace?.accesses === 0 && !corrections.fetches) return scenarioFrom(path, { ...corrections, fetches: true }, pace);
  const offers = [
    trace &&
      isBareNumbers(trace) &&
      !corrections.unit &&
      (trace.unit === 1 ? "If they are page numbers, add --unit 4KiB." : "If they are byte addresses, add --unit 1."),
    trace?.columnsAreGuess && "If the address is in another column, name them all, as in --columns address,kind,other.",
    trace?.baseIsGuess && `For the other base, add --base ${trace.base === "hex" ? "decimal" : "hex"}.`,
    Boolean(trace?.fetchesLeftOut) && "To replay fetches too, add --fetches.",
  ];
  const taken = trace ? describeTrace(trace) : [kind && kindNames[kind], found].filter(Boolean).join(": ");
  return { text, notes: [`Read ${path} as ${taken}.`, ...offers.filter((offer) => typeof offer === "string")] };
}

/** Sets the scenario up, so that one that is printed does run. */
async function tryOut(text: string, find: Finder, pace: Pace): Promise<TraceSummary | undefined> {
  const shelf = new Shelf();
  const scenario = await shelf.open(text, [], find, pace).finally(() => shelf.free());
  try {
    call(() => scenario.run(0)).free();
    return ask<TraceSummary[]>(() => scenario.traces())[0];
  } finally {
    scenario.free();
  }
}
