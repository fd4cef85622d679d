import type { ReactElement } from "react";
import { counted } from "../../lib/engine/quantities.ts";
import type { Job } from "../../lib/lab/plan.ts";
import type { RunsState } from "../state/runs.ts";
import { answerFor, startRuns, stopRuns } from "../state/runs.ts";
import { workText } from "../ui/Track.tsx";

/** How far the runs have come, with a way to stop them and to go on. */
export function RunStatus({ jobs, state: { running, stopped } }: { jobs: Job[]; state: RunsState }): ReactElement {
  const done = jobs.filter((job) => answerFor(job)).length;
  const works = running.flatMap(({ work }) => work ?? []);
  const isComplete = done === jobs.length;
  return (
    <div className="run-status">
      <span role="status">
        {isComplete
          ? `${counted(done, "run")} done`
          : `${stopped ? "Stopped at" : "Run"} ${done + 1} of ${jobs.length}`}
      </span>
      <progress
        aria-label="Progress"
        title={works.map(workText).join("; ") || undefined}
        max={jobs.length}
        value={works.reduce((sum, work) => sum + work.done / work.total, done)}
      />
      {!isComplete && (
        <button type="button" onClick={() => (stopped ? startRuns() : stopRuns())}>
          {stopped ? "Resume" : "Cancel"}
        </button>
      )}
    </div>
  );
}
