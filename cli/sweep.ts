import { spreadText } from "../lib/charts/chart.ts";
import { listSchemes } from "../lib/engine/core.ts";
import { InputError } from "../lib/engine/errors.ts";
import type { Counters, LaneOutline } from "../lib/engine/generated.ts";
import { numberOrText, objectIn } from "../lib/engine/json.ts";
import { csvOf, jsonOf, type Result, type SweepPoint, sweepRows } from "../lib/engine/results.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { TraceStore } from "../lib/engine/trace-store.ts";
import { laneCalled, reseeded, seedCountIn } from "../lib/lab/plan.ts";
import { overSeeds } from "../lib/lab/sweep-chart.ts";
import { type Outline, varied } from "../lib/scenario/sweep.ts";
import { flipsIn, flipText, remarkOn } from "../lib/scenario/sweep-findings.ts";
import { valuesIn } from "../lib/scenario/sweep-values.ts";
import { besideScenario, readText } from "./files.ts";
import { columns, print } from "./output.ts";
import type { ProgressLine } from "./progress.ts";
import { reporting, reportRefusal } from "./scenario-file.ts";

interface Flags {
  key: string;
  values: string;
  counter: keyof Counters;
  scheme?: string[];
  only?: string;
  seeds?: string;
  json?: boolean;
  csv?: boolean;
}

export async function sweep(file: string, flags: Flags): Promise<void> {
  const { key, counter } = flags;
  const points = await reporting(file, (progress) => runPoints(file, flags, progress));
  // A value that every lane refuses is a slip in the command.
  if (!points || points.some(({ results }) => results.length === 0)) return;
  const labels = [...new Set(points.flatMap(({ results }) => results.map(({ label }) => label)))];
  const runsOf = ({ results, repeats = [] }: SweepPoint, label: string): (Result | undefined)[] =>
    [results, ...repeats].map((lanes) => lanes.find((result) => result.label === label));
  const series = labels.map((label) => {
    const figures = points.map((point) => overSeeds(runsOf(point, label).map((run) => run?.counters[counter])));
    return { label, figures, counts: figures.map((figure) => figure?.value) };
  });
  const flips = flipsIn(
    points.map(({ value }) => String(value)),
    series,
  );
  if (flags.json || flags.csv) {
    process.stdout.write(flags.json ? jsonOf({ key, points, counter, flips }) : csvOf(sweepRows(key, points)));
    return;
  }
  const rows = points.map(({ value }, x) => [
    String(value),
    ...series.map(({ figures }) => (figures[x] ? spreadText(figures[x]) : "refused")),
  ]);
  const isVaried = (label: string): boolean => !flags.only || flags.only.toLowerCase() === label.toLowerCase();
  await print([
    counter === "cycles" ? "cycles (model)" : counter,
    ...columns([[key, ...labels], ...rows]),
    "",
    ...(flips.length > 0 ? flips.map(flipText) : ["The ranking is the same at every value."]),
    ...labels.filter(isVaried).flatMap(
      (label) =>
        remarkOn(
          key,
          label,
          points.flatMap((point) => runsOf(point, label)[0] ?? []),
        ) ?? [],
    ),
  ]);
}

async function runPoints(
  file: string,
  { key, values, scheme = [], ...flags }: Flags,
  progress: ProgressLine,
): Promise<SweepPoint[]> {
  const [text, schemes, all] = [await readText(file), listSchemes(), valuesIn(values)];
  const shared = { traceStore: new TraceStore(), find: besideScenario(file), pace: progress.pace };
  const outlineFor = async (lanes: string[]): Promise<Outline> => {
    const scenario = await shared.traceStore.open(text, lanes, shared.find, shared.pace);
    const [document, outlined] = JSON.parse(scenario.outline());
    scenario.free();
    return { document, lanes: outlined };
  };
  const [listed, { lanes: chosen }] = [await outlineFor([]), await outlineFor(scheme)];
  const only = flags.only && laneCalled(flags.only, chosen);
  const [swept, seeds] = [chosen.filter(([label]) => !only || label === only), seedCountIn(flags.seeds)];
  // A lane that the key does not touch is run only once, and a refusal is told once.
  const [known, told] = [new Map<string, Result[]>(), new Set<string>()];
  const run = async (lane: LaneOutline, value: string | number, further: number): Promise<Result[]> => {
    const document = swept.includes(lane)
      ? varied(listed, lane, key, value, schemes, swept)
      : objectIn(listed.document);
    const variant = JSON.stringify(reseeded(document, further));
    progress.subject = `${key} = ${value}, ${lane[0]}`;
    try {
      const results =
        known.get(lane[0] + variant) ??
        (await runScenario(variant, { ...shared, lanes: [lane[0]] })).map(({ mismatches: _, ...result }) => result);
      known.set(lane[0] + variant, results);
      return results;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The varied scenario is no file, so its lines mean nothing.
      const diagnostic = { ...error.diagnostic, path: `${key} = ${value}`, line: null };
      if (!told.has(diagnostic.message)) await reportRefusal(file, diagnostic);
      told.add(diagnostic.message);
      return [];
    }
  };
  const points: SweepPoint[] = [];
  for (const value of all.map(numberOrText)) {
    const bySeed = Array.from({ length: seeds }, (): Result[] => []);
    for (const [further, results] of bySeed.entries())
      for (const lane of chosen) results.push(...(await run(lane, value, further)));
    const [results = [], ...repeats] = bySeed;
    points.push({ value, results, ...(seeds > 1 && { repeats }) });
    if (results.length === 0) break;
  }
  return points;
}
