// Charts of the scenario's own program: counters at the end, rates along the way, and one lane's walks.

import { max, pairs, range, sum } from "d3-array";
import type { Chart, Point } from "../charts/chart.ts";
import { figureText } from "../charts/parts.tsx";
import type { Counters, SiteCount } from "../engine/generated.ts";
import type { StepQuery } from "../engine/session.ts";
import { isPhysical } from "../text/notation.ts";
import { counterTerms } from "../text/terms.ts";
import { causeBars, causes, cyclesUnit } from "./causes.ts";
import type { Job, SampledLane } from "./plan.ts";

export type CounterName = keyof Counters;

/** Opens a run: at an action, by default its last, or at the first step from there on that fits `query`. */
export type OpenRun = (job: Job, action?: number, query?: StepQuery) => void;

export function unitOf(name: CounterName): string {
  return name === "tableBytes"
    ? "bytes"
    : counterTerms[name][0].replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

export function countersChart(lanes: SampledLane[], name: CounterName, open?: OpenRun): Chart {
  const title = "Counters by scheme";
  const pressable = lanes.map((lane) => ({ ...lane, onPress: open && (() => open(lane.job)) }));
  if (name === "cycles") return { kind: "bars", title, bars: causeBars(pressable), parts: causes, unit: cyclesUnit };
  const bars = pressable.map(({ label, number, counters, onPress }) => ({
    label,
    parts: { [name]: counters[name] },
    colour: number,
    onPress,
  }));
  return { kind: "bars", title, bars, parts: [[name, counterTerms[name][0], 0]], unit: unitOf(name) };
}

export function ratesChart(lanes: SampledLane[], name: CounterName, open?: OpenRun): Chart {
  const per = ["cycles", "references", "sequentialReferences", "tagChecks"].includes(name) ? 1 : 1000;
  const series = lanes.map(({ label, number, samples, job }) => ({
    label,
    number,
    points: pairs(samples).flatMap(([before, { action, resets, counters }]): Point[] => {
      const gain = (name: CounterName): number =>
        counters[name] - (resets === before.resets ? before.counters[name] : 0);
      const onPress = open && (() => open(job, action - 1));
      return gain("accesses") > 0 ? [{ x: action, value: (per * gain(name)) / gain("accesses"), onPress }] : [];
    }),
  }));
  return {
    kind: "lines",
    title: "Rates over time",
    series,
    xTitle: "operations and accesses",
    yTitle: `${unitOf(name)} per ${per === 1 ? "access" : "1,000 accesses"}`,
    xEnd: lanes[0]?.samples.at(-1)?.action ?? 1,
    mayBeLog: true,
  };
}

export function walkLengthsChart(lane: SampledLane, open?: OpenRun): Chart {
  const points = Object.entries(lane.breakdowns.walkLengths).map(([key, value = 0]) => {
    const length = Number(key);
    return { x: length - 1, value, onPress: open && (() => open(lane.job, lane.walksFrom[length], { walk: length })) };
  });
  const walks = sum(points, ({ value }) => value);
  const mean =
    walks > 0 ? `the mean is ${figureText(sum(points, ({ x, value }) => (x + 1) * value) / walks)}` : "there was none";
  return {
    kind: "groups",
    title: "Walk lengths",
    series: [{ label: "walks", number: lane.number, points }],
    categories: range(1, Math.max(7, max(points, ({ x }) => x) ?? 0) + 2).map(String),
    xTitle: `references in a walk; ${mean}`,
    yTitle: `completed walks under ${lane.label}`,
  };
}

/** As in Walk: a column for each guest level and one for the data, and a row for each host level. */
function placeOf({ layer, level, serves }: SiteCount): { row: string; rank: number; level: number } {
  if (layer === null) return { row: "tags", rank: -1, level: serves ?? 0 };
  return isPhysical(layer)
    ? { row: `${layer} L${level}`, rank: level + (layer === "outer" ? 8 : 0), level: serves ?? 0 }
    : { row: layer, rank: 0, level };
}

/** Where in the two-dimensional walk the references' cycles go. */
export function walkCyclesChart(lane: SampledLane, open?: OpenRun): Chart {
  const cells = lane.breakdowns.sites.map((count) => {
    const [{ site, cycles, references }, place] = [count, placeOf(count)];
    const onPress = open && (() => open(lane.job, lane.sitesFrom[site], { site }));
    return {
      ...place,
      column: place.level === 0 ? "data" : `L${place.level} table`,
      value: cycles,
      references,
      onPress,
    };
  });
  return {
    kind: "heat",
    title: "Where a walk’s cycles go",
    rows: [...new Set(cells.toSorted((a, b) => b.rank - a.rank).map(({ row }) => row))],
    columns: [...new Set(cells.toSorted((a, b) => b.level - a.level).map(({ column }) => column))],
    cells,
  };
}
