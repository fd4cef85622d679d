import { transpose } from "d3-array";
import type { ReactElement } from "react";
import { numberOrText } from "../../../lib/engine/json.ts";
import type { Result } from "../../../lib/engine/results.ts";
import { csvOf, jsonOf } from "../../../lib/engine/results.ts";
import { finished, type Job, type Plan } from "../../../lib/lab/plan.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import { answerFor } from "../../state/runs.ts";
import { useOverview, useSource } from "../../state/session.ts";
import { download, stemOf } from "../../ui/download.ts";

function statusOf(job: Job): "done" | "refused" | "not run" {
  const answer = answerFor(job);
  return answer?.value ? "done" : answer?.diagnostic ? "refused" : "not run";
}

type Row = Record<string, string | number>;

/** CSV has one table: the sweep's, or else the workloads'. JSON has everything that is charted. Both say which runs they lack. */
export function Exports({ plan: { lanes: jobs, sweep, workloads } }: { plan: Plan }): ReactElement {
  const [source, { lanes }] = [useSource(), useOverview()];
  const schemeOf = (number: number): string => lanes[number]?.[1] ?? "";
  const resultsOf = (jobs: Job[]): Result[] =>
    finished(jobs, answerFor).map(({ label, number, counters, breakdowns }) => ({
      label,
      scheme: schemeOf(number),
      counters,
      breakdowns,
    }));
  const points = (sweep?.values ?? []).map((value, index) => ({
    value: numberOrText(value),
    bySeed: transpose<Job>(sweep?.jobs[index] ?? []),
  }));
  const tabled: [Row, Job[]][] = sweep
    ? points.flatMap(({ value, bySeed }) =>
        bySeed.map((jobs, before): [Row, Job[]] => [
          { key: sweep.key, value, ...(bySeed.length > 1 && { repeat: before + 1 }) },
          jobs,
        ]),
      )
    : workloads.length > 0
      ? workloads.map(({ name, jobs }) => [{ workload: name }, jobs])
      : [[{}, jobs]];

  const save = (ending: string, type: string, covered: Job[], text: (isWhole: boolean) => string): void => {
    const isWhole = covered.every((job) => statusOf(job) === "done");
    download(
      `${stemOf(source.name)}-${sweep ? "sweep" : "results"}${isWhole ? "" : "-partial"}.${ending}`,
      text(isWhole),
      type,
    );
  };
  const csv = (isWhole: boolean): string => {
    const blanks = Object.fromEntries(Object.keys(counterTerms).map((name) => [name, ""]));
    const rowsOf = ([lead, jobs]: [Row, Job[]]): Row[] =>
      jobs.map((job, number) => ({
        ...lead,
        label: job.lane,
        scheme: schemeOf(number),
        ...blanks,
        ...answerFor(job)?.value?.counters,
        ...(!isWhole && { status: statusOf(job) }),
      }));
    return csvOf(tabled.flatMap(rowsOf));
  };
  const json = (isWhole: boolean): string => {
    const timelines = finished(jobs, answerFor).map(({ samples }) => samples);
    const missingIn = (jobs: Job[]): object =>
      isWhole
        ? {}
        : {
            missing: jobs.flatMap((job) =>
              statusOf(job) === "done" ? [] : { label: job.lane, status: statusOf(job) },
            ),
          };
    return jsonOf({
      results: resultsOf(jobs).map((result, lane) => ({ ...result, timeline: timelines[lane] })),
      ...missingIn(jobs),
      ...(workloads.length > 0 && {
        workloads: workloads.map(({ name, jobs }) => ({ name, results: resultsOf(jobs), ...missingIn(jobs) })),
      }),
      ...(sweep && {
        key: sweep.key,
        points: points.map(({ value, bySeed: [first = [], ...repeats] }) => ({
          value,
          results: resultsOf(first),
          ...(repeats.length > 0 && { repeats: repeats.map(resultsOf) }),
          ...missingIn([first, ...repeats].flat()),
        })),
      }),
    });
  };
  const inCsv = tabled.flatMap(([, jobs]) => jobs);
  return (
    <>
      <button type="button" onClick={() => save("csv", "text/csv", inCsv, csv)}>
        Export CSV
      </button>
      <button
        type="button"
        onClick={() =>
          save("json", "application/json", [...jobs, ...inCsv, ...workloads.flatMap(({ jobs }) => jobs)], json)
        }
      >
        Export JSON
      </button>
    </>
  );
}
