import type { ReactElement } from "react";
import { numberOrText } from "../../../lib/engine/json.ts";
import { csvOf, jsonOf, type Result, resultRows, sweepRows } from "../../../lib/engine/results.ts";
import type { Sweep } from "../../state/lab.ts";
import { finished, type Job } from "../../state/runs.ts";
import { useOverview, useSource } from "../../state/session.ts";
import { download, stemOf } from "../../ui/download.ts";

/** CSV has one table: the sweep's if there is one. JSON has everything that is charted. */
export function Exports({ jobs, sweep }: { jobs: Job[]; sweep: Sweep | undefined }): ReactElement {
  const source = useSource();
  const overview = useOverview();
  const resultsOf = (jobs: Job[]): Result[] =>
    finished(jobs).map(({ label, number, counters, breakdowns }) => ({
      label,
      scheme: overview.lanes[number]?.[1] ?? "",
      counters,
      breakdowns,
    }));
  const swept = () =>
    sweep && {
      key: sweep.key,
      points: sweep.values.map((value, index) => ({
        value: numberOrText(value),
        results: resultsOf(sweep.jobs[index] ?? []),
      })),
    };
  const csv = (): string => {
    const table = swept();
    return csvOf(table ? sweepRows(table.key, table.points) : resultRows(resultsOf(jobs)));
  };
  const json = (): string => {
    const timelines = finished(jobs).map(({ samples }) => samples);
    return jsonOf({
      results: resultsOf(jobs).map((result, lane) => ({ ...result, timeline: timelines[lane] })),
      ...swept(),
    });
  };
  const name = `${stemOf(source.name)}-${sweep ? "sweep" : "results"}`;
  return (
    <>
      <button type="button" onClick={() => download(`${name}.csv`, csv(), "text/csv")}>
        Export CSV
      </button>
      <button type="button" onClick={() => download(`${name}.json`, json(), "application/json")}>
        Export JSON
      </button>
    </>
  );
}
