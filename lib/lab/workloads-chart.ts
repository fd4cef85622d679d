import type { Chart, Point } from "../charts/chart.ts";
import { geometricMean, type Measure, measures } from "./measures.ts";
import type { Answers, Job, WorkloadRuns } from "./plan.ts";

/** Workloads against lanes, each as a ratio to the lane `base`. A lane has a mean only if it has every ratio. */
export function workloadsChart(
  workloads: WorkloadRuns[],
  measure: Measure,
  base: string,
  answerFor: Answers,
  open?: (workload: number, lane: string) => void,
): Chart {
  const [{ name, of }, hasMean] = [measures[measure], workloads.length > 1];
  const figureOf = (job: Job | undefined): number => {
    const run = job && answerFor(job)?.value;
    return run ? of(run) : Number.NaN;
  };
  const series = (workloads[0]?.jobs ?? []).map(({ lane: label }, number) => {
    const points = workloads.flatMap(({ jobs }, x): Point[] => {
      const value = figureOf(jobs[number]) / figureOf(jobs.find(({ lane }) => lane === base));
      return Number.isFinite(value) ? [{ x, value, onPress: open && (() => open(x, label)) }] : [];
    });
    const mean = { x: workloads.length, value: geometricMean(points.map(({ value }) => value)) };
    return { label, number, points: hasMean && points.length === workloads.length ? [...points, mean] : points };
  });
  return {
    kind: "groups",
    title: `${name} by workload`,
    series,
    categories: [...workloads.map(({ name }) => name), ...(hasMean ? ["geo. mean"] : [])],
    xTitle: "workload",
    yTitle: `${name.toLowerCase()} (model) ÷ that of ${base}; lower is better`,
    ratios: { hasMean },
  };
}
