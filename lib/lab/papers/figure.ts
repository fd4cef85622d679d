// A figure of a paper: what it reports, and the runs that model it.
import { least, max, min } from "d3-array";
import type { Chart } from "../../charts/chart.ts";
import { nearness } from "../../charts/Pairs.tsx";
import type { JsonValue } from "../../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../../engine/json.ts";
import { geometricMean, type Measure, measures } from "../measures.ts";
import { type Answers, type Job, planWorkloads, type WorkloadRuns } from "../plan.ts";

/** One number that a paper gives. */
export interface Ratio {
  what: string;
  reported: number;
  /** With `workloads`, and a `label` for each lane. */
  scenario: JsonObject;
  /** The default is the run time. */
  measure?: Measure;
  /** The best of these lanes is divided by the best of those. */
  of: string[];
  over: string[];
  /** The one workload that it is taken on, or "worst". The default is the geometric mean of all. */
  on?: string;
  /** In place of a ratio: the number that stands for the best of `of`, by its place among them. */
  peakAmong?: number[];
}

export interface PaperFigure {
  paper: string;
  figure: string;
  subject: string;
  ratios: Ratio[];
  /** The inputs that the paper gives, and those that we had to choose. */
  theirs: string;
  ours: string;
  /** Why the model lies where it does. */
  distance: string;
}

/** What `pagewalk papers --json` prints for a ratio. */
export interface Row {
  paper: string;
  figure: string;
  what: string;
  reported: number;
  modelled: number;
}

/** A scenario whose own program is that of its first workload. */
export function scenarioOf(
  title: string,
  schemes: JsonObject[],
  machine: JsonObject,
  workloads: JsonObject[],
): JsonObject {
  const [{ name = "", ...first } = {}, ...others] = workloads;
  return { version: 1, title, schemes, machine, ...first, workloads: [{ name }, ...others] };
}

const plans = new WeakMap<JsonObject, WorkloadRuns[]>();

function runsOf({ scenario, on }: Ratio): WorkloadRuns[] {
  const lanes: JsonValue[] = listIn(scenario.schemes);
  const labels = lanes.map((lane) => String(objectIn(lane).label));
  const all = plans.get(scenario) ?? planWorkloads({ name: String(scenario.title), text: "" }, scenario, labels, lanes);
  plans.set(scenario, all);
  return all.filter(({ name }) => !on || on === "worst" || name === on);
}

export function jobsOf({ ratios }: PaperFigure): Job[] {
  const isUsed = (ratio: Ratio, { lane }: Job): boolean => ratio.of.includes(lane) || ratio.over.includes(lane);
  return [
    ...new Set(
      ratios.flatMap((ratio) => runsOf(ratio).flatMap(({ jobs }) => jobs.filter((job) => isUsed(ratio, job)))),
    ),
  ];
}

/** None until every run that it needs has ended. */
export function modelledBy(ratio: Ratio, answerFor: Answers): number | undefined {
  const { of, over, on, peakAmong, measure = "run-time" } = ratio;
  const workloads = runsOf(ratio).map(({ jobs }) => new Map(jobs.map((job) => [job.lane, answerFor(job)?.value])));
  if (workloads.some((runs) => [...of, ...over].some((lane) => !runs.get(lane)))) return undefined;
  const ratiosOf = (lanes: string[]): number[] =>
    workloads.map((runs) => {
      const best = (lanes: string[]): number =>
        min(
          lanes.flatMap((lane) => runs.get(lane) ?? []),
          measures[measure].of,
        ) ?? 0;
      return best(lanes) / best(over);
    });
  if (peakAmong) return peakAmong[of.indexOf(least(of, (lane) => geometricMean(ratiosOf([lane]))) ?? "")];
  return Number((on === "worst" ? (max(ratiosOf(of)) ?? 0) : geometricMean(ratiosOf(of))).toFixed(3));
}

export function isNear({ reported, modelled }: Pick<Row, "reported" | "modelled">): boolean {
  return Math.abs(modelled / reported - 1) <= nearness;
}

export function titleOf({ paper, figure, subject }: PaperFigure): string {
  return `${paper}, ${figure}: ${subject}`;
}

export function rowIn(rows: Row[], { paper, figure }: PaperFigure, { what }: Ratio): Row | undefined {
  return rows.find((row) => row.paper === paper && row.figure === figure && row.what === what);
}

/** A ratio that has not been run here shows what was `recorded`. */
export function figureChart(
  figure: PaperFigure,
  answerFor: Answers,
  recorded: Row[],
  open?: (ratio: Ratio) => void,
): Chart & { kind: "pairs" } {
  const pairs = figure.ratios.map((ratio) => {
    const modelled = modelledBy(ratio, answerFor);
    return {
      label: ratio.what,
      reported: ratio.reported,
      modelled: modelled ?? rowIn(recorded, figure, ratio)?.modelled ?? 0,
      isRecorded: modelled === undefined,
      onPress: open && (() => open(ratio)),
    };
  });
  return { kind: "pairs", title: titleOf(figure), pairs };
}
