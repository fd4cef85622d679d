import { greatest } from "d3-array";
import { type ReactElement, useMemo, useState } from "react";
import { InputError } from "../../../lib/engine/errors.ts";
import type { Overview } from "../../../lib/engine/generated.ts";
import type { Source } from "../../../lib/scenario/source.ts";
import { CostsTable } from "../../panels/CostsTable.tsx";
import { Dialog } from "../../panels/Dialog.tsx";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { AddLane, LaneButtons, Swatch, useLaneSetUp } from "../../panels/LaneControls.tsx";
import { RunStatus } from "../../panels/RunStatus.tsx";
import type { Sweep } from "../../state/lab.ts";
import { planSweep, useLab } from "../../state/lab.ts";
import { schemes } from "../../state/opening-example.ts";
import { answerFor, finished, useLaneJobs, useRuns } from "../../state/runs.ts";
import { useOverview, useSession, useSource } from "../../state/session.ts";
import { cancelRun } from "../../state/walk-engine.ts";
import { Picker } from "../../ui/Picker.tsx";
import { workText } from "../../ui/Track.tsx";
import { Exports } from "./Exports.tsx";
import { SweepForm, WorkloadForm } from "./Forms.tsx";
import { HeatMap } from "./HeatMap.tsx";
import { SweepChart } from "./SweepChart.tsx";
import { CountersByScheme, RatesOverTime } from "./Totals.tsx";
import { WalkLengths } from "./WalkLengths.tsx";
import "../../ui/styles/charts.css";
import "../../ui/styles/lab.css";

function plan(source: Source, overview: Overview, key: string, values: string): { sweep?: Sweep; refusal?: string } {
  try {
    return { sweep: planSweep(source, overview, schemes, key, values) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { refusal: `${error.diagnostic.message} ${error.diagnostic.hint}` };
  }
}

export default function LabScreen(): ReactElement {
  const source = useSource();
  const overview = useOverview();
  const progress = useSession((state) => state.progress);
  const asked = useLab((state) => state.sweeps[source.id ?? ""]);
  const focus = useLab((state) => state.focus);
  const [pricing, setPricing] = useState(false);
  const [setUp, dialog] = useLaneSetUp();
  const laneJobs = useLaneJobs();
  const { sweep, refusal } = useMemo(
    () => (asked ? plan(source, overview, asked.key, asked.values) : {}),
    [source, overview, asked],
  );
  const jobs = useMemo(() => [...laneJobs, ...(sweep?.jobs.flat() ?? [])], [laneJobs, sweep]);
  const state = useRuns(jobs);

  const startSweep = (key: string, values: string): void =>
    useLab.setState(({ sweeps }) => ({ sweeps: { ...sweeps, [source.id ?? ""]: { key, values } } }));
  const lanes = finished(laneJobs);
  const focused = lanes.find(({ label }) => label === focus) ?? greatest(lanes, ({ counters }) => counters.references);
  const picker = (name: string): ReactElement => (
    <Picker
      name={name}
      value={focused?.label ?? ""}
      choices={lanes.map(({ label }) => [label, label])}
      onChange={(focus) => useLab.setState({ focus })}
    />
  );
  return (
    <main className="sheet lab" style={{ "--lanes": laneJobs.length } as object}>
      <FailureBanner />
      <section className="card scrolls controls" aria-label="Experiment">
        <div>
          <div className="toolbar">
            <h2>Lanes</h2>
            <AddLane />
          </div>
          {laneJobs.map((job, number) => (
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
          <SweepForm onSweep={startSweep} />
          {refusal && <p role="alert">{refusal}</p>}
        </div>
        <div className="toolbar exports">
          <button type="button" onClick={() => setPricing(true)}>
            Prices
          </button>
          <Exports jobs={laneJobs} sweep={sweep} />
        </div>
      </section>
      <div className="scrolls charts">
        {sweep && <SweepChart sweep={sweep} />}
        <CountersByScheme lanes={lanes} />
        <RatesOverTime lanes={lanes} />
        {focused && <WalkLengths lane={focused} picker={picker("Lane of the histogram")} />}
        {focused && <HeatMap lane={focused} picker={picker("Lane of the heat map")} />}
      </div>
      {dialog}
      {pricing && (
        <Dialog title="Cycles are a model: counts times these prices" onClose={() => setPricing(false)}>
          <CostsTable spent={false} />
        </Dialog>
      )}
    </main>
  );
}
