import { resolve } from "node:path";
import { ask, call } from "../lib/engine/core.ts";
import { InputError, refuse } from "../lib/engine/errors.ts";
import type { TraceSummary } from "../lib/engine/generated.ts";
import type { Pace } from "../lib/engine/pace.ts";
import { type Finder, TraceStore } from "../lib/engine/trace-store.ts";
import { convert } from "../lib/scenario/import/convert.ts";
import { type Corrections, describeTrace, isBareNumbers, kindNames } from "../lib/scenario/import/kinds.ts";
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
    const isOwn = error instanceof InputError && kind !== "scenario" && error.diagnostic.file === undefined;
    throw isOwn ? new InputError({ ...error.diagnostic, path: "", line: null }) : error;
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
  const traceStore = new TraceStore();
  const scenario = await traceStore.open(text, [], find, pace).finally(() => traceStore.free());
  try {
    call(() => scenario.run(0)).free();
    return ask<TraceSummary[]>(() => scenario.traces())[0];
  } finally {
    scenario.free();
  }
}
