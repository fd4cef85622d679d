// Each of Lab's charts, from a plan and its answers.
import { greatest } from "d3-array";
import type { Chart } from "../charts/chart.ts";
import { refuse } from "../engine/errors.ts";
import type { ChartName, LabSettings } from "../scenario/view.ts";
import { counterTerms } from "../text/terms.ts";
import {
  type CounterName,
  countersChart,
  type OpenRun,
  ratesChart,
  walkCyclesChart,
  walkLengthsChart,
} from "./lane-charts.ts";
import { type Answers, finished, type Job, type Plan, type SampledLane } from "./plan.ts";
import { sweepChart } from "./sweep-chart.ts";
import { workloadsChart } from "./workloads-chart.ts";

/** What a press on a chart opens. */
export interface Presses {
  run: OpenRun;
  point(value: string, lane: string): void;
  workload(number: number, lane: string): void;
}

export function counterIn(name: string | undefined): CounterName {
  return name && Object.hasOwn(counterTerms, name) ? (name as CounterName) : "cycles";
}

/** The lane that ratios are taken to. */
export function baseIn(plan: Plan, { base }: LabSettings): string {
  return plan.lanes.find(({ lane }) => lane === base)?.lane ?? plan.base;
}

/** The lane whose walks are charted. */
export function focusIn(lanes: SampledLane[], { focus }: LabSettings): SampledLane | undefined {
  return lanes.find(({ label }) => label === focus) ?? greatest(lanes, ({ counters }) => counters.references);
}

/** The runs that one chart needs. It throws `InputError` if the plan has none for it. */
export function jobsFor(name: ChartName, { lanes, workloads, sweep }: Plan): Job[] {
  if (name === "sweep") return sweep?.jobs.flat(2) ?? refuse("No key is swept.", "Give “sweep” and “values”.");
  if (name !== "run-time" && name !== "walk-latency") return lanes;
  if (workloads.length === 0)
    refuse("This chart is of workloads, and the scenario lists none.", 'Add "workloads" to it.');
  return workloads.flatMap(({ jobs }) => jobs);
}

/** None if the plan has nothing for it, or nothing yet. */
export function chartOf(
  name: ChartName,
  plan: Plan,
  settings: LabSettings,
  answerFor: Answers,
  presses?: Presses,
): Chart | undefined {
  const lanes = finished(plan.lanes, answerFor);
  const focused = focusIn(lanes, settings);
  switch (name) {
    case "sweep":
      return plan.sweep && sweepChart(plan.sweep, counterIn(settings.counter), answerFor, presses?.point)[0];
    case "counters":
      return countersChart(lanes, counterIn(settings.total), presses?.run);
    case "rates":
      return ratesChart(lanes, counterIn(settings.rate), presses?.run);
    case "walk-lengths":
      return focused && walkLengthsChart(focused, presses?.run);
    case "walk-cycles":
      return focused && walkCyclesChart(focused, presses?.run);
    default:
      return plan.workloads.length > 0
        ? workloadsChart(plan.workloads, name, baseIn(plan, settings), answerFor, presses?.workload)
        : undefined;
  }
}
