import { resolve } from "node:path";
import { ask } from "../lib/engine/core.ts";
import { InputError, refuse } from "../lib/engine/errors.ts";
import type { Base, TraceSummary } from "../lib/engine/generated.ts";
import type { Pace } from "../lib/engine/pace.ts";
import { withFirstLane } from "../lib/engine/runs.ts";
import { type Finder, TraceStore } from "../lib/engine/trace-store.ts";
import { convert, kindOf } from "../lib/scenario/import/convert.ts";
import { ImageImporter, shareable } from "../lib/scenario/import/images/importer.ts";
import { type Corrections, describeTrace, isBareNumbers, kindNames } from "../lib/scenario/import/kinds.ts";
import { besideScenario, openFile, readText, readWhole } from "./files.ts";
import { print } from "./output.ts";
import { reporting } from "./scenario-file.ts";
import { sourceOf } from "./source-file.ts";

interface Flags extends Omit<Corrections, "base" | "start" | "allRoots"> {
  /** A trace's radix, or a raw image's first address. */
  base?: string;
  roots?: boolean;
  excerpt?: boolean;
}

export async function importFile(path: string, { base, roots, registers, excerpt, ...flags }: Flags): Promise<void> {
  const imported = await reporting(path, async ({ pace }) => {
    const corrections: Corrections = {
      ...flags,
      ...(base && (/^(hex|decimal|binary)$/.test(base) ? { base: base as Base } : { start: base })),
      allRoots: roots,
      registers: registers === undefined ? undefined : await readText(registers),
    };
    const whole = await scenarioFrom(path, corrections, pace);
    if (!excerpt) return whole;
    return { ...whole, text: (await shareable(await sourceOf(whole.text, path), new ImageImporter())).text };
  });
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
  const images = new ImageImporter();
  images.watch(pace);
  if (isPiped && (corrections.as ?? (await kindOf("", file))) === "image")
    refuse("This seems to be a memory image, which is read in place.", "Save it, and import the file.");
  const {
    text,
    kind,
    found,
    notes = [],
    roots = [],
  } = await convert(isPiped ? "standard input" : resolve(path), file, corrections, images);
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
    ...notes,
    roots.length > 1 &&
      `For another root, add --root with one of: ${roots
        .slice(1)
        .map(({ label }) => label)
        .join("; ")}.`,
    kind === "image" && !corrections.allRoots && "To list every page that looks like a root, add --roots.",
    trace &&
      isBareNumbers(trace) &&
      !corrections.unit &&
      (trace.unit === 1 ? "If they are page numbers, add --unit 4KiB." : "If they are byte addresses, add --unit 1."),
    trace?.dialect === "reference-string" &&
      !corrections.frames &&
      "To see pages replaced, add --frames 3 --replacement LRU.",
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
  return withFirstLane(scenario, () => ask<TraceSummary[]>(() => scenario.traces())[0]);
}
