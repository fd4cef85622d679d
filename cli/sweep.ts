import { listSchemes } from "../lib/engine/core.ts";
import { InputError } from "../lib/engine/errors.ts";
import type { Counters } from "../lib/engine/generated.ts";
import { numberOrText } from "../lib/engine/json.ts";
import { countText } from "../lib/engine/quantities.ts";
import { csvOf, jsonOf, type Result, type SweepPoint, sweepRows } from "../lib/engine/results.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { TraceStore } from "../lib/engine/trace-store.ts";
import { type Outline, varied } from "../lib/scenario/sweep.ts";
import { flipsIn, flipText, remarkOn } from "../lib/scenario/sweep-findings.ts";
import { valuesIn } from "../lib/scenario/sweep-values.ts";
import { besideScenario, readText } from "./files.ts";
import { columns, print } from "./output.ts";
import type { ProgressLine } from "./progress.ts";
import { reporting } from "./scenario-file.ts";

interface Flags {
  key: string;
  values: string;
  counter: keyof Counters;
  scheme?: string[];
  json?: boolean;
  csv?: boolean;
}

export async function sweep(file: string, flags: Flags): Promise<void> {
  const { key, counter } = flags;
  const points = await reporting(file, (progress) => runPoints(file, flags, progress));
  if (!points) return;
  const series = (points[0]?.results ?? []).map(({ label }, lane) => ({
    label,
    counts: points.map(({ results }) => results[lane]?.counters[counter]),
  }));
  const flips = flipsIn(
    points.map(({ value }) => String(value)),
    series,
  );
  if (flags.json || flags.csv) {
    process.stdout.write(flags.json ? jsonOf({ key, points, counter, flips }) : csvOf(sweepRows(key, points)));
    return;
  }
  const rows = points.map(({ value, results }) => [
    String(value),
    ...results.map(({ counters }) => countText(counters[counter])),
  ]);
  const ending = flips.length > 0 ? flips.map(flipText) : ["The ranking is the same at every value."];
  await print([
    counter === "cycles" ? "cycles (model)" : counter,
    ...columns([[key, ...series.map(({ label }) => label)], ...rows]),
    "",
    ...ending,
    ...series.flatMap(
      ({ label }, lane) =>
        remarkOn(
          key,
          label,
          points.flatMap(({ results }) => results[lane] ?? []),
        ) ?? [],
    ),
  ]);
}

async function runPoints(
  file: string,
  { key, values, scheme = [] }: Flags,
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
  // A lane that the key does not touch is run only once.
  const known = new Map<string, Result>();
  const points: SweepPoint[] = [];
  for (const value of all.map(numberOrText)) {
    const results: Result[] = [];
    for (const lane of chosen) {
      const variant = JSON.stringify(varied(listed, lane, key, value, schemes, chosen));
      progress.subject = `${key} = ${value}, ${lane[0]}`;
      const run = async (): Promise<Result> => {
        const [{ mismatches: _, ...result }] = (await runScenario(variant, { ...shared, lanes: [lane[0]] }).catch(
          atValue(key, value),
        )) as [Result & { mismatches: unknown }];
        return result;
      };
      const result = known.get(lane[0] + variant) ?? (await run());
      known.set(lane[0] + variant, result);
      results.push(result);
    }
    points.push({ value, results });
  }
  return points;
}

/** The varied scenario is no file, so its lines mean nothing. */
function atValue(key: string, value: string | number): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError
      ? new InputError({ ...error.diagnostic, path: `${key} = ${value}`, line: null })
      : error;
  };
}
