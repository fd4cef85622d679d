import { type ReactElement, useMemo, useState } from "react";
import { CostsTable } from "../../panels/CostsTable.tsx";
import { Dialog } from "../../panels/Dialog.tsx";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { AddLane, LaneButtons, Swatch, useLaneSetUp } from "../../panels/LaneControls.tsx";
import { RunStatus } from "../../panels/RunStatus.tsx";
import { useLabSettings } from "../../state/lab.ts";
import { answerFor, useRuns } from "../../state/runs.ts";
import { useOverview, useSession, useSource } from "../../state/session.ts";
import { cancelRun } from "../../state/walk-engine.ts";
import { workText } from "../../ui/Track.tsx";
import { Exports } from "./Exports.tsx";
import { LabCharts } from "./LabCharts.tsx";
import { SweepForm } from "./SweepForm.tsx";
import { usePlan } from "./use-plan.ts";
import { WorkloadForm } from "./WorkloadForm.tsx";
import "../../ui/styles/charts.css";
import "../../ui/styles/lab.css";

export default function LabScreen(): ReactElement {
  const plan = usePlan(useSource(), useOverview(), useLabSettings());
  const progress = useSession((state) => state.progress);
  const [pricing, setPricing] = useState(false);
  const [setUp, dialog] = useLaneSetUp();
  const jobs = useMemo(
    () => [...plan.workloads.flatMap(({ jobs }) => jobs), ...plan.lanes, ...(plan.sweep?.jobs.flat(2) ?? [])],
    [plan],
  );
  const state = useRuns(jobs);
  return (
    <main className="sheet lab" style={{ "--lanes": plan.lanes.length } as object}>
      <FailureBanner />
      <section className="card scrolls controls" aria-label="Experiment">
        <div>
          <div className="toolbar">
            <h2>Lanes</h2>
            <AddLane />
          </div>
          {plan.lanes.map((job, number) => (
            <div key={job.lane} className="lane">
              <Swatch number={number} />
              <span title={job.lane}>{job.lane}</span>
              <LaneButtons label={job.lane} setUp={setUp} />
              {answerFor(job)?.diagnostic && <small>{answerFor(job)?.diagnostic?.message}</small>}
            </div>
          ))}
          <RunStatus jobs={jobs} state={state} />
          {progress && (
            <button type="button" className="link" onClick={() => cancelRun()}>{`${workText(progress)}. Stop`}</button>
          )}
        </div>
        <WorkloadForm />
        <div>
          <SweepForm />
          {plan.refusal && <p role="alert">{plan.refusal}</p>}
        </div>
        <div className="toolbar exports">
          <button type="button" onClick={() => setPricing(true)}>
            Prices
          </button>
          <Exports plan={plan} />
        </div>
      </section>
      <LabCharts plan={plan} />
      {dialog}
      {pricing && (
        <Dialog title="Cycles are a model: counts times these prices" onClose={() => setPricing(false)}>
          <CostsTable spent={false} />
        </Dialog>
      )}
    </main>
  );
}
