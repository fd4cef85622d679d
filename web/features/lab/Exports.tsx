import type { ReactElement } from "react";
import { numberOrText } from "../../../lib/engine/json.ts";
import type { Result } from "../../../lib/engine/results.ts";
import { csvOf, jsonOf } from "../../../lib/engine/results.ts";
import { counterTerms } from "../../../lib/text/terms.ts";
import type { Sweep } from "../../state/lab.ts";
import type { Job } from "../../state/runs.ts";
import { answerFor, finished } from "../../state/runs.ts";
import { useOverview, useSource } from "../../state/session.ts";
import { download, stemOf } from "../../ui/download.ts";

function statusOf(job: Job): "done" | "refused" | "not run" {
  const answer = answerFor(job);
  return answer?.value ? "done" : answer?.diagnostic ? "refused" : "not run";
}

/** CSV has one table: the sweep's if there is one. JSON has everything that is charted. Both say which runs they lack. */
export function Exports({ jobs, sweep }: { jobs: Job[]; sweep: Sweep | undefined }): ReactElement {
  const [source, { lanes }] = [useSource(), useOverview()];
  const schemeOf = (number: number): string => lanes[number]?.[1] ?? "";
  const resultsOf = (jobs: Job[]): Result[] =>
    finished(jobs).map(({ label, number, counters, breakdowns }) => ({
      label,
      scheme: schemeOf(number),
      counters,
      breakdowns,
    }));
  const points = (sweep?.values ?? []).map((value, index) => ({
    value: numberOrText(value),
    jobs: sweep?.jobs[index] ?? [],
  }));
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
    const rowsOf = (jobs: Job[]): Record<string, string | number>[] =>
      jobs.map((job, number) => ({
        label: job.lane,
        scheme: schemeOf(number),
        ...blanks,
        ...answerFor(job)?.value?.counters,
        ...(!isWhole && { status: statusOf(job) }),
      }));
    return csvOf(
      sweep
        ? points.flatMap(({ value, jobs }) => rowsOf(jobs).map((row) => ({ key: sweep.key, value, ...row })))
        : rowsOf(jobs),
    );
  };
  const json = (isWhole: boolean): string => {
    const timelines = finished(jobs).map(({ samples }) => samples);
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
      ...(sweep && {
        key: sweep.key,
        points: points.map(({ value, jobs }) => ({ value, results: resultsOf(jobs), ...missingIn(jobs) })),
      }),
    });
  };
  const swept = sweep?.jobs.flat();
  return (
    <>
      <button type="button" onClick={() => save("csv", "text/csv", swept ?? jobs, csv)}>
        Export CSV
      </button>
      <button type="button" onClick={() => save("json", "application/json", [...jobs, ...(swept ?? [])], json)}>
        Export JSON
      </button>
    </>
  );
}
