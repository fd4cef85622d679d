import { extent, mean } from "d3-array";
import type { Chart, Figure } from "../charts/chart.ts";
import { flipsIn, flipText, remarkOn } from "../scenario/sweep-findings.ts";
import { type CounterName, unitOf } from "./lane-charts.ts";
import type { Answers, Sweep } from "./plan.ts";

/** The mean of one count for each seed. None until all of them are known. */
export function overSeeds(counts: (number | undefined)[]): Figure | undefined {
  if (counts.includes(undefined)) return undefined;
  const [least = 0, most = 0] = extent(counts as number[]);
  return { value: mean(counts) ?? 0, ...(counts.length > 1 && { spread: [least, most] }) };
}

/** A point is a whole run, or the mean of one for each seed. With it come sentences on what it shows. */
export function sweepChart(
  { key, values, only, jobs }: Sweep,
  name: CounterName,
  answerFor: Answers,
  open?: (value: string, lane: string) => void,
): [Chart, findings: string[]] {
  const answers = jobs.map((lanes) => lanes.map((seeds) => seeds.map(answerFor)));
  const series = (jobs[0] ?? []).map(([{ lane: label } = { lane: "" }], number) => {
    const figures = answers.map((lanes) =>
      overSeeds((lanes[number] ?? []).map((answer) => answer?.value?.counters[name])),
    );
    const points = figures.flatMap((figure, x) =>
      figure ? [{ ...figure, x, onPress: open && (() => open(values[x] ?? "", label)) }] : [],
    );
    return { label, number, counts: figures.map((figure) => figure?.value), points };
  });
  const flips = flipsIn(values, series);
  const refusals = answers.flatMap((lanes, x) => {
    const diagnostic = lanes.flat().find((answer) => answer?.diagnostic)?.diagnostic;
    return diagnostic ? [`At ${values[x]}: ${diagnostic.message} ${diagnostic.hint}`] : [];
  });
  const remarks = series.flatMap(({ label, number }) => {
    const runs = answers.flatMap((lanes) => lanes[number]?.[0]?.value ?? []);
    return ((!only || only === label) && runs.length === values.length && remarkOn(key, label, runs)) || [];
  });
  const isSteady = flips.length === 0 && answers.flat(2).every((answer) => answer?.value);
  const seeds = jobs[0]?.[0]?.length ?? 1;
  const chart: Chart = {
    kind: "lines",
    title: `Sweep of ${key}${only ? `, under ${only} alone` : ""}`,
    series,
    xTitle: key,
    yTitle: unitOf(name) + (seeds > 1 ? `: the mean and the range of ${seeds} seeds` : ""),
    xEnd: values.length - 1,
    categories: values,
    marks: [...new Map(flips.map(({ from, to }): [number, number] => [values.indexOf(from), values.indexOf(to)]))],
    mayBeLog: true,
  };
  return [
    chart,
    [...refusals, ...flips.map(flipText), ...(isSteady ? ["Nowhere: it is the same at every value."] : []), ...remarks],
  ];
}
